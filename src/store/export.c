#include "store/export.h"

#include "base/fs.h"
#include "base/secret.h"
#include "base/sha256.h"
#include "base/tar.h"
#include "base/version.h"
#include "detect/elf.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define TOP "clsetup-archive/"

static void add_libraries(const struct generation *generation, struct needs *needs)
{
    const stored_files files = generation->receipt.files;
    strv provided = STRV(DRIVER_LIBRARY);
    FOR_EACH (file, files)
        PUSH(provided, path_base(file->path));
    FOR_EACH (file, files) {
        const struct elf elf = elf_read(path_join(generation->dir, file->path));
        FOR_EACH (library, elf.needed)
            if (!strv_has(provided, library->name))
                libraries_add(&needs->libraries, library->name, library->versions);
        FOR_EACH (folder, elf.folders)
            if (str_starts(*folder, "/"))
                strv_add_new(&needs->library_folders, *folder);
    }
}

struct needs export_needs(const struct generation *generation)
{
    const struct receipt *receipt = &generation->receipt;
    const struct cpu *cpu = &receipt->facts.cpu;
    struct needs needs = {.arch = cpu->arch, .cuda = version_major(receipt->choices.cuda.version)};
    /* The CPU device's built-in functions are compiled for the very CPU that built them. */
    if (strv_has(receipt->build.devices, "cpu")) {
        needs.cpu_model = cpu->model;
        needs.cpu_level = cpu->level;
    }
    add_libraries(generation, &needs);
    return needs;
}

static const char *notice_of(const struct receipt *receipt, const char *licence)
{
    const char *pocl = str_fmt("This is PoCL %s, built by clsetup. Install it with: clsetup "
                               "install --from FILE\nIts source, with its licences, and the "
                               "patches are in " ARCHIVE_GENERATION "/source.\n",
                               receipt->choices.pocl.version);
    if (!licence)
        return pocl;
    return str_fmt("%s\nlibdevice.10.bc is part of NVIDIA's CUDA Toolkit %s, and is under NVIDIA's "
                   "licence:\n%s\nIt is here for this PoCL alone, and may not be passed on by "
                   "itself.\n",
                   pocl, receipt->choices.cuda.version, licence);
}

static const char *text_of(const struct record *record, const void *object)
{
    return str_fmt("%s\n",
                   json_dumps(secret_hide_json(record_encode(record, object)), JSON_INDENT(2)));
}

static tar_items items_of(const struct generation *generation, const struct manifest *manifest,
                          const char *licence)
{
    /* The .icd names this store, so each store writes its own. */
    struct receipt receipt = generation->receipt;
    receipt.files = (stored_files){0};
    FOR_EACH (file, generation->receipt.files)
        if (!str_eq(file->path, GENERATION_ICD))
            PUSH(receipt.files, *file);
    const char *manifest_text = text_of(&manifest_record, manifest);
    const char *receipt_text = text_of(&receipt_record, &receipt);
    const char *notice = notice_of(&receipt, licence);
    tar_items items = {0};
    PUSH(items, {TOP ARCHIVE_MANIFEST, .text = manifest_text});
    PUSH(items, {TOP ARCHIVE_NOTICE, .text = notice});
    PUSH(items,
         {TOP ARCHIVE_SUMS, .text = manifest_sums(sha256_text(manifest_text), sha256_text(notice),
                                                  sha256_text(receipt_text))});
    PUSH(items, {TOP ARCHIVE_RECEIPT, .text = receipt_text});
    FOR_EACH (file, receipt.files)
        PUSH(items, {path_join(TOP ARCHIVE_GENERATION, file->path), .link = file->link,
                     .path = file->link ? NULL : path_join(generation->dir, file->path)});
    return items;
}

static mode_t mode_for(const char *path)
{
    struct stat old;
    if (stat(path, &old) == 0)
        return old.st_mode & 0777;
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool finish_draft(int fd, const char *draft, struct exported *exported, struct error *err)
{
    exported->bytes = lseek(fd, 0, SEEK_END);
    exported->sha256 = sha256_file(draft);
    if (!exported->sha256)
        return FAIL_ERRNO(err, "read", draft);
    /* A Windows drive or a memory stick may have no modes. */
    fchmod(fd, mode_for(exported->path));
    return fs_rename(draft, exported->path, err);
}

bool export_write(const struct generation *generation, const struct manifest *manifest,
                  const char *licence, struct exported *exported, struct error *err)
{
    /* The folder is the user's, and no lock guards it, so the draft has a name of its own. */
    char *draft = str_fmt("%s/.clsetup-export-XXXXXX", path_dir(exported->path));
    AUTO_CLOSE const int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return FAIL_ERRNO(err, "write", exported->path);
    struct tm created = {0};
    strptime(generation->receipt.created, "%FT%TZ", &created);
    const tar_items items = items_of(generation, manifest, licence);
    const bool ok = tar_pack(fd, exported->path, items, timegm(&created), err) &&
                    finish_draft(fd, draft, exported, err);
    if (!ok)
        unlink(draft);
    return ok;
}
