/* Adding a generation, and making one the active one. */
#include "base/fs.h"
#include "base/lock.h"
#include "base/sha256.h"
#include "store/store.h"

#include <sys/stat.h>

bool store_open(const char *prefix, long current, struct error *err)
{
    /* Every user's programs load what is stored here. */
    umask(022);
    struct changes made = {.folders = missing_folders(prefix)};
    struct store store;
    if (!lock_take(prefix, err) || !store_read(prefix, &store, err))
        return false;
    if (store.current != current)
        return FAIL(err, ERROR_FAILED, "Run the command again.",
                    "another clsetup has changed %s since this one made its plan", prefix);
    made.shares_gen = store.changes.shares_gen;
    return (store.exists && !store.changes.damage) || changes_add(prefix, &made, err);
}

bool store_publish(const char *prefix, struct stage stage, struct receipt *receipt,
                   struct error *err)
{
    struct store store;
    if (!store_settle(prefix, err) || !store_read(prefix, &store, err))
        return false;
    const char *draft = store_mark(&store, MARK_NEW);
    receipt->generation = store.highest + 1;
    receipt->previous = store.current;
    const char *dir = store_generation_dir(prefix, receipt->generation);
    const char *icd = str_fmt("%s\n", path_join(dir, receipt->build.library));
    receipt->files = (stored_files){0};
    PUSH(receipt->files, {.path = GENERATION_ICD, .sha256 = sha256_text(icd)});
    return fs_mkdirs(draft, err) && tree_copy(stage, draft, &receipt->files, err) &&
           fs_write(path_join(draft, GENERATION_ICD), icd, err) &&
           receipt_save(draft, receipt, err) &&
           fs_link(store_mark(&store, MARK_PENDING), path_base(dir), err) &&
           fs_rename(draft, dir, err);
}

bool store_activate(const char *prefix, const char *vendors, long generation, struct error *err)
{
    const char *current = path_join(prefix, "current");
    /* Programs must see one change. A first entry leads nowhere until the rename, and loaders pass
     * over it. One that was lost, or is someone else's, is made after it, and is that change. */
    const bool first = fs_missing(current) && !fs_exists(path_join(vendors, ICD_NAME));
    struct changes changes;
    return (!first || changes_register(prefix, vendors, err)) &&
           changes_load(prefix, &changes, err) &&
           fs_link(current, str_fmt("gen/%ld", generation), err) &&
           ((store_is_registered(prefix, vendors) && changes_list(&changes, vendors)) ||
            changes_register(prefix, vendors, err)) &&
           store_settle(prefix, err);
}

bool store_roll_back(const char *prefix, const char *vendors, long generation, struct error *err)
{
    struct store store;
    return store_settle(prefix, err) && store_read(prefix, &store, err) &&
           fs_link(store_mark(&store, MARK_ROLLBACK), str_fmt("%ld", generation), err) &&
           store_activate(prefix, vendors, generation, err);
}
