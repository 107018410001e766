/* Conditions: `FACT OP VALUE`, joined by "and" and "or"; "and" binds tighter. */
#pragma once

#include "recipe/vars.h"

bool condition_check(const char *condition, struct error *err);

/* True if each of the checked conditions holds. A test of an absent fact is false. For a fact
 * with several values, != needs all of them to differ, and the others need one to pass. */
bool conditions_hold(strv conditions, var_list vars);
