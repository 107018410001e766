/* From a plan to its run: the question, root, and the executor's input. */
#pragma once

#include "apply/apply.h"
#include "workflow/planning.h"

/* Asks once, unless --yes has answered. */
bool execute_confirm(const struct options *options, const struct planning *planning,
                     struct error *err);
/* Starts the helper if a step, or the store that records it, needs root. */
bool execute_get_root(struct context *context, const struct planning *planning, struct error *err);
struct run execute_prepare(struct context *context, struct planning *planning);
/* For a plan that builds nothing: shows it if it `asks` or is a dry run, and else runs it. */
bool execute_plain(struct context *context, struct planning *planning, bool asks,
                   struct error *err);
