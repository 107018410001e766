/* A matrix product to compute, and its reference. */
#pragma once

#include "base/error.h"

struct product {
    int m, n, k;
    float *a, *b, *c;
};

/* Seeded numbers in A and B, and NaN in C, so that an element that nobody wrote is wrong. */
struct product product_make(int m, int n, int k);
/* Compares each `stride`th element of C with a sum in double precision. */
bool product_check(const struct product *product, size_t stride, struct error *err);

/* Between -1 and 1. The same seed gives the same numbers. */
float *floats_random(size_t count, unsigned long seed);
float *floats_unset(size_t count);
