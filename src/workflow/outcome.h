/* What a user is told at the end. */
#pragma once

#include "apply/apply.h"
#include "context/context.h"
#include "verify/state.h"

/* Adds "ok", "device" and "checks" to a JSON answer. */
void outcome_checks(json_t *json, bool ok, const struct verification *verification);
/* Says what was installed in that time, which platforms programs see now, and what to try. */
void outcome_installed(const struct context *context, const struct run *run, enum verdict verdict,
                       double seconds);
