/* The steps that unpack: a source for a build, or an exported generation. */
#include "apply/steps.h"
#include "base/fs.h"
#include "base/sha256.h"
#include "base/tar.h"

bool step_unpack(struct run *run, const struct step *step, struct error *err)
{
    /* No fetch comes before this when verify builds the tests. */
    const char *sha256 = sha256_file(step->from);
    if (!sha256)
        return FAIL_ERRNO(err, "read", step->from);
    if (!str_eq(sha256, step->source.sha256))
        return FAIL(err, ERROR_FAILED, "'clsetup fetch' downloads it again.",
                    "%s has the wrong SHA-256 checksum", step->from);
    if (tar_unpack(step->from, step->to, err))
        return true;
    /* A recipe has named that file, and not the user. */
    err->kind = ERROR_FAILED;
    return false;
}

bool step_import(struct run *run, const struct step *step, struct error *err)
{
    const struct import *import = run->request->import;
    run->stage = (struct stage){step->to, ARCHIVE_GENERATION};
    run->receipt = import->receipt;
    run->verification.library = path_join(stage_path(run->stage), import->receipt.build.library);
    return fs_fresh_dir(step->to, err) && import_unpack(import, step->to, err);
}
