/* All the evidence on a generation: its health, its entry, and what has changed since its last good
 * run. verify/state.h judges it. */
#pragma once

#include "store/proof.h"
#include "verify/health.h"
#include "verify/verify.h"

/* The .icd in the vendors folder. */
enum entry_state {
    ENTRY_NOT_DUE, /* the generation is not the active one */
    ENTRY_LOST,
    ENTRY_UNLISTED, /* it is there, in a folder that this user may not list */
    ENTRY_FOUND,
};

struct survey {
    struct health health;
    enum entry_state entry;
    bool driver_missing;
    bool gpus_hidden;            /* by a variable; for the caller to fill in, who can ask doctor */
    bool suite_passed_elsewhere; /* it is imported, and passed PoCL's suite where it came from */
    struct proof last;
    drift_list changes;   /* since then, with any damage */
    bool company_changed; /* another ICD, or a library that one may share, is among them */
    struct proof now;     /* what to save; its results are still those of `last` */
};

struct survey survey_make(const struct store *store, const struct generation *generation,
                          const char *vendors, const struct facts *facts, const char *proofs);
bool survey_is_registered(const struct survey *survey);

/* What a run of checks came to. */
struct tally {
    enum weight passed; /* all checks up to this one did */
    struct failure broken, flaw;
};

/* Makes `last` what is known after that run. While a failure stands, the last good run stays. */
void survey_update(struct survey *survey, const struct verification *verification,
                   struct tally tally);

/* Whether all is as it was at a good verification, with nothing new to tell. Calls only stat and
 * uname. */
bool proof_holds(const struct proof *proof);
