#include "store/import.h"

#include "base/fs.h"
#include "base/sha256.h"
#include "base/tar.h"
#include "base/text.h"
#include "base/version.h"
#include "probe/scratch.h"
#include "store/tree.h"

#include <sys/stat.h>

enum {
    TEXT_LIMIT = 1 << 20, /* for the manifest and the receipt */
};

static bool refuse(const struct import *import, const char *why, struct error *err)
{
    return FAIL(err, ERROR_INPUT,
                "Do not trust this file. Copy it again, or make a new one with 'clsetup export'.",
                "%s is refused: %s", import->path, why);
}

/* `problem` is about a file in `dir`, which means nothing to the user. */
static bool refuse_part(const struct import *import, const char *dir, const char *problem,
                        struct error *err)
{
    return refuse(import, str_replace(problem, path_join(dir, ""), "its "), err);
}

static bool is_plain_path(const char *path)
{
    return path && path_stays_inside(path) && str_eq(text_printable(path), path);
}

static bool is_plain_name(const char *name)
{
    return is_plain_path(name) && !str_has(name, "/");
}

static bool names_stay_inside(build_files files)
{
    FOR_EACH (file, files)
        if (!is_plain_path(file->name))
            return false;
    return true;
}

/* A member that later code takes on trust, and that is not as clsetup writes it; or NULL. */
static const char *odd_member(const struct import *import)
{
    const struct build *build = &import->receipt.build;
    const struct choices *choices = &import->receipt.choices;
    const struct needs *needs = &import->manifest.needs;
    if (!is_plain_path(build->library) || !is_plain_path(build->prefix))
        return "the library's path";
    bool plain = is_plain_name(build->source.file) && names_stay_inside(build->series) &&
                 names_stay_inside(build->patches) && names_stay_inside(build->files);
    FOR_EACH (archive, build->toolkit)
        plain = plain && is_plain_name(archive->file);
    if (!plain)
        return "the name of a source file";
    /* Each of them is among the files. */
    if (build->series.count + build->patches.count > import->receipt.files.count)
        return "the list of patches";
    const strv kinds = STRV("cuda", "cpu");
    if (build->devices.count > kinds.count || !strv_has_all(kinds, build->devices))
        return "the list of devices";
    const strv versions = STRV(choices->pocl.version, choices->llvm.version,
                               choices->cuda.version ?: "0", needs->cuda ?: "0");
    FOR_EACH (version, versions)
        if (!version_valid(*version))
            return "a version";
    plain = needs->arch;
    FOR_EACH (library, needs->libraries)
        plain = plain && is_plain_name(library->name);
    FOR_EACH (folder, needs->library_folders)
        plain = plain && str_starts(*folder, "/");
    return plain ? NULL : "what it needs";
}

static bool check_text(const struct import *import, const char *dir, const char *name,
                       struct error *err)
{
    struct stat info;
    if (lstat(path_join(dir, name), &info) != 0 || !S_ISREG(info.st_mode))
        return refuse(import, str_fmt("it has no %s, so it is not a whole export of clsetup", name),
                      err);
    return info.st_size <= TEXT_LIMIT ||
           refuse(import, str_fmt("its %s is larger than %d MiB", name, TEXT_LIMIT >> 20), err);
}

/* The format first, as a newer one may be laid out otherwise. */
static bool read_manifest(struct import *import, const char *dir, struct error *err)
{
    json_t *json = NULL;
    if (!check_text(import, dir, ARCHIVE_MANIFEST, err))
        return false;
    if (!record_load(path_join(dir, ARCHIVE_MANIFEST), &json, err))
        return err->kind == ERROR_INPUT && refuse_part(import, dir, err->message, err);
    const json_int_t format = json_integer_value(json_object_get(json, "format"));
    if (!record_check_format(import->path, format, ARCHIVE_FORMAT, err))
        return false;
    return (format == ARCHIVE_FORMAT &&
            record_decode(&manifest_record, json, &import->manifest, err)) ||
           refuse(import, "its " ARCHIVE_MANIFEST " is not clsetup's", err);
}

static bool check_sums(const struct import *import, const char *dir, struct error *err)
{
    const char *const covered[] = {ARCHIVE_MANIFEST, ARCHIVE_NOTICE, ARCHIVE_RECEIPT};
    const char *sums[COUNT(covered)];
    for (size_t i = 0; i < COUNT(covered); i++) {
        if (!check_text(import, dir, covered[i], err))
            return false;
        sums[i] = sha256_file(path_join(dir, covered[i]));
        if (!sums[i])
            return FAIL_ERRNO(err, "read", path_join(dir, covered[i]));
    }
    struct text listed;
    if (!check_text(import, dir, ARCHIVE_SUMS, err) ||
        !fs_read(path_join(dir, ARCHIVE_SUMS), &listed, err))
        return false;
    if (!str_eq(listed.bytes, manifest_sums(sums[0], sums[1], sums[2])))
        return refuse(import, "its manifest, notice or receipt has been altered", err);
    const strv names = fs_list_with_hidden(dir, "*");
    FOR_EACH (name, names)
        if (!strv_has(STRV(ARCHIVE_MANIFEST, ARCHIVE_NOTICE, ARCHIVE_SUMS, ARCHIVE_GENERATION),
                      *name))
            return refuse(import, str_fmt("%s has been added to it", *name), err);
    return true;
}

static bool read_receipt(struct import *import, const char *dir, struct error *err)
{
    if (!receipt_load(path_join(dir, ARCHIVE_GENERATION), &import->receipt, err))
        return refuse_part(import, dir, err->message, err);
    const char *odd = odd_member(import);
    return !odd || refuse(import, str_fmt("%s is not one that clsetup would write", odd), err);
}

static const char *content_of(const struct stored_file *file)
{
    return file->link ? str_fmt("-> %s", file->link) : file->sha256;
}

/* The files must be those of the receipt, no more and no fewer. */
static bool check_files(const struct import *import, const char *dir, struct error *err)
{
    stored_files found = {0};
    if (!tree_list((struct stage){dir, ARCHIVE_GENERATION}, &found, err))
        return err->kind == ERROR_INPUT && refuse_part(import, dir, err->message, err);
    const char *generation = path_join(dir, ARCHIVE_GENERATION);
    if (!fs_missing(path_join(generation, GENERATION_ICD)))
        return refuse(import, GENERATION_ICD " has been added to it", err);
    json_t *listed = json_object();
    FOR_EACH (file, import->receipt.files)
        json_object_set_new(listed, file->path, json_of_text(content_of(file)));
    FOR_EACH (file, found) {
        const char *content = json_text_at(listed, file->path);
        if (!str_eq(content, content_of(file)))
            return refuse(
                import, str_fmt("%s has been %s", file->path, content ? "altered" : "added to it"),
                err);
        json_object_del(listed, file->path);
    }
    if (json_object_size(listed))
        return refuse(import,
                      str_fmt("it lacks %s", json_object_iter_key(json_object_iter(listed))), err);
    const char *library = import->receipt.build.library;
    return fs_exists(path_join(generation, library)) ||
           refuse(import, str_fmt("it lacks %s", library), err);
}

static bool unpack(const struct import *import, const char *dir, struct error *err)
{
    if (tar_unpack(import->path, dir, err))
        return true;
    if (err->kind == ERROR_INPUT)
        err->hint = "The file is cut short, damaged, or not an archive from 'clsetup export'. Copy "
                    "it again, or make a new one.";
    return false;
}

bool import_unpack(const struct import *import, const char *dir, struct error *err)
{
    return unpack(import, dir, err) && check_files(import, dir, err);
}

/* Refuses what is no file, or is too large to be worth reading. */
static bool take_checksum(const struct import *import, const char **sha256, struct error *err)
{
    struct stat info;
    const bool there = stat(import->path, &info) == 0;
    if (there && !S_ISREG(info.st_mode))
        return FAIL(err, ERROR_INPUT, "Name the file that 'clsetup export' wrote.",
                    "%s is not a file", import->path);
    if (there && info.st_size > ARCHIVE_LIMIT)
        return refuse(import, str_fmt("it is larger than %d MiB", ARCHIVE_LIMIT >> 20), err);
    *sha256 = there ? sha256_file(import->path) : NULL;
    if (*sha256)
        return true;
    error_set_errno(err, "read", import->path);
    err->kind = ERROR_INPUT;
    return false;
}

bool import_open(const char *path, const char *sha256, struct import *import, struct error *err)
{
    *import = (struct import){.path = path};
    const char *found = NULL;
    if (!take_checksum(import, &found, err))
        return false;
    if (sha256 && !str_eq(found, sha256)) {
        err->details = STRV(str_fmt("expected %s", sha256), str_fmt("found    %s", found));
        return refuse(import, "it does not have the SHA-256 checksum that --sha256 gives", err);
    }
    const char *dir = NULL;
    if (!scratch_make(&dir, err))
        return false;
    bool ok = unpack(import, dir, err) && read_manifest(import, dir, err) &&
              check_sums(import, dir, err) && read_receipt(import, dir, err) &&
              check_files(import, dir, err);
    fs_remove(dir, &(struct error){0});
    /* The checksum that is shown and stored must be that of what was unpacked. */
    const char *again = NULL;
    ok = ok && take_checksum(import, &again, err) &&
         (str_eq(found, again) || refuse(import, "it changed while it was read", err));
    struct receipt *receipt = &import->receipt;
    receipt->origin = (struct origin){
        .from = path,
        .sha256 = found,
        .built = receipt->origin.built ?: receipt->created,
        .suite_passed = import->manifest.suite_passed,
    };
    return ok;
}
