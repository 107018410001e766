#include "store/changes.h"

#include "base/fs.h"
#include "store/store.h"

enum {
    CHANGES_FORMAT = 1,
};

#define TYPE struct entry_change
static const struct record entry_record =
    RECORD(TYPE, FIELD(TYPE, path), FIELD(TYPE, was_link), FIELD(TYPE, was_text));
#undef TYPE

#define TYPE struct changes
const struct record changes_record =
    RECORD(TYPE, FIELD(TYPE, format), OBJECTS(TYPE, entries, entry_record), FIELD(TYPE, folders),
           FIELD(TYPE, manager), FIELD(TYPE, requested), FIELD(TYPE, packages), FIELD(TYPE, kept),
           OBJECTS(TYPE, repairs, repair_record), FIELD(TYPE, shares_gen));

static const char *path_in(const char *prefix)
{
    return path_join(prefix, CHANGES_NAME);
}

bool changes_load(const char *prefix, struct changes *changes, struct error *err)
{
    *changes = (struct changes){0};
    bool there = false;
    if (!fs_look(path_in(prefix), &there, err))
        return false;
    if (!there) {
        changes->format = CHANGES_FORMAT;
        return true;
    }
    json_t *json = NULL;
    struct error problem = {0};
    if (!record_load(path_in(prefix), &json, &problem) && problem.kind != ERROR_INPUT) {
        *err = problem;
        return false;
    }
    const json_int_t format = json_integer_value(json_object_get(json, "format"));
    if (!record_check_format(path_in(prefix), format, CHANGES_FORMAT, err))
        return false;
    bool whole =
        format == CHANGES_FORMAT && record_decode(&changes_record, json, changes, &problem);
    FOR_EACH (entry, changes->entries)
        whole = whole && str_ends(entry->path, "/" ICD_NAME);
    FOR_EACH (repair, changes->repairs)
        whole = whole && repair_valid(repair);
    if (!whole)
        *changes = (struct changes){
            .format = CHANGES_FORMAT,
            .damage = str_fmt("%s is damaged, so what clsetup has changed outside the store is no "
                              "longer known. An uninstall still removes the .icd, but undoes no "
                              "repair of doctor --fix and no mark on a package.",
                              path_in(prefix)),
        };
    return true;
}

static bool save(const char *prefix, const struct changes *changes, struct error *err)
{
    return (!changes->damage || fs_copy(path_in(prefix), path_join(prefix, CHANGES_ASIDE), err)) &&
           record_save(path_in(prefix), record_encode(&changes_record, changes), err);
}

bool changes_add(const char *prefix, const struct changes *more, struct error *err)
{
    struct changes changes;
    if (!changes_load(prefix, &changes, err))
        return false;
    changes.manager = more->manager ?: changes.manager;
    changes.shares_gen |= more->shares_gen;
    changes.folders = strv_union(changes.folders, more->folders);
    changes.requested = strv_union(changes.requested, more->requested);
    changes.packages = strv_union(changes.packages, more->packages);
    changes.kept = strv_union(changes.kept, more->kept);
    FOR_EACH (repair, more->repairs)
        PUSH(changes.repairs, *repair);
    return save(prefix, &changes, err);
}

strv missing_folders(const char *dir)
{
    strv missing = {0};
    for (; fs_missing(dir); dir = path_dir(dir))
        PUSH(missing, dir);
    return missing;
}

const char *entry_target(const char *prefix)
{
    return path_join(prefix, "current/" GENERATION_ICD);
}

/* NULL for a link that is not clsetup's. */
static const char *store_behind(const char *link)
{
    const bool own = str_starts(link, "/") && str_ends(link, entry_target("/"));
    return own ? path_real(path_dir(path_dir(link))) : NULL;
}

const char *entry_store(const char *vendors)
{
    return store_behind(fs_readlink(path_join(vendors, ICD_NAME)));
}

/* It leads to this store, or to one that is gone: also this one, before it was moved. */
static bool is_spent(const char *prefix, const char *link)
{
    const char *store = store_behind(link);
    return store && (str_eq(store, path_real(prefix)) || fs_missing(link));
}

bool entry_remove(const char *prefix, const char *vendors, struct error *err)
{
    return !store_is_registered(prefix, vendors) ||
           (fs_remove(path_join(vendors, ICD_NAME), err) && fs_sync(vendors, err));
}

static struct entry_change *find_entry(const struct changes *changes, const char *vendors)
{
    FOR_EACH (entry, changes->entries)
        if (str_eq(path_real(path_dir(entry->path)), path_real(vendors)))
            return entry;
    return NULL;
}

bool changes_list(const struct changes *changes, const char *vendors)
{
    return find_entry(changes, vendors);
}

static bool read_entry(struct entry_change *entry, struct error *err)
{
    bool there = false;
    if (!fs_link_target(entry->path, &entry->was_link, err) || !fs_look(entry->path, &there, err))
        return false;
    if (entry->was_link || !there)
        return true;
    struct text text;
    if (!fs_read(entry->path, &text, err))
        return false;
    entry->was_text = text.bytes;
    return json_string_length(json_of_text(text.bytes)) == text.size ||
           FAIL(err, ERROR_FAILED, "Move it away, then run the command again.",
                "%s is in the way, and is no UTF-8 text that could be put back", entry->path);
}

bool changes_register(const char *prefix, const char *vendors, struct error *err)
{
    struct entry_change now = {.path = path_join(vendors, ICD_NAME)};
    struct changes changes;
    if (!changes_load(prefix, &changes, err) || !read_entry(&now, err))
        return false;
    if (is_spent(prefix, now.was_link))
        now.was_link = NULL;
    struct entry_change *recorded = find_entry(&changes, vendors);
    if (!recorded)
        PUSH(changes.entries, now);
    else if (now.was_link || now.was_text)
        *recorded = now;
    changes.folders = strv_union(changes.folders, missing_folders(vendors));
    return save(prefix, &changes, err) && fs_mkdirs(vendors, err) &&
           fs_link(now.path, entry_target(prefix), err);
}

static bool restore(const char *prefix, const struct entry_change *entry, struct error *err)
{
    const char *dir = path_dir(entry->path);
    const char *link = NULL;
    if (!fs_link_target(entry->path, &link, err) || !fs_remove(path_draft(entry->path), err))
        return false;
    if (fs_missing(dir) || fs_in_the_way(dir) ||
        (!fs_missing(entry->path) && !is_spent(prefix, link)))
        return true;
    if (entry->was_text)
        return fs_write(entry->path, entry->was_text, err);
    if (entry->was_link && !is_spent(prefix, entry->was_link))
        return fs_link(entry->path, entry->was_link, err);
    return fs_remove(entry->path, err) && fs_sync(dir, err);
}

bool changes_unregister(const char *prefix, struct error *err)
{
    struct changes changes;
    if (!changes_load(prefix, &changes, err))
        return false;
    FOR_EACH (entry, changes.entries)
        if (!restore(prefix, entry, err))
            return false;
    return true;
}
