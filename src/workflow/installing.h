/* Carrying out the plan of an install that the user has agreed to. */
#pragma once

#include "apply/apply.h"
#include "workflow/planning.h"

/* Installs the packages, plans again, runs the rest, and remembers what the checks have found. */
bool installing_run(struct context *context, struct planning *planning, struct run *run,
                    enum verdict *verdict, struct error *err);
