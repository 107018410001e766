/* Taking things out of a store. No link is followed, and only clsetup's own names are removed. */
#include "base/fs.h"
#include "base/lock.h"
#include "store/store.h"

/* One rename takes it off the list, so that half a generation is never seen. */
static bool remove_generation(const struct store *store, const char *dir, struct error *err)
{
    const char *old = store_mark(store, MARK_OLD);
    return fs_missing(dir) ||
           (fs_remove(old, err) && fs_rename(dir, old, err) && fs_remove(old, err));
}

static bool remove_generations(const struct store *store, generation_list generations,
                               struct error *err)
{
    FOR_EACH (generation, generations)
        if (!remove_generation(store, generation->dir, err))
            return false;
    return true;
}

static bool remove_all(strv paths, struct error *err)
{
    FOR_EACH (path, paths)
        if (!fs_remove(*path, err))
            return false;
    return true;
}

static bool scrub_receipts(generation_list generations, struct error *err)
{
    FOR_EACH (generation, generations)
        if (generation->receipt.exposes && !receipt_scrub(generation->dir, err))
            return false;
    return true;
}

static bool settle(const char *prefix, struct store *store, struct error *err)
{
    return store_read(prefix, store, err) &&
           (!store->pending ||
            remove_generation(store, store_generation_dir(prefix, store->pending), err)) &&
           remove_all(store->leftovers, err) && scrub_receipts(store->generations, err);
}

bool store_settle(const char *prefix, struct error *err)
{
    struct store store;
    return settle(prefix, &store, err);
}

bool store_prune(const char *prefix, struct error *err)
{
    struct store store;
    return settle(prefix, &store, err) && remove_generations(&store, store_surplus(&store), err);
}

/* `dir` and the folders above it, for as long as they are among `made` and empty. */
static bool remove_made(const char *dir, strv made, struct error *err)
{
    for (; strv_has(made, dir) && !str_eq(dir, "/"); dir = path_dir(dir))
        if (!fs_remove_if_empty(dir, err))
            return false;
    return true;
}

bool store_remove(const char *prefix, struct error *err)
{
    const char *current = path_join(prefix, "current");
    const char *changes = path_join(prefix, CHANGES_NAME);
    struct store store;
    if (!settle(prefix, &store, err) || !remove_all(STRV(current, path_draft(current)), err) ||
        !fs_sync(prefix, err) || !remove_generations(&store, store.generations, err) ||
        !(store.changes.shares_gen || fs_remove_if_empty(path_join(prefix, "gen"), err)))
        return false;
    strv made = {0};
    FOR_EACH (folder, store.changes.folders)
        PUSH(made, path_real(*folder));
    FOR_EACH (entry, store.changes.entries)
        if (!remove_made(path_real(path_dir(entry->path)), made, err))
            return false;
    /* A run that was cut off at its start has made the folder, and no record of that. */
    if (str_eq(path_base(prefix), "clsetup") && fs_can_write(path_dir(prefix)))
        PUSH(made, prefix);
    /* The record goes last: while it is there, another uninstall goes on with the rest. */
    const char *aside = path_join(prefix, CHANGES_ASIDE);
    return remove_all(STRV(path_draft(changes), aside, path_draft(aside)), err) &&
           (!lock_is_own(prefix) || fs_remove(path_join(prefix, LOCK_NAME), err)) &&
           fs_remove(changes, err) && remove_made(prefix, made, err);
}
