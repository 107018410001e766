/* The inputs of an overload: special values in all pairs, then seeded ones. */
#pragma once

#include "builtins/overload.h"

struct points {
    size_t calls;
    /* The lanes of each call in turn. A scalar is in all lanes, and a missing argument is 0. */
    const real *arguments[MOST_ARGUMENTS];
};

struct points points_make(const struct overload *overload);
