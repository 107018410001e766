/* One user's last good verification of each store. Losing it only costs another check. */
#pragma once

#include "store/store.h"

struct proof {
    const char *prefix, *vendors;
    long generation;
    const char *created; /* the generation's time, as its number may be used again */
    const char *time;    /* NULL: it was never verified */
    struct platform platform;
    check_list checks;
    check_list rates; /* the SGEMM's checks that a later one is measured against */
    dependency_list depends_on;
    const char *broken; /* why a later verification failed, or NULL */
    strv watched;       /* the paths whose change calls for a new look */
    /* What they and the kernel were like: see verify/stamp.h. */
    const char *stamp, *lasting_stamp;
};
typedef VEC(struct proof) proof_list;

/* Empty if the file is missing or damaged. */
proof_list proofs_load(const char *file);
/* NULL if there is none. */
const struct proof *proof_find(proof_list proofs, const char *prefix);
/* The generation's last: the one in the file, or else its receipt's. */
struct proof proof_of(const char *file, const char *prefix, const struct generation *generation);
/* Replaces the proof of a store; NULL removes it. */
bool proof_save(const char *file, const char *prefix, const struct proof *proof, struct error *err);
