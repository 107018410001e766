/* Quick ways to tell that the kernel, some files and clsetup's recipes are as they were. */
#pragma once

#include "base/str.h"

#define LINKER_CACHE "/etc/ld.so.cache"
#define WSL_DEVICE "/dev/dxg"
#define NATIVE_DEVICE "/dev/nvidiactl"

/* From uname and stat alone. Any touch of a file changes it. */
const char *stamp_exact(strv paths);
/* Stays the same when WSL starts again, which makes its device, its driver's files and the linker's
 * cache anew. Paths below `store` count as in stamp_exact(). */
const char *stamp_lasting(strv paths, const char *store);
/* Changes with the built-in recipes, and so with any upgrade of clsetup that brings a fix. */
const char *stamp_recipes(void);
