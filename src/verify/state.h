/* The one judge of what state a generation is in. A survey is its evidence. */
#pragma once

#include "verify/survey.h"

/* docs/upkeep.md says what each means. */
enum verdict {
    VERDICT_VERIFIED,
    VERDICT_UNVERIFIED,
    VERDICT_FLAWED,
    VERDICT_BROKEN,
    VERDICT_UNKNOWN,
};
const char *verdict_word(enum verdict verdict);

struct state {
    enum verdict verdict;
    enum verdict by_checks; /* the same, if only what the checks have found counts */
    enum fault fault;       /* what keeps programs from using it now, found without running it */
    const char *problem;    /* that in words; NULL without a fault */
    struct failure failure; /* of an earlier run, if no later one has cleared it */
    bool awaits_driver;     /* it has never been checked, and there is no driver: as in an image */
    bool changed;           /* the machine has, since the last good run */
    bool proven;            /* it has passed all the checks that it needs, and no failure stands */
    bool needs_suite;       /* those checks include PoCL's suite */
};

/* Looks at nothing but the survey. */
struct state state_of(const struct survey *survey);
