#include "apply/steps.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/sha256.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Far above any source or toolkit, which unpack to under ten times their size. */
enum {
    BASE_LIMIT = 256 << 20,
    GROWTH_LIMIT = 20,
    ENTRY_LIMIT = 200000,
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
    if (!*below_top(name))
        return type == AE_IFDIR ? NULL : "is not in a top folder";
    if ((symbolic && !link_stays_inside(below_top(name), symbolic)) ||
        (hard && !path_stays_inside(hard)))
        return "is a link that points outside";
    return hard || type == AE_IFREG || type == AE_IFDIR || type == AE_IFLNK ? NULL
                                                                            : "is a special file";
}

/* Into the working folder. */
static bool extract(struct archive *reader, const char *archive, struct error *err)
{
    const int flags = ARCHIVE_EXTRACT_TIME | ARCHIVE_EXTRACT_SECURE_NODOTDOT |
                      ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS;
    const char *hint = "Check the free disk space, and that the recipe names the right file.";
    int status = archive_read_open_filename(reader, archive, 1 << 16);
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
        if (archive_entry_size(entry) > limit - bytes)
            problem = str_fmt("takes it past %s unpacked", str_size(limit));
        else if (++entries > ENTRY_LIMIT)
            problem = str_fmt("takes it past %d files", ENTRY_LIMIT);
        else
            bytes += archive_entry_size(entry);
        if (problem)
            return FAIL(err, ERROR_FAILED, "Do not trust this file.", "%s is refused: '%s' %s",
                        archive, name, problem);
        if (!interrupt_check(err))
            return false;
        archive_entry_set_pathname(entry, below_top(name));
        if (archive_entry_hardlink(entry))
            archive_entry_set_hardlink(entry, below_top(archive_entry_hardlink(entry)));
        status = *below_top(name) ? archive_read_extract(reader, entry, flags) : ARCHIVE_OK;
    }
    /* For a fault of the archive itself, the number is no more than a stand-in. */
    const int cause = archive_errno(reader);
    return status == ARCHIVE_EOF ||
           FAIL(err, ERROR_FAILED, hint, "cannot unpack %s: %s%s", archive,
                archive_error_string(reader) ?: "it is damaged",
                cause > 0 && cause != EILSEQ ? str_fmt(": %s", strerror(cause)) : "");
}

/* Unpacks what is under the archive's top folder into `dir`. Refuses an entry that would lie or
 * point outside it, special files, and an archive that unpacks to an enormous size. */
static bool unpack_archive(const char *archive, const char *dir, struct error *err)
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

bool step_unpack(struct run *run, const struct step *step, struct error *err)
{
    /* No fetch comes before this when verify builds the tests. */
    const char *sha256 = sha256_file(step->from);
    if (!sha256)
        return FAIL_ERRNO(err, "read", step->from);
    if (!str_eq(sha256, step->source.sha256))
        return FAIL(err, ERROR_FAILED, "'clsetup fetch' downloads it again.",
                    "%s has the wrong SHA-256 checksum", step->from);
    return unpack_archive(step->from, step->to, err);
}
