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

strv trial_env(const struct exam *exam, bool callers)
{
    const struct root *root = &exam->root;
    strv env = scratch_env(exam->scratch, callers ? env_current() : env_clean());
    if (*root->dir)
        env = env_with(env, STRV(library_path(root)));
    if (callers && exam->closed_cache)
        env = env_with(env,
                       STRV(str_fmt("POCL_CACHE_DIR=%s%s/kcache", root->dir, exam->closed_cache)));
    return env;
}

/* What to load for a vendor, or NULL. On this machine only the linker knows what a name finds. */
static const char *loadable(const struct exam *exam, const struct vendor *vendor)
{
    const char *path = vendor->path ?: vendor->successor;
    if (*exam->root.dir)
        return path ? root_host_path(&exam->root, path) : NULL;
    return vendor->successor ?: *vendor->library ? vendor->library : NULL;
}

static const char *loader_of(const struct exam *exam)
{
    return *exam->root.dir ? root_host_path(&exam->root, exam->loader->path) : LOADER_NAME;
}

struct trial *trial_of_some(const struct exam *exam, vendor_list vendors, strv env)
{
    const char *dir = scratch_part(exam->scratch);
    struct trial *trial = NEW(struct trial);
    struct error err = {0};
    strv libraries = {0};
    FOR_EACH (vendor, vendors)
        PUSH(libraries, loadable(exam, *vendor) ?: "");
    if (!scratch_vendors(dir, libraries, &err))
        trial->refusal = err.message;
    trial->loader = loader_of(exam);
    trial->env = env_only_vendors(env, dir);
    return trial;
}

static struct trial trial_of_all(const struct exam *exam)
{
    const strv env = trial_env(exam, true);
    const char *chosen = exam->request->vendors;
    if (!*exam->root.dir)
        return (struct trial){.loader = loader_of(exam),
                              .env = chosen ? env_with_vendors(env, chosen) : env};
    vendor_list read = {0};
    FOR_EACH (vendor, exam->vendors)
        if ((*vendor)->origin == ORIGIN_READ && (*vendor)->path && !(*vendor)->flaw)
            PUSH(read, *vendor);
    return *trial_of_some(exam, read, env);
}

void trials_of_vendors(struct exam *exam, size_t from)
{
    trial_list trials = {0};
    if (exam->loader && !exam->together.loader) {
        exam->together = trial_of_all(exam);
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
    trials_run(trials);
}

const struct platform *trial_platform(const struct trial *trial, const struct platform *other)
{
    FOR_EACH (platform, trial->platforms)
        if (str_eq(platform->library ?: "", other->library ?: "") &&
            str_eq(platform->name, other->name))
            return platform;
    return NULL;
}
