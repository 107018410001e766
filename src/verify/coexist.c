#include "base/env.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "detect/detect.h"
#include "probe/clash.h"
#include "store/store.h"
#include "verify/verify.h"

enum {
    COEXIST_TIMEOUT_S = 120,
};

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

/* Why the library, at the place where programs will load it, does not work alone; or NULL. */
static const char *own_problem(const struct verification *verification, const struct trial *alone)
{
    if (alone->death || !alone->listed)
        return alone->death ?: alone->refusal;
    size_t working = 0;
    FOR_EACH (platform, alone->platforms)
        FOR_EACH (device, platform->devices)
            working += !device->problem;
    const size_t expected = verification->platform.devices.count;
    return working < expected ? str_fmt("only %zu of %zu devices run a kernel", working, expected)
                              : NULL;
}

/* Drops the neighbours that are broken by themselves, and gives the .icd files of the rest. */
static strv drop_broken(struct verification *verification, icd_list icds, member_list *members)
{
    const member_list all = *members;
    strv files = {0};
    *members = (member_list){0};
    PUSH(*members, all.items[0]);
    for (size_t i = 0; i < icds.count; i++) {
        const struct trial *alone = all.items[i + 1].alone;
        if (alone->listed && !alone->death) {
            PUSH(*members, all.items[i + 1]);
            PUSH(files, icds.items[i].file);
            continue;
        }
        const char *detail =
            str_fmt("%s is broken by itself, and can take OpenCL programs down: %s",
                    icds.items[i].file, alone->death ?: alone->refusal);
        verification_add(verification, (struct check){"neighbour", "warn", detail, NULL, 0});
    }
    return files;
}

/* The rival is the first neighbour that does not work with those before it. */
static bool find_rival(struct verification *verification, const struct trial *model,
                       member_list members, strv files, const char **problem, struct error *err)
{
    group_list groups = {0};
    for (size_t count = 2; count <= members.count; count++)
        PUSH(groups, {.members = {members.items, count}});
    if (!clash_find(groups, model, verification->scratch, (trial_list){0}, verification->journal,
                    err))
        return false;
    for (size_t i = 0; i < groups.count && !*problem; i++) {
        *problem = groups.items[i].lack;
        verification->rival = *problem ? files.items[i] : NULL;
    }
    return true;
}

bool verify_coexist(struct verification *verification, const char *vendors, struct error *err)
{
    const struct trial model = {
        .loader = LOADER_NAME, .env = env_clean(), .timeout_s = COEXIST_TIMEOUT_S};
    const icd_list icds = verify_neighbours(vendors);
    strv libraries = STRV(verification->library);
    FOR_EACH (icd, icds)
        PUSH(libraries, icd->library);
    struct group all = {0};
    trial_list alone = {0};
    FOR_EACH (library, libraries) {
        struct trial *trial =
            trial_of_libraries(&model, verification->scratch, STRV(*library), err);
        if (!trial)
            return false;
        PUSH(alone, trial);
        PUSH(all.members, {*library, trial});
    }
    /* Mostly all is well, which one round shows. */
    if (!clash_find((group_list){&all, icds.count > 0}, &model, verification->scratch, alone,
                    verification->journal, err) ||
        !interrupt_check(err))
        return false;
    const strv files = drop_broken(verification, icds, &all.members);
    const char *problem = own_problem(verification, all.members.items[0].alone);
    if (!problem && (all.lack || files.count < icds.count) &&
        !find_rival(verification, &model, all.members, files, &problem, err))
        return false;
    /* A clash that does not come each time is a clash all the same. */
    if (!problem && files.count == icds.count)
        problem = all.lack;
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
