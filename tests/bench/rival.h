/* What the programs that time another library's SGEMM share. Each prints its GFLOP/s. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    N = 4096,
    RUNS = 20,
};

static float a[N][N], b[N][N], c[N][N];

static inline void fill(void)
{
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            a[i][j] = (float)(2 * drand48() - 1);
            b[i][j] = (float)(2 * drand48() - 1);
        }
    }
}

static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* As `clsetup bench` does it: the quickest call, by the host's clock. `multiply` must wait. */
static inline double quickest(bool (*multiply)(void))
{
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        const double start = now();
        if (!multiply())
            exit(1);
        best = fmin(best, now() - start);
    }
    return best;
}

/* The exit status. The tolerance is too tight for tensor cores' shorter numbers. */
static inline int report(double seconds)
{
    for (int i = 0; i < N; i += 7) {
        const int j = i * 31 % N;
        double sum = 0;
        for (int k = 0; k < N; k++)
            sum += (double)a[i][k] * b[k][j];
        if (!(fabs(sum - c[i][j]) < 1e-3)) {
            fprintf(stderr, "C[%d][%d] is %g where %g is right\n", i, j, c[i][j], sum);
            return 1;
        }
    }
    printf("%.0f\n", 2e-9 * N * N * N / seconds);
    return 0;
}
