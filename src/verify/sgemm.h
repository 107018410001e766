/* The SGEMM kernel: its shapes, its proof and its rate. Only a probe child may call these. */
#pragma once

#include "probe/kernel.h"

enum {
    SGEMM_SMALLEST = 256,
    SGEMM_LARGEST = 4096,
    SGEMM_PROOFS = 6,
};

/* The macros of kernels/sgemm.cl, and what a device must offer for them to be quick. */
struct shape {
    size_t across, down, quads, vectors, width, depth;
    size_t least_group_size, least_float_width;
};
/* The quickest first. The last, which fits any device, is followed by zeros. */
extern const struct shape sgemm_shapes[];

struct multiplier {
    const struct shape *shape;
    struct kernel *kernel;
};

struct sgemm_rate {
    int n;
    double seconds, gflops;
};

size_t sgemm_local_bytes(const struct shape *shape);
/* The first that fits the device, and keeps it busy with square matrices of this size. */
const struct shape *sgemm_shape(const struct device *device, int n);
bool sgemm_build(const struct device *device, const struct shape *shape,
                 struct multiplier *multiplier, struct error *err);
/* Checks every element of some small products, with and without whole tiles. */
bool sgemm_prove(const struct multiplier *multiplier, struct error *err);
/* Times a square product, and checks a sample of it. */
bool sgemm_time(const struct multiplier *multiplier, int n, int runs, struct sgemm_rate *rate,
                struct error *err);
/* The size to time after this one, or 0. */
int sgemm_next(const struct sgemm_rate *rate);
