#include "store/tree.h"

#include "base/fs.h"
#include "base/sha256.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

struct copy {
    const char *from, *to;
    stored_files *files;
    struct error *err;
};

static bool copy_folder(const struct copy *copy, int dir, const char *relative);

static bool refuse(const struct copy *copy, const char *relative, const char *what)
{
    return FAIL(copy->err, ERROR_FAILED, "The recipe must install only plain files.", "%s is %s",
                path_join(copy->from, relative), what);
}

static bool copy_entry(const struct copy *copy, int dir, const char *relative)
{
    const char *name = path_base(relative);
    const char *to = path_join(copy->to, relative);
    char *link = arena_alloc(PATH_MAX + 1);
    if (readlinkat(dir, name, link, PATH_MAX) >= 0) {
        if (!path_stays_inside(link))
            return refuse(copy, relative, "a link that leaves its folder");
        PUSH(*copy->files, {.path = relative, .link = link});
        return symlink(link, to) == 0 || FAIL_ERRNO(copy->err, "link", to);
    }
    AUTO_CLOSE const int fd = openat(dir, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat info;
    if (fd < 0 || fstat(fd, &info) != 0)
        return FAIL_ERRNO(copy->err, "read", path_join(copy->from, relative));
    if (S_ISDIR(info.st_mode))
        return fs_mkdirs(to, copy->err) && copy_folder(copy, fd, str_fmt("%s/", relative));
    if (!S_ISREG(info.st_mode))
        return refuse(copy, relative, "a special file");
    if (!fs_copy_open(fd, to, info.st_mode & S_IXUSR ? 0755 : 0644, copy->err))
        return false;
    const char *sha256 = sha256_file(to);
    PUSH(*copy->files, {.path = relative, .sha256 = sha256});
    return sha256 || FAIL_ERRNO(copy->err, "read", to);
}

/* `relative` is empty or ends in a slash. */
static bool copy_folder(const struct copy *copy, int dir, const char *relative)
{
    /* Only the names come from this path; each is then opened from `dir`. */
    const strv names = fs_list(path_join(copy->from, relative), "*");
    FOR_EACH (name, names)
        if (!copy_entry(copy, dir, str_fmt("%s%s", relative, *name)))
            return false;
    return fs_sync(path_join(copy->to, relative), copy->err);
}

bool tree_copy(const char *from, const char *to, stored_files *files, struct error *err)
{
    AUTO_CLOSE const int dir = open(from, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return dir >= 0 ? copy_folder(&(struct copy){from, to, files, err}, dir, "")
                    : FAIL_ERRNO(err, "read", from);
}
