/* PoCL's kernel cache, which a run under sudo can leave closed to its user. */
#include "base/env.h"
#include "base/fs.h"
#include "doctor/exam.h"

#include <unistd.h>

static const char *cache_dir(void)
{
    if (env_value("POCL_CACHE_DIR"))
        return path_absolute(env_value("POCL_CACHE_DIR"));
    if (env_value("XDG_CACHE_HOME"))
        return path_absolute(path_join(env_value("XDG_CACHE_HOME"), "pocl/kcache"));
    return env_value("HOME") ? path_absolute(path_join(env_value("HOME"), ".cache/pocl/kcache"))
                             : "/tmp/pocl/kcache";
}

static bool is_closed(const struct root *root, const char *dir)
{
    const char *host_path = root_host_path(root, dir);
    return host_path && !(fs_is_dir(host_path) && fs_can_write(host_path));
}

const char *closed_cache(const struct root *root)
{
    const char *dir = cache_dir();
    while (!root_has(root, dir) && !str_eq(dir, "/"))
        dir = path_dir(dir);
    /* Another root need not have the caller's home. */
    if (!is_closed(root, dir) || (*root->dir && !str_has(dir, "/.cache")))
        return NULL;
    return str_ends(dir, "/pocl/kcache") && is_closed(root, path_dir(dir)) ? path_dir(dir) : dir;
}

void judge_cache(struct exam *exam)
{
    const char *dir = exam->closed_cache;
    bool used = false;
    bool works = true;
    FOR_EACH (platform, exam->together.platforms) {
        const struct trial part = {.platforms = {platform, 1}};
        used = used || platform_is_pocl(platform);
        works = works && (!platform_is_pocl(platform) || best_device_rank(&part));
    }
    if (!dir || !used)
        return;
    /* Only a cache's own folder is safe to hand over. */
    const bool safe =
        str_ends(dir, "/.cache") || str_has(dir, "/pocl/kcache") || str_ends(dir, "/pocl");
    struct finding *finding =
        exam_add(exam, "pocl-cache", works ? SEVERITY_WARNING : SEVERITY_ERROR,
                 WITH("folder", dir, "cache", cache_dir(), "user", str_fmt("%u", getuid()), "owner",
                      safe ? str_fmt("%u:%u", getuid(), getgid()) : NULL));
    if (!works)
        finding_amend(finding, "pocl-cache.no-device", NO_VALUES);
}
