/* How a generation stands against its last good verification. */
#pragma once

#include "store/proof.h"
#include "verify/health.h"
#include "verify/verify.h"

struct survey {
    struct health health;
    bool registered;
    struct proof last;
    drift_list changes;   /* since then, with any damage */
    bool company_changed; /* another ICD, or a library that one may share, is among them */
    struct proof now;     /* what to save; its results are still those of `last` */
};

struct survey survey_make(const struct generation *generation, const char *prefix,
                          const char *vendors, const struct facts *facts, const char *proofs);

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
