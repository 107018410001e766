/* What the checks of the active generation come to, and the one command that repairs it. */
#pragma once

#include "cli/planning.h"

/* Why the survey alone calls it broken, or NULL. */
const char *verdict_problem(const struct context *context, const struct planning *planning);
/* The command for that problem, or with `verification` for the check that failed there. */
const char *verdict_repair(const struct context *context, const struct planning *planning,
                           const struct verification *verification);
/* Fails with "... is broken: WHY" and the repair, and puts both in the JSON answer. */
bool verdict_broken(const struct context *context, const struct planning *planning, const char *why,
                    const char *repair, struct error *err);
/* Remembers how steps that checked it have ended. If a check failed, `err` becomes the verdict. */
void verdict_record(const struct context *context, const struct planning *planning,
                    const struct verification *verification, bool ok, struct error *err);
/* Whether it was made with --no-verify and has not met a driver yet, as in an image. */
bool verdict_awaits_driver(const struct planning *planning);
