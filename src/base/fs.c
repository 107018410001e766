#include "base/fs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_LIMIT = 16 << 20,
};

void fd_close(const int *fd)
{
    if (*fd >= 0)
        close(*fd);
}

bool fs_exists(const char *path)
{
    return path && access(path, F_OK) == 0;
}

bool fs_is_dir(const char *path)
{
    struct stat info;
    return path && stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool fs_is_program(const char *path)
{
    return path && access(path, X_OK) == 0 && !fs_is_dir(path);
}

const char *fs_realpath(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? str_dup(real) : NULL;
}

const char *fs_readlink(const char *path)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof(target));
    return length < 0 ? NULL : str_ndup(target, (size_t)length);
}

const char *fs_nearest(const char *path)
{
    while (!fs_exists(path) && !str_eq(path, path_dir(path)))
        path = path_dir(path);
    return path;
}

bool fs_can_write(const char *dir)
{
    return access(fs_nearest(dir), W_OK | X_OK) == 0;
}

strv fs_list(const char *dir, const char *pattern)
{
    strv names = {0};
    struct dirent **entries = NULL;
    const int count = dir ? scandir(dir, &entries, NULL, versionsort) : 0;
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.' && str_glob(entries[i]->d_name, pattern))
            PUSH(names, str_dup(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return names;
}

bool fs_read(const char *path, struct text *text, struct error *err)
{
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FAIL_ERRNO(err, "read", path);
    /* Pipes and files in /proc have no size to ask for. */
    size_t capacity = 4096;
    size_t size = 0;
    char *bytes = arena_alloc(capacity + 1);
    for (ssize_t got; (got = read(fd, bytes + size, capacity - size)) != 0;) {
        if (got < 0)
            return FAIL_ERRNO(err, "read", path);
        size += (size_t)got;
        if (size > READ_LIMIT)
            return FAIL(err, ERROR_INPUT, "Check that it is the right file.",
                        "%s is larger than %d MiB", path, READ_LIMIT >> 20);
        if (size == capacity) {
            capacity *= 2;
            bytes = memcpy(arena_alloc(capacity + 1), bytes, size);
        }
    }
    *text = (struct text){bytes, size};
    return true;
}

bool text_check(const char *path, struct text *text, struct error *err)
{
    if (memchr(text->bytes, 0, text->size))
        return FAIL(err, ERROR_INPUT, "Save it as UTF-8.", "%s is UTF-16 or binary, not UTF-8 text",
                    path);
    if (str_starts(text->bytes, "\xEF\xBB\xBF"))
        *text = (struct text){text->bytes + 3, text->size - 3};
    return true;
}

const char *fs_text(const char *path)
{
    struct text text;
    struct error ignored = {0};
    return path && fs_read(path, &text, &ignored) ? text.bytes : NULL;
}

bool fs_sync(const char *path, struct error *err)
{
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
    /* EINVAL: this file system has nothing to sync for a folder. */
    return (fd >= 0 && (fsync(fd) == 0 || errno == EINVAL)) || FAIL_ERRNO(err, "sync", path);
}

bool fs_rename(const char *from, const char *to, struct error *err)
{
    return rename(from, to) == 0 ? fs_sync(path_dir(to), err) : FAIL_ERRNO(err, "write", to);
}

/* A loader reads every "*.icd" in its folder, so the name must end in something else. */
static const char *draft_of(const char *path)
{
    const char *draft = str_fmt("%s/.%s.new", path_dir(path), path_base(path));
    unlink(draft);
    return draft;
}

bool fs_write(const char *path, const char *text, struct error *err)
{
    const char *draft = draft_of(path);
    AUTO_CLOSE const int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (fd < 0 || dprintf(fd, "%s", text) < 0 || fsync(fd) != 0)
        return FAIL_ERRNO(err, "write", path);
    return fs_rename(draft, path, err);
}

bool fs_link(const char *path, const char *target, struct error *err)
{
    const char *draft = draft_of(path);
    return symlink(target, draft) == 0 ? fs_rename(draft, path, err)
                                       : FAIL_ERRNO(err, "link", path);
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
    const char *draft = draft_of(to);
    return fs_mkdirs(path_dir(to), err) && fs_copy_open(fd, draft, 0644, err) &&
           fs_rename(draft, to, err);
}

bool fs_mkdirs(const char *dir, struct error *err)
{
    if (fs_is_dir(dir))
        return true;
    if (!str_eq(path_dir(dir), dir) && !fs_mkdirs(path_dir(dir), err))
        return false;
    if (mkdir(dir, 0755) == 0)
        return true;
    error_set_errno(err, "make the folder", dir);
    return fs_is_dir(dir); /* another process was quicker */
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    return remove(path);
}

bool fs_remove(const char *path, struct error *err)
{
    return nftw(path, remove_entry, 32, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           FAIL_ERRNO(err, "remove", path);
}

bool fs_fresh_dir(const char *dir, struct error *err)
{
    return fs_remove(dir, err) && fs_mkdirs(dir, err);
}

bool fs_lock(const char *dir, struct error *err)
{
    if (!fs_mkdirs(dir, err))
        return false;
    const char *path = path_join(dir, "lock");
    const int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        error_set(err, ERROR_FAILED, "Let it finish, then run the command again.",
                  "another clsetup is working in %s", dir);
    else
        error_set_errno(err, "lock", path);
    fd_close(&fd);
    return false;
}
