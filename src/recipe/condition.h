/* Conditions: `FACT OP VALUE`, joined by "and" and "or"; "and" binds tighter. */
#pragma once

#include "recipe/vars.h"

bool condition_check(const char *condition, struct error *err);
/* The first fact of a checked condition that is always absent in such a section, or NULL. `file` is
 * the kind of the section that holds its format. */
const char *condition_absent_fact(const char *condition, const char *file, const char *section);

/* True if each of the checked conditions holds. A test of an absent fact is false. For a fact
 * with several values, != needs all of them to differ, and the others need one to pass. */
bool conditions_hold(strv conditions, var_list vars);
