/* One function for each kind of step. */
#pragma once

#include "apply/apply.h"

typedef bool step_fn(struct run *run, const struct step *step, struct error *err);

step_fn step_packages, step_keep;
step_fn step_fetch;
step_fn step_unpack;
step_fn step_patch, step_configure, step_build, step_stage;
step_fn step_publish, step_coexist, step_register;

/* Removes what an unfinished preparation has left. */
bool work_reset(const struct plan *plan, struct error *err);
/* The staged install. */
const char *work_stage(const struct plan *plan);
