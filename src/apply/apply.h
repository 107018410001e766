/* The one executor of steps. */
#pragma once

#include "apply/helper.h"
#include "plan/plan.h"
#include "verify/verify.h"

struct run {
    const struct plan *plan;
    const struct plan_request *request;
    const struct facts *facts;
    const struct journal *journal;
    const struct helper *root;  /* for packages */
    const struct helper *store; /* the same, or this process where the store is the user's */
    bool full_suite;
    strv accepted;

    /* What the steps so far have made. */
    struct verification verification;
    strv accepted_used;
    strv libraries;
    long generation;
    bool active;
};

/* Takes the store's lock. Before any step that changes the store or installs packages. */
bool apply_open(const struct run *run, struct error *err);

/* Stops at the first step that fails, and removes a generation that did not become active. */
bool apply_steps(struct run *run, step_list steps, struct error *err);

/* Whether unpacking, patching and configuring are all done in a work folder. */
bool work_is_configured(const char *work);
/* Whether it has these targets built. */
bool work_has_built(const char *work, strv targets);
