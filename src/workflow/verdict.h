/* What the checks of the active generation come to, and the one command that repairs it. */
#pragma once

#include "apply/apply.h"
#include "workflow/planning.h"

/* Why the survey alone calls it broken, or NULL. */
const char *verdict_problem(const struct context *context, const struct planning *planning);
/* The command for that problem, or with `verification` for the check that failed there. */
const char *verdict_repair(const struct context *context, const struct planning *planning,
                           const struct verification *verification);
/* The install that makes this generation again, by today's recipes. */
strv verdict_install(const struct context *context, const struct generation *generation);
/* The lightest command that clears the failure, if it passes. */
const char *verdict_recheck(const struct context *context, struct failure failure);
/* Whether that fault says nothing about the generation itself. */
bool verdict_is_unknown(const struct planning *planning, const struct health *health);
/* "unknown" for such a fault, or else "broken". */
const char *verdict_fault_word(const struct planning *planning, const struct health *health);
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
/* "verified", "unverified", "flawed" or "broken". */
const char *verdict_word(const struct proof *proof);
/* Whether it was made with --no-verify and has not met a driver yet, as in an image. */
bool verdict_awaits_driver(const struct planning *planning);
