#include "base/windows.h"

#include "base/fs.h"

#include <mntent.h>

strv windows_drives(const char *root)
{
    strv drives = {0};
    FILE *mounts = setmntent(str_fmt("%s/proc/mounts", root), "re");
    if (!mounts)
        return drives;
    for (const struct mntent *mount; (mount = getmntent(mounts));) {
        /* Other virtual machines use these two types as well, often for everything. */
        const bool shared = str_eq(mount->mnt_type, "9p") || str_eq(mount->mnt_type, "virtiofs");
        if (str_eq(mount->mnt_type, "drvfs") || str_starts(mount->mnt_fsname, "drvfs") ||
            str_has(mount->mnt_opts, "aname=drvfs") ||
            (shared && str_glob(mount->mnt_dir, "/mnt/[a-z]")))
            PUSH(drives, str_dup(mount->mnt_dir));
    }
    endmntent(mounts);
    return drives;
}

bool windows_holds(const char *path)
{
    return path_is_under(fs_realpath(fs_nearest(path)) ?: path, windows_drives(""));
}
