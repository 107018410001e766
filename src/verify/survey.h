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

/* Saves the outcome: that `verification` passed, or with `broken` why it did not. Without a
 * verification, that nothing of note has changed. Failing to save is only a warning. */
void survey_save(const struct survey *survey, const struct verification *verification,
                 const char *broken, const char *proofs, const struct journal *journal);

/* Whether all is as it was at a good verification. Calls only stat and uname. */
bool proof_holds(const struct proof *proof);
