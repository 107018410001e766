/* Sets up the children that load ICDs, for this machine or for another root. */
#include "base/env.h"
#include "base/fs.h"
#include "doctor/exam.h"
#include "probe/scratch.h"

/* Another root's C library would not fit this program. */
static const char *library_path(const struct root *root)
{
    strv dirs = {0};
    FOR_EACH (dir, root->library_dirs)
        if (root_has(root, *dir) && !root_has(root, path_join(*dir, "libc.so.6")))
            PUSH(dirs, root_host_path(root, *dir));
    return str_fmt("LD_LIBRARY_PATH=%s", strv_join(dirs, ":"));
}

/* The caller's programs get that cache, and no new one. */
static strv with_closed_cache(const struct exam *exam, strv env)
{
    if (!exam->closed_cache)
        return env;
    return env_with(
        env, STRV(str_fmt("POCL_CACHE_DIR=%s%s/kcache", exam->root.dir, exam->closed_cache)));
}

/* The caller's environment, or a clean one, for a trial on the examined machine. */
static strv trial_env(const struct exam *exam, bool callers)
{
    const struct root *root = &exam->root;
    strv env = scratch_env(exam->scratch, callers ? env_current() : env_clean());
    if (*root->dir)
        env = env_with(env, STRV(library_path(root)));
    return callers ? with_closed_cache(exam, env) : env;
}

/* What to load for a vendor, or NULL. On this machine only the linker knows what a name finds. */
static const char *loadable(const struct exam *exam, const struct vendor *vendor)
{
    const char *path = vendor->path ?: vendor->successor;
    if (*exam->root.dir)
        return path ? root_host_path(&exam->root, path) : NULL;
    if (vendor->successor)
        return vendor->successor;
    return *vendor->library ? vendor->library : NULL;
}

static const char *loader_of(const struct exam *exam)
{
    return *exam->root.dir ? root_host_path(&exam->root, exam->loader->path) : LOADER_NAME;
}

struct member member_of(const struct exam *exam, const struct vendor *vendor)
{
    return (struct member){loadable(exam, vendor) ?: "", &vendor->alone};
}

struct group pair_of(const struct exam *exam, const struct vendor *first,
                     const struct vendor *second)
{
    struct group pair = {0};
    PUSH(pair.members, member_of(exam, first));
    PUSH(pair.members, member_of(exam, second));
    return pair;
}

void trials_of_groups(const struct exam *exam, group_list groups)
{
    const struct trial model = {.loader = loader_of(exam), .env = trial_env(exam, false)};
    clash_find(groups, &model, exam->scratch, (trial_list){0}, NULL, &(struct error){0});
}

static struct trial trial_of_all(const struct exam *exam)
{
    const strv env = trial_env(exam, true);
    const char *chosen = exam->request->vendors;
    if (!*exam->root.dir)
        return (struct trial){.loader = loader_of(exam),
                              .env = chosen ? env_with_vendors(env, chosen) : env};
    strv libraries = {0};
    FOR_EACH (vendor, exam->vendors)
        if ((*vendor)->origin == ORIGIN_READ && (*vendor)->path && !(*vendor)->flaw)
            PUSH(libraries, member_of(exam, *vendor).library);
    const struct trial model = {.loader = loader_of(exam), .env = env};
    struct error err = {0};
    struct trial *trial = trial_of_libraries(&model, exam->scratch, libraries, &err);
    if (!trial)
        return (struct trial){.loader = model.loader, .refusal = err.message};
    trial->env = with_closed_cache(exam, trial->env);
    return *trial;
}

void trials_of_vendors(struct exam *exam, size_t from)
{
    trial_list trials = {0};
    if (exam->loader && !exam->together.loader) {
        exam->together = trial_of_all(exam);
        if (!exam->together.refusal)
            PUSH(trials, &exam->together);
    }
    for (size_t i = from; i < exam->vendors.count; i++) {
        struct vendor *vendor = exam->vendors.items[i];
        if (!loadable(exam, vendor))
            continue;
        vendor->alone = (struct trial){.libraries = STRV(loadable(exam, vendor)),
                                       .env = trial_env(exam, false)};
        PUSH(trials, &vendor->alone);
    }
    trials_run(trials, NULL);
}
