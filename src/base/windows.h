/* The Windows drives under WSL, where files are very slow to reach. */
#pragma once

#include "base/str.h"

/* The folders that they are mounted on. `root` is where to look: "" for here. */
strv windows_drives(const char *root);
/* Whether `path` is on one here, or would be if it were made. */
bool windows_holds(const char *path);
