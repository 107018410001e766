/* Ctrl-C and its kin as a flag, so that children are stopped and nothing is left half done. */
#pragma once

#include "base/error.h"

void interrupt_catch(void);
bool interrupt_pending(void);
/* Fails once a signal has come. */
bool interrupt_check(struct error *err);
