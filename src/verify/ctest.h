/* Reading CTest's report. */
#pragma once

#include "base/str.h"

struct ctest_report {
    strv passed, skipped, failed; /* names */
    long announced;               /* how many tests it set out to run */
};

struct ctest_report ctest_read(strv lines);
/* A regular expression of CMake's for exactly this test. */
const char *ctest_only(const char *name);
