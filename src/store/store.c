#include "store/store.h"

#include "base/fs.h"
#include "base/sha256.h"
#include "store/changes.h"
#include "store/tree.h"

#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

const char *store_generation_dir(const char *prefix, long generation)
{
    return path_join(prefix, str_fmt("gen/%ld", generation));
}

long store_current(const char *prefix)
{
    const char *target = fs_readlink(path_join(prefix, "current"));
    long generation = 0;
    return str_starts(target, "gen/") && str_to_long(target + strlen("gen/"), &generation)
               ? generation
               : 0;
}

bool store_check(const char *prefix, struct error *err)
{
    const char *current = path_join(prefix, "current");
    if ((fs_exists(current) || fs_readlink(current)) && !store_current(prefix))
        return FAIL(err, ERROR_INPUT, "Give --prefix a folder of its own.",
                    "%s is not clsetup's link to a generation", current);
    struct changes changes;
    return changes_load(prefix, &changes, err);
}

bool store_open(const char *prefix, struct error *err)
{
    /* Every user's programs load what is stored here. */
    umask(022);
    return store_check(prefix, err) && fs_lock(prefix, err);
}

static long next_generation(const char *generations)
{
    long last = 0;
    const strv names = fs_list(generations, "*");
    FOR_EACH (name, names) {
        long number = 0;
        if (str_to_long(*name, &number))
            last = MAX(last, number);
    }
    return last + 1;
}

bool store_publish(const char *prefix, const char *stage, struct receipt *receipt,
                   struct error *err)
{
    const char *generations = path_join(prefix, "gen");
    const char *draft = path_join(generations, ".new");
    receipt->generation = next_generation(generations);
    const char *dir = store_generation_dir(prefix, receipt->generation);
    const char *icd = str_fmt("%s\n", path_join(dir, receipt->build.library));
    PUSH(receipt->files, {.path = "pocl.icd", .sha256 = sha256_text(icd)});
    if (fs_fresh_dir(draft, err) && tree_copy(stage, draft, &receipt->files, err) &&
        fs_write(path_join(draft, "pocl.icd"), icd, err) &&
        record_save(path_join(draft, "receipt.json"), record_encode(&receipt_record, receipt),
                    err) &&
        fs_rename(draft, dir, err))
        return true;
    fs_remove(draft, &(struct error){0});
    return false;
}

bool store_discard(const char *prefix, long generation, struct error *err)
{
    if (generation == store_current(prefix))
        return FAIL(err, ERROR_FAILED, NULL, "generation %ld is the active one", generation);
    return fs_remove(store_generation_dir(prefix, generation), err);
}

bool store_activate(const char *prefix, const char *vendors, long generation, struct error *err)
{
    /* On a first install the link leads nowhere until the rename, and loaders pass over it. */
    return changes_link(prefix, path_join(vendors, ICD_NAME), path_join(prefix, "current/pocl.icd"),
                        err) &&
           fs_link(path_join(prefix, "current"), str_fmt("gen/%ld", generation), err);
}
