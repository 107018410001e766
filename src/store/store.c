/* Reading a store. A failing disk must never look like an empty one. */
#include "store/store.h"

#include "base/fs.h"

#include <fcntl.h>
#include <sys/param.h>

const char *store_generation_dir(const char *prefix, long generation)
{
    return path_join(prefix, str_fmt("gen/%ld", generation));
}

const char *store_mark(const struct store *store, const char *mark)
{
    return str_fmt("%s/%s%s", path_join(store->prefix, "gen"),
                   store->changes.shares_gen ? ".clsetup" : "", mark);
}

enum standing store_standing(const char *prefix)
{
    if (prefix && !fs_missing(path_join(prefix, "current")))
        return STANDING_ACTIVE;
    return prefix && !fs_missing(path_join(prefix, CHANGES_NAME)) ? STANDING_RECORD : STANDING_NONE;
}

/* 0 unless `text` is `lead` and a generation's number. */
static long number_after(const char *lead, const char *text)
{
    const strv found = str_match(text, str_fmt("^%s([1-9][0-9]{0,8})$", lead));
    long number = 0;
    return found.count && str_to_long(found.items[1], &number) ? number : 0;
}

static bool read_current(struct store *store, struct error *err)
{
    const char *path = path_join(store->prefix, "current");
    const char *target = NULL;
    if (!fs_link_target(path, &target, err))
        return false;
    store->current = store->highest = number_after("gen/", target);
    return store->current || (!target && !fs_exists(path)) ||
           FAIL(err, ERROR_INPUT, "Give --prefix a folder of its own.",
                "%s is not clsetup's link to a generation", path);
}

static bool read_marks(struct store *store, strv names, struct error *err)
{
    const char *pending_mark = store_mark(store, MARK_PENDING);
    const char *rollback_mark = store_mark(store, MARK_ROLLBACK);
    const strv own = STRV(store_mark(store, MARK_NEW), store_mark(store, MARK_OLD), pending_mark,
                          rollback_mark, path_draft(pending_mark), path_draft(rollback_mark));
    FOR_EACH (path, own)
        if (strv_has(names, path_base(*path)))
            PUSH(store->leftovers, *path);
    const char *pending = NULL;
    const char *rollback = NULL;
    if (!fs_link_target(pending_mark, &pending, err) ||
        !fs_link_target(rollback_mark, &rollback, err))
        return false;
    if (number_after("", pending) != store->current)
        store->pending = number_after("", pending);
    store->rolled_back = rollback && number_after("", rollback) == store->current;
    return true;
}

static bool read_generation(struct store *store, long number, struct error *err)
{
    struct generation generation = {.number = number,
                                    .dir = store_generation_dir(store->prefix, number)};
    store->highest = MAX(store->highest, number);
    /* In a prefix that is shared, a folder with a number for its name may be someone else's. */
    if (number == store->pending ||
        (number != store->current && fs_missing(path_join(generation.dir, RECEIPT_NAME)) &&
         fs_missing(path_join(generation.dir, GENERATION_ICD))))
        return true;
    struct error problem = {0};
    if (!receipt_load(generation.dir, &generation.receipt, &problem)) {
        if (problem.kind == ERROR_INPUT) {
            *err = problem;
            return false;
        }
        generation.receipt = (struct receipt){0};
        generation.unreadable = problem.message;
    }
    PUSH(store->generations, generation);
    return true;
}

bool store_read(const char *prefix, struct store *store, struct error *err)
{
    *store = (struct store){.prefix = prefix};
    const char *dir = path_join(prefix, "gen");
    const char *link = NULL;
    strv names = {0};
    if (!read_current(store, err) || !changes_load(prefix, &store->changes, err) ||
        !fs_link_target(dir, &link, err))
        return false;
    if (link)
        return FAIL(err, ERROR_INPUT, "Give --prefix a folder of its own.",
                    "%s is a link, and clsetup changes nothing outside its store", dir);
    bool recorded = false;
    if (!fs_look(path_join(prefix, CHANGES_NAME), &recorded, err))
        return false;
    store->exists = store->current || recorded;
    if ((!store->exists && !fs_look(dir, &store->changes.shares_gen, err)) ||
        !fs_names(AT_FDCWD, dir, &names, err) || !read_marks(store, names, err))
        return false;
    FOR_EACH (name, names)
        if (number_after("", *name) && !read_generation(store, number_after("", *name), err))
            return false;
    if (store->changes.damage && !store->current && !store->generations.count &&
        !str_eq(fs_text(path_join(prefix, CHANGES_NAME)), ""))
        return FAIL(err, ERROR_INPUT,
                    "Give --prefix a folder of its own. If this is one, move that file away.",
                    "%s is not clsetup's, or is damaged", path_join(prefix, CHANGES_NAME));
    /* Its folder is gone: a fault to name, not an empty store. */
    return !store->current || store_find(store, store->current) ||
           read_generation(store, store->current, err);
}

bool store_is_registered(const char *prefix, const char *vendors)
{
    return str_eq(entry_store(vendors), path_real(prefix));
}

const struct generation *store_find(const struct store *store, long number)
{
    FOR_EACH (generation, store->generations)
        if (generation->number == number)
            return generation;
    return NULL;
}

const struct generation *store_previous(const struct store *store)
{
    const struct generation *current = store_find(store, store->current);
    const struct generation *older = NULL;
    FOR_EACH (generation, store->generations)
        if (generation->number < store->current)
            older = generation;
    if (!current)
        return NULL;
    return store_find(store, current->receipt.previous) ?: older;
}

generation_list store_surplus(const struct store *store)
{
    const struct generation *previous = store_previous(store);
    size_t kept = (store->current != 0) + (previous != NULL);
    generation_list surplus = {0};
    for (size_t i = store->generations.count; i-- > 0;) {
        const struct generation *generation = &store->generations.items[i];
        if (generation->number != store->current && generation != previous &&
            kept++ >= KEPT_GENERATIONS)
            PUSH(surplus, *generation);
    }
    return surplus;
}

bool store_is_untidy(const struct store *store)
{
    bool untidy = store->leftovers.count || store_surplus(store).count;
    FOR_EACH (generation, store->generations)
        untidy = untidy || generation->receipt.exposes;
    return untidy;
}
