/* Keeping two runs apart. */
#pragma once

#include "base/error.h"

#define LOCK_NAME "lock"

/* Takes `dir`'s lock until the process ends, or fails within seconds, naming its holder. */
bool lock_take(const char *dir, struct error *err);
/* Locks name this process from now on: the one that the root helper works for. */
void lock_on_behalf(long pid);
/* Whether clsetup made that file. One of that name that was there before serves as a lock too, and
 * is neither written nor removed. */
bool lock_is_own(const char *dir);

/* Waits so long for its turn at a folder of the user's own, and then goes on in any case. The turn
 * ends when the returned file, which may be -1, is closed. */
int lock_turn(const char *dir, double seconds);
