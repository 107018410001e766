/* The one executor of steps. */
#pragma once

#include "apply/helper.h"
#include "plan/plan.h"
#include "verify/verify.h"

struct run {
    struct plan *plan;
    const struct plan_request *request;
    const struct facts *facts;
    const struct journal *journal;
    const struct helper *root;  /* for packages */
    const struct helper *store; /* the same, or this process where the store is the user's */
    bool full_suite;
    strv accepted;

    /* What the steps so far have made. */
    bool locked; /* the store is */
    struct stage stage;
    struct receipt receipt; /* begun by the step that fills the stage */
    struct verification verification;
    const char *known_fault; /* one that a check has met, and that a missing fix explains */
    long generation;
};

/* Takes the locks that the steps need. Stops at the first that fails, and removes a generation
 * that did not become active. */
bool apply_steps(struct run *run, step_list steps, struct error *err);

/* The keys of the work folders where unpacking, patching and configuring are all done. */
strv works_configured(const char *works);
/* The other stores that this user has built for or verified, as far as they are still there. */
strv stores_besides(const struct places *places);
