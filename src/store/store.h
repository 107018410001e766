/* The generations under a prefix. Renaming PREFIX/current is the only commit. */
#pragma once

#include "store/changes.h"
#include "store/tree.h"

#define SYSTEM_PREFIX "/opt/clsetup"

/* Names in PREFIX/gen that tell a later run what an earlier one was doing when it was cut off. */
#define MARK_NEW ".new"           /* a generation that is being copied in */
#define MARK_OLD ".old"           /* one that is being removed */
#define MARK_PENDING ".pending"   /* a link to one that is published, and has never been active */
#define MARK_ROLLBACK ".rollback" /* a link to where a rollback is on its way to */

enum {
    KEPT_GENERATIONS = 3,
};

struct generation {
    long number;
    const char *dir;
    struct receipt receipt;
    const char *unreadable; /* why the receipt is empty, or NULL */
};
typedef VEC(struct generation) generation_list;

struct store {
    const char *prefix;
    bool exists;
    long current;                /* 0 when none is active */
    generation_list generations; /* oldest first, without a pending one */
    struct changes changes;
    long highest;     /* of all the numbers in use */
    long pending;     /* 0 when there is none, or it is the active one */
    strv leftovers;   /* the paths of marks and drafts */
    bool rolled_back; /* a rollback was cut off after its commit */
};

const char *store_generation_dir(const char *prefix, long generation);
/* The path of one of the marks above. */
const char *store_mark(const struct store *store, const char *mark);

enum standing {
    STANDING_NONE,
    STANDING_RECORD, /* there is only a record of changes */
    STANDING_ACTIVE,
};
/* By stat alone. `prefix` may be NULL. */
enum standing store_standing(const char *prefix);

/* Changes nothing. Fails on a newer format, and on a prefix where `current` or the record is
 * someone else's. */
bool store_read(const char *prefix, struct store *store, struct error *err);
bool store_is_registered(const char *prefix, const char *vendors);
/* NULL if there is none. */
const struct generation *store_find(const struct store *store, long number);
/* The one that a rollback returns to, or NULL. */
const struct generation *store_previous(const struct store *store);
/* All but the active one, the one before it, and the newest of the rest. */
generation_list store_surplus(const struct store *store);
/* Whether store_prune() has anything to do. */
bool store_is_untidy(const struct store *store);

/* Makes the store and takes its lock, which the functions below need. Fails unless the active
 * generation is still `current`. */
bool store_open(const char *prefix, long current, struct error *err);
/* Copies a stage, built or imported, to a pending generation. Fills in the number and the files of
 * its receipt. */
bool store_publish(const char *prefix, struct stage stage, struct receipt *receipt,
                   struct error *err);
/* Links the .icd into `vendors`, and makes the generation the active one. */
bool store_activate(const char *prefix, const char *vendors, long generation, struct error *err);
/* The same, marked so that it is not done twice if it is cut off. */
bool store_roll_back(const char *prefix, const char *vendors, long generation, struct error *err);

/* Removes a pending generation, the leftovers, and any secret in a receipt. */
bool store_settle(const char *prefix, struct error *err);
/* Settles, and removes the surplus generations. */
bool store_prune(const char *prefix, struct error *err);
/* Removes all that clsetup made in the prefix, and the folders that it made, if they are empty. */
bool store_remove(const char *prefix, struct error *err);
