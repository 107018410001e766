/* One function for each family of parsers. A target aborts where a promise is broken. */
#pragma once

#include "base/str.h"

/* By its name in tests/fuzz/run. `scratch` is a folder of its own. */
void fuzz_target(const char *name, const char *text, const char *scratch);
