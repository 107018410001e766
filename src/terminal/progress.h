/* The journal's events, on standard error. A terminal gets one line a step, which is redrawn. */
#pragma once

#include "context/context.h"

void progress_watch(struct journal *journal, const struct options *options);
/* Sets the steps' lines apart from a table that follows. */
void progress_end(void);
/* "0.4 s", "48 s", "3 min 05 s" */
const char *progress_duration(double seconds);
/* The end of a step's line: "334 of 340  1 min 34 s". `amount` may be NULL. */
const char *progress_tail(const char *amount, double seconds);
