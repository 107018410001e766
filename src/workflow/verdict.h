/* Acting on the state of the active generation: the error, the one command that repairs it, and
 * remembering what its checks have found. */
#pragma once

#include "apply/apply.h"
#include "workflow/planning.h"

/* The command for the state's problem, or with `verification` for the check that failed there. */
const char *verdict_repair(const struct context *context, const struct planning *planning,
                           const struct verification *verification);
/* The install that makes this generation again, by today's recipes. */
strv verdict_install(const struct context *context, const struct generation *generation);
/* The lightest command that clears the failure, if it passes. */
const char *verdict_recheck(const struct context *context, struct failure failure);
/* Fails with "... is broken: WHY" and the repair, and puts both in the JSON answer. */
bool verdict_broken(const struct context *context, const struct planning *planning, const char *why,
                    const char *repair, struct error *err);
/* Fails in the same way while the failure of an earlier run stands. */
bool verdict_clear(const struct context *context, const struct planning *planning,
                   struct error *err);
/* Remembers how steps that checked it have ended. If a check failed, `err` becomes the verdict. */
void verdict_record(const struct context *context, struct planning *planning, const struct run *run,
                    bool ok, struct error *err);
/* Writes the survey's last proof to the user's file. Failing to is only a warning. */
void verdict_save(const struct context *context, const struct planning *planning);
/* Whether the generation lacks a fix that the check at login has not named. */
bool verdict_has_news(const struct planning *planning);
