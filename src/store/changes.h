/* PREFIX/changes.json: what was changed outside the store, written before each change. */
#pragma once

#include "base/record.h"

/* A vendors entry, with what it held before clsetup first touched it. */
struct entry_change {
    const char *path;
    const char *was_link, *was_text; /* both NULL: it did not exist */
};

struct changes {
    long format;
    VEC(struct entry_change) entries;
    strv folders;   /* made */
    strv requested; /* packages, before they are installed */
    strv packages;  /* those that the manager then added */
    strv kept;      /* marked against autoremove */
};

/* A store without the file has no changes. */
bool changes_load(const char *prefix, struct changes *changes, struct error *err);
bool changes_add_packages(const char *prefix, strv requested, strv added, strv kept,
                          struct error *err);
/* Records, then makes `path` a link to `target`. */
bool changes_link(const char *prefix, const char *path, const char *target, struct error *err);
