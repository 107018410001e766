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
        !platforms_ask(env, true, verification->journal, &platforms, err))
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

bool verify_coexist(struct verification *verification, const char *vendors, struct error *err)
{
    strv libraries = STRV(verification->library);
    strv files = {0};
    strv seen = {0};
    size_t expected = verification->platform.devices.count;
    const icd_list icds = detect_registered(vendors);
    FOR_EACH (icd, icds) {
        const char *identity = fs_realpath(icd->library) ?: icd->library;
        if (str_eq(path_base(icd->file), ICD_NAME) || !icd->found || strv_has(seen, identity))
            continue;
        PUSH(seen, identity);
        size_t count = 0;
        struct error alone = {0};
        if (count_working(verification, STRV(icd->library), &count, &alone)) {
            PUSH(libraries, icd->library);
            PUSH(files, icd->file);
            expected += count;
        } else if (!interrupt_pending()) {
            journal_say(verification->journal, EVENT_WARNING,
                        "%s is broken by itself, and can take OpenCL programs down: %s", icd->file,
                        alone.message);
        }
    }
    const char *problem = clash(verification, libraries, expected, err);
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
                "the new PoCL does not work %s: %s", company, problem);
}
