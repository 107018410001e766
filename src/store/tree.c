#include "store/tree.h"

#include "base/fs.h"
#include "base/sha256.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

struct copy {
    const char *from;
    const char *to; /* NULL: the files are only listed */
    uid_t owner;
    stored_files *files;
    struct error *err;
};

static bool copy_folder(const struct copy *copy, int dir, const char *relative);

static bool refuse(const struct copy *copy, const char *relative, const char *what)
{
    return FAIL(copy->err, copy->to ? ERROR_FAILED : ERROR_INPUT,
                "The recipe must install only plain files.", "%s is %s",
                path_join(copy->from, relative), what);
}

static bool copy_entry(const struct copy *copy, int dir, const char *relative)
{
    const char *name = path_base(relative);
    const char *to = path_join(copy->to ?: copy->from, relative);
    char *link = arena_alloc(PATH_MAX + 1);
    if (readlinkat(dir, name, link, PATH_MAX) >= 0) {
        if (!path_stays_inside(link))
            return refuse(copy, relative, "a link that leaves its folder");
        PUSH(*copy->files, {.path = relative, .link = link});
        return !copy->to || symlink(link, to) == 0 || FAIL_ERRNO(copy->err, "link", to);
    }
    AUTO_CLOSE const int fd = openat(dir, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat info;
    if (fd < 0 || fstat(fd, &info) != 0)
        return FAIL_ERRNO(copy->err, "read", path_join(copy->from, relative));
    /* A hard link could lead root to a file that the user may not read. */
    if (info.st_uid != copy->owner)
        return refuse(copy, relative, "another user's file");
    if (S_ISDIR(info.st_mode))
        return (!copy->to || fs_mkdirs(to, copy->err)) &&
               copy_folder(copy, fd, str_fmt("%s/", relative));
    if (!S_ISREG(info.st_mode))
        return refuse(copy, relative, "a special file");
    if (copy->to && !fs_copy_open(fd, to, info.st_mode & S_IXUSR ? 0755 : 0644, copy->err))
        return false;
    const char *sha256 = sha256_file(to);
    PUSH(*copy->files, {.path = relative, .sha256 = sha256});
    return sha256 || FAIL_ERRNO(copy->err, "read", to);
}

/* `relative` is empty or ends in a slash. */
static bool copy_folder(const struct copy *copy, int dir, const char *relative)
{
    strv names = {0};
    if (!fs_names(dir, ".", &names, copy->err))
        return FAIL_ERRNO(copy->err, "list", path_join(copy->from, relative));
    FOR_EACH (name, names) {
        const char *path = str_fmt("%s%s", relative, *name);
        /* The store writes these two itself. */
        if (!strv_has(STRV(GENERATION_ICD, RECEIPT_NAME), path) && !copy_entry(copy, dir, path))
            return false;
    }
    return !copy->to || fs_sync(path_join(copy->to, relative), copy->err);
}

const char *stage_path(struct stage stage)
{
    return path_join(stage.dir, stage.below);
}

bool tree_list(struct stage stage, stored_files *files, struct error *err)
{
    return tree_copy(stage, NULL, files, err);
}

bool tree_copy(struct stage stage, const char *to, stored_files *files, struct error *err)
{
    const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    const char *from = stage_path(stage);
    AUTO_CLOSE int dir = open(stage.dir, flags);
    struct stat info;
    if (dir < 0 || fstat(dir, &info) != 0)
        return FAIL_ERRNO(err, "read", stage.dir);
    const strv parts = str_split(stage.below, "/");
    FOR_EACH (part, parts) {
        AUTO_CLOSE const int above = dir;
        dir = openat(above, *part, flags);
        if (dir < 0)
            return FAIL_ERRNO(err, "read", from);
    }
    return copy_folder(&(struct copy){from, to, info.st_uid, files, err}, dir, "");
}
