#include "base/fs.h"
#include "base/interrupt.h"
#include "detect/detect.h"
#include "probe/platforms.h"
#include "store/store.h"
#include "verify/verify.h"

/* Counts the devices that compile and run a kernel with just these libraries loaded. */
static bool count_working(const struct verification *verification, strv libraries, size_t *count,
                          struct error *err)
{
    strv env = {0};
    platform_list platforms = {0};
    if (!verification_env(verification, libraries, &env, err) ||
        !platforms_ask((struct probe_call){.env = env, .journal = verification->journal}, true,
                       &platforms, err))
        return false;
    *count = 0;
    FOR_EACH (platform, platforms)
        FOR_EACH (device, platform->devices)
            *count += !device->problem;
    return true;
}

/* What goes wrong with these libraries in one process, in either order; NULL if nothing. */
static const char *clash(const struct verification *verification, strv libraries, size_t expected,
                         struct error *err)
{
    strv reversed = {0};
    for (size_t i = libraries.count; i-- > 0;)
        PUSH(reversed, libraries.items[i]);
    const strv orders[] = {libraries, reversed};
    for (size_t i = 0; i < (libraries.count > 1 ? 2 : 1); i++) {
        size_t count = 0;
        if (!count_working(verification, orders[i], &count, err))
            return err->message;
        if (count < expected)
            return str_fmt("only %zu of %zu devices run a kernel", count, expected);
    }
    return NULL;
}

icd_list verify_neighbours(const char *vendors)
{
    icd_list neighbours = {0};
    strv seen = {0};
    const icd_list icds = detect_registered(vendors);
    FOR_EACH (icd, icds) {
        if (str_eq(path_base(icd->file), ICD_NAME) || !icd->path)
            continue;
        const char *identity = fs_realpath(icd->path) ?: icd->path;
        if (!strv_has(seen, identity))
            PUSH(neighbours, *icd);
        PUSH(seen, identity);
    }
    return neighbours;
}

bool verify_coexist(struct verification *verification, const char *vendors, struct error *err)
{
    strv libraries = STRV(verification->library);
    strv files = {0};
    VEC(size_t) totals = {0}; /* of the devices, up to each of the files */
    size_t expected = verification->platform.devices.count;
    const icd_list icds = verify_neighbours(vendors);
    FOR_EACH (icd, icds) {
        size_t count = 0;
        struct error alone = {0};
        if (count_working(verification, STRV(icd->library), &count, &alone)) {
            expected += count;
            PUSH(libraries, icd->library);
            PUSH(files, icd->file);
            PUSH(totals, expected);
        } else if (!interrupt_check(err)) {
            return false;
        } else {
            const char *detail =
                str_fmt("%s is broken by itself, and can take OpenCL programs down: %s", icd->file,
                        alone.message);
            verification_add(verification, (struct check){"neighbour", "warn", detail, NULL, 0});
        }
    }
    const char *problem = clash(verification, libraries, expected, err);
    /* The rival is the first that does not work with those before it. */
    for (size_t i = 0; problem && i < totals.count && !verification->rival; i++)
        if (i + 1 == totals.count || clash(verification, strv_from(libraries.items, i + 2),
                                           totals.items[i], &(struct error){0}))
            verification->rival = files.items[i];
    if (!interrupt_check(err))
        return false;
    const char *company = files.count ? str_fmt("beside %s", strv_join(files, ", ")) : "alone";
    const char *good =
        str_fmt("runs a kernel %s%s", company, files.count ? ", in both orders" : "");
    verification_add(verification, (struct check){"coexist", problem ? "fail" : "pass",
                                                  problem ?: good, NULL, 0});
    return !problem ||
           FAIL(err, ERROR_FAILED,
                "Remove the other ICD, or install with --user and use 'clsetup run -- PROGRAM'.",
                "clsetup's PoCL does not work %s: %s", company, problem);
}
