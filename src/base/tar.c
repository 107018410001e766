#include "base/tar.h"

#include "base/fs.h"
#include "base/interrupt.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* Far above any source or toolkit, which unpack to under ten times their size. */
enum {
    BASE_LIMIT = 256 << 20,
    GROWTH_LIMIT = 20,
    ENTRY_LIMIT = 200000,
    DEPTH_LIMIT = 64, /* removing a tree holds each of its levels open */
    BLOCK_BYTES = 1 << 16,
};

/* A relative link stays inside if it climbs only at its start, and no higher than the top. */
static bool link_stays_inside(const char *entry, const char *target)
{
    size_t depth = str_split(entry, "/").count - 1;
    for (; str_starts(target, "../") && depth; target += strlen("../"))
        depth--;
    return path_stays_inside(target);
}

/* The path without its top folder and its "." parts; empty for the top folder itself. */
static const char *below_top(const char *path)
{
    const strv parts = str_split(path_absolute(path_join("/", path)), "/");
    return parts.count ? strv_join(strv_from(parts.items + 1, parts.count - 1), "/") : "";
}

static const char *objection(struct archive_entry *entry, const char *name)
{
    const char *hard = archive_entry_hardlink(entry);
    /* A hard link to a symbolic one is that link again, at another depth. */
    const char *symbolic = hard ? fs_readlink(below_top(hard)) : archive_entry_symlink(entry);
    const unsigned type = archive_entry_filetype(entry);
    if (!path_stays_inside(name))
        return "lies outside its folder";
    if (str_split(name, "/").count > DEPTH_LIMIT)
        return str_fmt("lies more than %d folders deep", DEPTH_LIMIT);
    if (!*below_top(name))
        return type == AE_IFDIR ? NULL : "is not in a top folder";
    if ((symbolic && !link_stays_inside(below_top(name), symbolic)) ||
        (hard && !path_stays_inside(hard)))
        return "is a link that points outside";
    return hard || type == AE_IFREG || type == AE_IFDIR || type == AE_IFLNK ? NULL
                                                                            : "is a special file";
}

/* A hard link is read, and copied, as the whole file. */
static long size_of(struct archive_entry *entry)
{
    const char *hard = archive_entry_hardlink(entry);
    struct stat info;
    if (hard && lstat(below_top(hard), &info) == 0)
        return MAX(info.st_size, archive_entry_size(entry));
    return archive_entry_size(entry);
}

static bool fail_in(struct archive *stream, const char *action, const char *archive,
                    struct error *err)
{
    /* For a fault of the archive itself, the number is no more than a stand-in. */
    const int cause = archive_errno(stream);
    const int disks[] = {ENOSPC, EDQUOT, EFBIG, EIO, EROFS, EACCES, EPERM, ENOMEM, EMFILE};
    const char *said = archive_error_string(stream) ?: "it is damaged";
    for (size_t i = 0; i < COUNT(disks); i++)
        if (cause == disks[i])
            return FAIL(err, ERROR_FAILED, "Check the disk, and its free space.",
                        "cannot %s %s: %s: %s", action, archive, said, strerror(cause));
    return FAIL(err, ERROR_INPUT, "Check that it is the right file.", "cannot %s %s: %s", action,
                archive, said);
}

/* Into the working folder. */
static bool extract(struct archive *reader, const char *archive, struct error *err)
{
    const int flags = ARCHIVE_EXTRACT_TIME | ARCHIVE_EXTRACT_SECURE_NODOTDOT |
                      ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS;
    int status = archive_read_open_filename(reader, archive, BLOCK_BYTES);
    struct stat info = {0};
    stat(archive, &info);
    const long limit = BASE_LIMIT + GROWTH_LIMIT * info.st_size;
    long bytes = 0;
    long entries = 0;
    struct archive_entry *entry = NULL;
    while (status == ARCHIVE_OK &&
           (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF) {
        /* A warning here is about a name that the locale cannot show. */
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            break;
        const char *name = str_dup(archive_entry_pathname(entry) ?: "");
        const char *problem = objection(entry, name);
        const long size = size_of(entry);
        if (size < 0 || size > limit - bytes)
            problem = str_fmt("takes it past %s unpacked", str_size(limit));
        else if (++entries > ENTRY_LIMIT)
            problem = str_fmt("takes it past %d files", ENTRY_LIMIT);
        else
            bytes += size;
        if (problem)
            return FAIL(err, ERROR_INPUT, "Do not trust this file.", "%s is refused: '%s' %s",
                        archive, name, problem);
        if (!interrupt_check(err))
            return false;
        archive_entry_set_pathname(entry, below_top(name));
        /* What is unpacked can be read and removed. */
        const bool folder = archive_entry_filetype(entry) == AE_IFDIR;
        archive_entry_set_perm(entry, archive_entry_perm(entry) | (folder ? S_IRWXU : S_IRUSR));
        if (archive_entry_hardlink(entry))
            archive_entry_set_hardlink(entry, below_top(archive_entry_hardlink(entry)));
        status = *below_top(name) ? archive_read_extract(reader, entry, flags) : ARCHIVE_OK;
    }
    return status == ARCHIVE_EOF || fail_in(reader, "unpack", archive, err);
}

bool tar_unpack(const char *archive, const char *dir, struct error *err)
{
    if (!fs_mkdirs(dir, err))
        return false;
    /* The secure flags refuse absolute paths, so the entries count from the working folder. */
    AUTO_CLOSE const int before = open(".", O_PATH | O_CLOEXEC);
    if (chdir(dir) != 0)
        return FAIL_ERRNO(err, "enter", dir);
    struct archive *reader = archive_read_new();
    archive_read_support_filter_all(reader);
    archive_read_support_format_tar(reader);
    const bool ok = extract(reader, archive, err);
    archive_read_free(reader);
    /* Under sudo, the folder that root started in may be closed to the user. */
    return (fchdir(before) == 0 || chdir("/") == 0) && ok;
}

static bool pack_item(struct archive *writer, const struct tar_item *item, time_t date,
                      const char *archive, struct error *err)
{
    AUTO_CLOSE const int fd = item->path ? open(item->path, O_RDONLY | O_CLOEXEC) : -1;
    struct stat info = {.st_size = item->text ? (off_t)strlen(item->text) : 0};
    if (item->path && (fd < 0 || fstat(fd, &info) != 0))
        return FAIL_ERRNO(err, "read", item->path);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, item->name);
    archive_entry_set_filetype(entry, item->link ? AE_IFLNK : AE_IFREG);
    archive_entry_set_symlink(entry, item->link);
    archive_entry_set_perm(entry, info.st_mode & S_IXUSR ? 0755 : 0644);
    archive_entry_set_size(entry, info.st_size);
    archive_entry_set_mtime(entry, date, 0);
    bool written = archive_write_header(writer, entry) == ARCHIVE_OK &&
                   (!item->text || archive_write_data(writer, item->text, strlen(item->text)) >= 0);
    archive_entry_free(entry);
    char block[BLOCK_BYTES];
    for (ssize_t got; written && item->path && (got = read(fd, block, sizeof(block))) != 0;) {
        if (got < 0)
            return FAIL_ERRNO(err, "read", item->path);
        written = archive_write_data(writer, block, (size_t)got) >= 0;
    }
    return written ? interrupt_check(err) : fail_in(writer, "write", archive, err);
}

static bool pack(struct archive *writer, int fd, tar_items items, time_t date, const char *archive,
                 struct error *err)
{
    /* GNU's format keeps names as bytes, whatever the locale. */
    if (archive_write_set_format_gnutar(writer) != ARCHIVE_OK ||
        archive_write_add_filter_gzip(writer) != ARCHIVE_OK ||
        archive_write_set_options(writer, "gzip:!timestamp") != ARCHIVE_OK ||
        archive_write_open_fd(writer, fd) != ARCHIVE_OK)
        return fail_in(writer, "write", archive, err);
    FOR_EACH (item, items)
        if (!pack_item(writer, item, date, archive, err))
            return false;
    if (archive_write_close(writer) != ARCHIVE_OK)
        return fail_in(writer, "write", archive, err);
    return fsync(fd) == 0 || FAIL_ERRNO(err, "write", archive);
}

bool tar_pack(int fd, const char *archive, tar_items items, time_t date, struct error *err)
{
    struct archive *writer = archive_write_new();
    const bool written = pack(writer, fd, items, date, archive, err);
    archive_write_free(writer);
    return written;
}
