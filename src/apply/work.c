/* A work folder, and the stamps that say how far its build has come. */
#include "apply/steps.h"
#include "base/fs.h"
#include "base/lock.h"

bool work_is_configured(const char *work)
{
    return fs_exists(path_join(work, "configured")) && fs_is_dir(path_join(work, "source")) &&
           fs_is_dir(path_join(work, "build"));
}

strv works_configured(const char *works)
{
    const strv names = fs_list(works, "*");
    strv keys = {0};
    FOR_EACH (name, names)
        if (work_is_configured(path_join(works, *name)))
            PUSH(keys, *name);
    return keys;
}

bool work_note_configured(const char *work, struct error *err)
{
    return fs_sync_disk(work, err) && fs_write(path_join(work, "configured"), "", err);
}

/* The stamp first, and for good: a folder that is half gone must not count as configured. */
static bool unstamp(const char *work, struct error *err)
{
    return fs_remove(path_join(work, "configured"), err) && fs_sync(work, err);
}

bool work_reset(const struct plan *plan, struct error *err)
{
    if (!unstamp(plan->work, err))
        return false;
    const strv parts =
        STRV("building", "built", "source", "build", "cuda", "series", "patches", "files");
    FOR_EACH (part, parts)
        if (!fs_remove(path_join(plan->work, *part), err))
            return false;
    return build_write_files(&plan->build, plan->work, err);
}

bool work_remove(const char *works, const char *key, struct error *err)
{
    const strv dirs = STRV(path_join(works, key), str_fmt("%s/%s" TESTS_SUFFIX, works, key));
    FOR_EACH (dir, dirs)
        if (fs_is_dir(*dir) &&
            !(lock_take(*dir, err) && unstamp(*dir, err) && fs_remove(*dir, err)))
            return false;
    return true;
}

static strv built_targets(const char *work)
{
    return str_split(fs_text(path_join(work, "built")), "\n");
}

bool work_has_built(const char *work, strv targets)
{
    return targets.count && strv_has_all(built_targets(work), targets) &&
           work_is_configured(work) && !work_is_torn(work);
}

static const char *boot_id(void)
{
    return fs_text("/proc/sys/kernel/random/boot_id") ?: "";
}

bool work_is_torn(const char *work)
{
    const char *boot = fs_text(path_join(work, "building"));
    return boot && !str_eq(boot, boot_id());
}

bool work_note_building(const char *work, struct error *err)
{
    return fs_write(path_join(work, "building"), boot_id(), err);
}

bool work_note_built(const char *work, strv targets, struct error *err)
{
    return fs_sync_disk(work, err) &&
           fs_write(path_join(work, "built"),
                    strv_join(strv_union(built_targets(work), targets), "\n"), err) &&
           fs_remove(path_join(work, "building"), err);
}
