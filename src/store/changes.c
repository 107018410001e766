#include "store/changes.h"

#include "base/fs.h"

enum {
    CHANGES_FORMAT = 1,
};

#define TYPE struct entry_change
static const struct record entry_record =
    RECORD(TYPE, FIELD(TYPE, path), FIELD(TYPE, was_link), FIELD(TYPE, was_text));
#undef TYPE

#define TYPE struct changes
static const struct record changes_record =
    RECORD(TYPE, FIELD(TYPE, format), OBJECTS(TYPE, entries, entry_record), FIELD(TYPE, folders),
           FIELD(TYPE, requested), FIELD(TYPE, packages), FIELD(TYPE, kept));

static const char *path_in(const char *prefix)
{
    return path_join(prefix, "changes.json");
}

bool changes_load(const char *prefix, struct changes *changes, struct error *err)
{
    *changes = (struct changes){0};
    if (!fs_exists(path_in(prefix))) {
        changes->format = CHANGES_FORMAT;
        return true;
    }
    json_t *json = NULL;
    return (record_load(path_in(prefix), &json, err) &&
            record_decode(&changes_record, json, changes, err) &&
            changes->format == CHANGES_FORMAT) ||
           FAIL(err, ERROR_INPUT, "Use the clsetup that wrote it, or give another --prefix.",
                "%s is damaged, or not of format %d", path_in(prefix), CHANGES_FORMAT);
}

static bool save(const char *prefix, const struct changes *changes, struct error *err)
{
    return record_save(path_in(prefix), record_encode(&changes_record, changes), err);
}

bool changes_add_packages(const char *prefix, strv requested, strv added, strv kept,
                          struct error *err)
{
    struct changes changes;
    if (!changes_load(prefix, &changes, err))
        return false;
    FOR_EACH (name, requested)
        strv_add_new(&changes.requested, *name);
    FOR_EACH (name, added)
        strv_add_new(&changes.packages, *name);
    FOR_EACH (name, kept)
        strv_add_new(&changes.kept, *name);
    return save(prefix, &changes, err);
}

bool changes_link(const char *prefix, const char *path, const char *target, struct error *err)
{
    struct changes changes;
    if (!changes_load(prefix, &changes, err))
        return false;
    bool recorded = false;
    FOR_EACH (entry, changes.entries)
        recorded = recorded || str_eq(entry->path, path);
    const char *link = fs_readlink(path);
    if (!recorded)
        PUSH(changes.entries, {path, link, link ? NULL : fs_text(path)});
    for (const char *dir = path_dir(path); !fs_exists(dir); dir = path_dir(dir))
        strv_add_new(&changes.folders, dir);
    return save(prefix, &changes, err) && fs_mkdirs(path_dir(path), err) &&
           fs_link(path, target, err);
}
