/* PREFIX/changes.json: what was changed outside the store, written before each change. */
#pragma once

#include "store/repairs.h"

#define CHANGES_NAME "changes.json"
#define CHANGES_ASIDE CHANGES_NAME ".damaged"
#define ICD_NAME "clsetup-pocl.icd"

/* A vendors entry, with what it held before clsetup first touched it. */
struct entry_change {
    const char *path;
    const char *was_link, *was_text; /* both NULL: it did not exist */
};

struct changes {
    long format;
    VEC(struct entry_change) entries;
    repair_list repairs;
    strv folders;        /* made */
    const char *manager; /* of the packages; NULL in older files */
    strv requested;      /* packages, before they are installed */
    strv packages;       /* those that the manager then added */
    strv kept;           /* marked against autoremove */
    bool shares_gen;     /* PREFIX/gen was there before the store, so names in it may be taken */
    const char *damage;  /* not a member: why the file says nothing, or NULL */
};
extern const struct record changes_record;

/* A store without the file has no changes, and neither has one where it is damaged. */
bool changes_load(const char *prefix, struct changes *changes, struct error *err);
/* Adds the repairs, folders and packages of `more`. A damaged file is set aside. */
bool changes_add(const char *prefix, const struct changes *more, struct error *err);
/* `dir` and the folders above it, as far as they do not exist. */
strv missing_folders(const char *dir);

/* What a vendors entry of this store links to. */
const char *entry_target(const char *prefix);
/* The real path of the store that the entry in `vendors` links to, which may be gone; or NULL. */
const char *entry_store(const char *vendors);
/* Removes that entry, if it is this store's. For one that no record lists. */
bool entry_remove(const char *prefix, const char *vendors, struct error *err);
/* Whether the record has the entry in `vendors`. */
bool changes_list(const struct changes *changes, const char *vendors);
/* Records, then links the store's entry into `vendors`. */
bool changes_register(const char *prefix, const char *vendors, struct error *err);
/* Gives each entry back what it held, unless someone else has replaced it since. */
bool changes_unregister(const char *prefix, struct error *err);
