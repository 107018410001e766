/* Ctrl-C and its kin as a flag, so that children are stopped and nothing is left half done. */
#pragma once

#include "base/error.h"

void interrupt_catch(void);
/* From now on, anything to read on `fd` counts as a signal, and so does its end. */
void interrupt_watch(int fd);
bool interrupt_pending(void);
/* Fails once a signal has come. */
bool interrupt_check(struct error *err);
/* Waits, and fails as soon as a signal comes. */
bool interrupt_sleep(double seconds, struct error *err);

/* How often this process has gone on after it was stopped, as by Ctrl-Z. */
int interrupt_resumptions(void);

/* Seconds on a clock that only moves forward. */
double clock_seconds(void);
