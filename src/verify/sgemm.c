#include "base/assets.h"
#include "verify/compute.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    FIRST_TIMED = 256,
    LAST_TIMED = 4096,
    TIMED_RUNS = 3,
    SAMPLES = 2000, /* elements of a timed product that are checked */
};

/* Windows resets a GPU whose kernel runs for 2 s. */
static const double LAUNCH_LIMIT_S = 0.5;

struct multiplier {
    struct kernel *kernel;
    size_t group, each;
};

static float *random_floats(size_t count, unsigned short seed[3])
{
    float *values = arena_alloc(count * sizeof(*values));
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(2 * erand48(seed) - 1);
    return values;
}

struct product product_make(int m, int n, int k)
{
    unsigned short seed[3] = {(unsigned short)m, (unsigned short)n, (unsigned short)k};
    struct product product = {.m = m, .n = n, .k = k};
    product.a = random_floats((size_t)m * k, seed);
    product.b = random_floats((size_t)k * n, seed);
    product.c = arena_alloc((size_t)m * n * sizeof(float));
    for (size_t i = 0; i < (size_t)m * n; i++)
        product.c[i] = NAN;
    return product;
}

bool product_check(const struct product *product, size_t stride, struct error *err)
{
    const size_t n = product->n;
    const size_t k = product->k;
    for (size_t at = 0; at < product->m * n; at += stride) {
        double right = 0;
        double size = 0;
        for (size_t i = 0; i < k; i++) {
            const double term = (double)product->a[at / n * k + i] * product->b[i * n + at % n];
            right += term;
            size += fabs(term);
        }
        /* Rounding errors grow with the root of the number of terms. Written so that NaN fails. */
        if (!(fabs(product->c[at] - right) <= 4 * sqrt((double)k) * FLT_EPSILON * size))
            return FAIL(err, ERROR_FAILED, NULL,
                        "wrong result in a %dx%dx%d product: C[%zu][%zu] is %g where %g is right",
                        product->m, product->n, product->k, at / n, at % n, product->c[at], right);
    }
    return true;
}

/* Fills C, and gives the time of the quickest of `runs` launches. */
static bool multiply(const struct multiplier *multiplier, const struct product *product, int runs,
                     double *seconds, struct error *err)
{
    struct kernel *kernel = multiplier->kernel;
    const size_t m = product->m;
    const size_t n = product->n;
    struct buffer *c = NULL;
    kernel_reset(kernel);
    if (!kernel_add_int(kernel, product->m, err) || !kernel_add_int(kernel, product->n, err) ||
        !kernel_add_int(kernel, product->k, err) ||
        !kernel_add_floats(kernel, product->a, m * product->k, NULL, err) ||
        !kernel_add_floats(kernel, product->b, n * product->k, NULL, err) ||
        !kernel_add_floats(kernel, product->c, m * n, &c, err))
        return false;
    const size_t group = multiplier->group;
    const size_t tile = group * multiplier->each;
    const size_t global[2] = {(n + tile - 1) / tile * group, (m + tile - 1) / tile * group};
    *seconds = INFINITY;
    for (int run = 0; run < runs; run++) {
        const double start = clock_seconds();
        if (!kernel_run(kernel, global, (size_t[]){group, group}, err))
            return false;
        *seconds = fmin(*seconds, clock_seconds() - start);
    }
    return kernel_read(kernel, c, product->c, err);
}

bool compute_sgemm(const struct device *device, struct check *check, struct error *err)
{
    const bool wide = str_eq(device->type, "gpu") && device->max_group_size >= 256;
    struct multiplier multiplier = {.group = wide ? 16 : 8, .each = wide ? 8 : 4};
    const struct kernel_source source = {
        .text = asset_text("src/verify/kernels/sgemm.cl"),
        .name = "sgemm",
        .options = str_fmt("-DGROUP=%zu -DEACH=%zu", multiplier.group, multiplier.each),
    };
    if (!kernel_build(device, &source, &multiplier.kernel, err))
        return false;

    /* The first two are multiples of every tile; the others of none. */
    static const int shapes[][3] = {
        {128, 128, 128}, {256, 384, 64}, {1, 1, 1}, {127, 129, 131}, {333, 70, 517}};
    double seconds = 0;
    for (size_t i = 0; i < COUNT(shapes); i++) {
        const struct product product = product_make(shapes[i][0], shapes[i][1], shapes[i][2]);
        if (!multiply(&multiplier, &product, 1, &seconds, err) || !product_check(&product, 1, err))
            return false;
    }

    int n = FIRST_TIMED;
    for (;; n *= 2) {
        const struct product product = product_make(n, n, n);
        /* An odd stride visits every column. */
        if (!multiply(&multiplier, &product, TIMED_RUNS, &seconds, err) ||
            !product_check(&product, (size_t)n * n / SAMPLES | 1, err))
            return false;
        if (n == LAST_TIMED || 8 * seconds > LAUNCH_LIMIT_S)
            break;
    }
    check->gflops = 2e-9 * n * n * n / seconds;
    check->detail = str_fmt("right on %zu shapes; %.*f GFLOP/s at n = %d", COUNT(shapes),
                            check->gflops < 100, check->gflops, n);
    return true;
}
