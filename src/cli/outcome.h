/* What a user is told at the end. */
#pragma once

#include "apply/apply.h"
#include "cli/cli.h"

/* Adds "ok", "device" and "checks" to a JSON answer. */
void outcome_checks(json_t *json, bool ok, const struct verification *verification);
/* One of clsetup's commands for this store, to paste. */
const char *outcome_command(const struct context *context, const char *command);
/* Says what was installed in that time, which platforms programs see now, and what to try. `state`
 * is a verdict_word(). */
void outcome_installed(const struct context *context, const struct run *run, const char *state,
                       double seconds);
