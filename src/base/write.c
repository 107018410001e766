/* Changing files, so that a crash leaves the old state or the new. */
#include "base/fs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool sync_with(int (*call)(int), const char *path, struct error *err)
{
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
    /* EINVAL: this file system has nothing to sync for a folder. */
    return (fd >= 0 && (call(fd) == 0 || errno == EINVAL)) || FAIL_ERRNO(err, "sync", path);
}

bool fs_sync(const char *path, struct error *err)
{
    return sync_with(fsync, path, err);
}

bool fs_sync_disk(const char *path, struct error *err)
{
    return sync_with(syncfs, path, err);
}

bool fs_rename(const char *from, const char *to, struct error *err)
{
    return fs_sync(path_dir(from), err) &&
           (rename(from, to) == 0 || FAIL_ERRNO(err, "write", to)) && fs_sync(path_dir(to), err);
}

const char *path_draft(const char *path)
{
    return str_fmt("%s/.%s.new", path_dir(path), path_base(path));
}

/* Puts a draft that was written whole in its file's place, and drops any other. */
static bool commit_draft(const char *path, bool written, struct error *err)
{
    if (written && fs_rename(path_draft(path), path, err))
        return true;
    unlink(path_draft(path));
    return false;
}

bool fs_write(const char *path, const char *text, struct error *err)
{
    if (!fs_remove(path_draft(path), err))
        return false;
    AUTO_CLOSE const int fd = open(path_draft(path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    const bool written = fd >= 0 && dprintf(fd, "%s", text) >= 0 && fsync(fd) == 0;
    return commit_draft(path, written || FAIL_ERRNO(err, "write", path), err);
}

bool fs_link(const char *path, const char *target, struct error *err)
{
    return fs_remove(path_draft(path), err) &&
           commit_draft(
               path, symlink(target, path_draft(path)) == 0 || FAIL_ERRNO(err, "link", path), err);
}

bool fs_copy_open(int from, const char *to, unsigned mode, struct error *err)
{
    AUTO_CLOSE const int fd = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    ssize_t sent = fd < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(fd, from, NULL, 1 << 30);
    return (sent == 0 && fsync(fd) == 0) || FAIL_ERRNO(err, "write", to);
}

bool fs_copy(const char *from, const char *to, struct error *err)
{
    AUTO_CLOSE const int fd = open(from, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FAIL_ERRNO(err, "read", from);
    return fs_mkdirs(path_dir(to), err) && fs_remove(path_draft(to), err) &&
           commit_draft(to, fs_copy_open(fd, path_draft(to), 0644, err), err);
}

bool fs_mkdirs(const char *dir, struct error *err)
{
    if (fs_is_dir(dir))
        return true;
    if (!str_eq(path_dir(dir), dir) && !fs_mkdirs(path_dir(dir), err))
        return false;
    if (mkdir(dir, 0755) == 0)
        return fs_sync(path_dir(dir), err);
    error_set_errno(err, "make the folder", dir);
    return fs_is_dir(dir); /* another process was quicker */
}

/* By open folders, so that a link that is swapped in on the way is not followed either. */
static bool remove_in(int dir, const char *name, const char *path, struct error *err)
{
    struct stat info;
    if (fstatat(dir, name, &info, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT || errno == ENOTDIR || FAIL_ERRNO(err, "remove", path);
    if (S_ISDIR(info.st_mode)) {
        AUTO_CLOSE const int fd =
            openat(dir, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        strv names = {0};
        if (fd < 0 || !fs_names(fd, ".", &names, err))
            return FAIL_ERRNO(err, "remove", path);
        FOR_EACH (entry, names)
            if (!remove_in(fd, *entry, path_join(path, *entry), err))
                return false;
    }
    return unlinkat(dir, name, S_ISDIR(info.st_mode) ? AT_REMOVEDIR : 0) == 0 ||
           FAIL_ERRNO(err, "remove", path);
}

bool fs_remove(const char *path, struct error *err)
{
    return remove_in(AT_FDCWD, path, path, err);
}

bool fs_remove_if_empty(const char *dir, struct error *err)
{
    return rmdir(dir) == 0 || errno == ENOENT || errno == ENOTEMPTY || errno == ENOTDIR ||
           errno == EBUSY || FAIL_ERRNO(err, "remove", dir);
}

bool fs_fresh_dir(const char *dir, struct error *err)
{
    return fs_remove(dir, err) && fs_mkdirs(dir, err);
}
