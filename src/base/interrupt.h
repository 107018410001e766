/* Ctrl-C and its kin as a flag, so that children are stopped and nothing is left half done. */
#pragma once

#include "base/error.h"

void interrupt_catch(void);
bool interrupt_pending(void);
/* Fails once a signal has come. */
bool interrupt_check(struct error *err);
/* Waits, and fails as soon as a signal comes. */
bool interrupt_sleep(double seconds, struct error *err);

/* Seconds on a clock that only moves forward. */
double clock_seconds(void);
