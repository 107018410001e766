/* What one user's verifications have found of each generation. */
#pragma once

#include "store/store.h"

/* How much a run checks. Each includes the lighter ones. */
enum weight {
    WEIGHT_NONE,
    WEIGHT_QUICK,
    WEIGHT_SUITE,
    WEIGHT_ALL,
};

struct failure {
    const char *why; /* NULL: there is none */
    long weight;     /* of the lightest run that repeats the failed check */
};
/* What stands after a run that has passed all checks up to `passed`, and has `found` this. */
struct failure failure_after(struct failure standing, enum weight passed, struct failure found);

/* One that a generation lacks. */
struct fix {
    const char *name, *wrong;
};
typedef VEC(struct fix) fix_list;
extern const struct record fix_record;
bool fixes_have(fix_list fixes, const char *name);

struct proof {
    const char *prefix, *vendors;
    long generation;
    const char *created; /* the generation's time, as its number may be used again */
    const char *time;    /* of the last good run, of any weight; NULL: there was none */
    bool suite_passed;   /* at some time; or where it came from, and the other checks here */
    struct platform platform;
    check_list checks;
    check_list rates; /* the SGEMM's checks that a later one is measured against */
    dependency_list depends_on;
    struct failure broken; /* the heaviest that no run has cleared */
    struct failure flaw;   /* the same, of those that a missing fix explains */
    fix_list told;         /* the missing fixes that the check at login has named */
    strv watched;          /* the paths whose change calls for a new look */
    /* What they and the kernel were like: see verify/stamp.h. */
    const char *stamp, *lasting_stamp;
    const char *recipes_stamp; /* of the recipes by which `told` is all there is to tell, or NULL */
};
typedef VEC(struct proof) proof_list;

/* Empty if the file is missing or damaged. */
proof_list proofs_load(const char *file);
/* The store's that was saved last, or NULL. */
const struct proof *proof_find(proof_list proofs, const char *prefix);
/* The generation's last: the one in the file, or else its receipt's. */
struct proof proof_of(const char *file, const char *prefix, const struct generation *generation);
/* Replaces the proof of its generation, and drops those of generations that are gone. NULL removes
 * all of the store. */
bool proof_save(const char *file, const char *prefix, const struct proof *proof, struct error *err);
