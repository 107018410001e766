#include "verify/product.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

float *floats_random(size_t count, unsigned long seed)
{
    float *values = arena_alloc(count * sizeof(*values));
    /* Knuth's MMIX generator, in line: calls to libc's would take longer than a GPU's product. */
    uint64_t state = seed;
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        values[i] = (float)(state >> 40) * 0x1p-23F - 1;
    }
    return values;
}

float *floats_unset(size_t count)
{
    float *values = arena_alloc(count * sizeof(*values));
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    return values;
}

struct product product_make(int m, int n, int k)
{
    const unsigned long seed = (unsigned long)m << 40 | (unsigned long)n << 20 | (unsigned long)k;
    return (struct product){m,
                            n,
                            k,
                            floats_random((size_t)m * k, seed),
                            floats_random((size_t)k * n, ~seed),
                            floats_unset((size_t)m * n)};
}

/* `size` gets the sum of the terms' magnitudes. Under the sanitizers, this loop alone would take a
 * tenth of the tests' time. */
__attribute__((no_sanitize("address", "undefined"))) static double
dot(const float *row, const float *column, size_t pitch, size_t count, double *size)
{
    double sum = 0;
    double magnitudes = 0;
    for (size_t i = 0; i < count; i++) {
        const double term = (double)row[i] * column[i * pitch];
        sum += term;
        magnitudes += fabs(term);
    }
    *size = magnitudes;
    return sum;
}

bool product_check(const struct product *product, size_t stride, struct error *err)
{
    const size_t n = product->n;
    const size_t k = product->k;
    for (size_t at = 0; at < product->m * n; at += stride) {
        double size;
        const double right = dot(product->a + at / n * k, product->b + at % n, n, k, &size);
        /* Rounding errors grow with the root of the number of terms. Written so that NaN fails. */
        if (!(fabs(product->c[at] - right) <= 4 * sqrt((double)k) * FLT_EPSILON * size))
            return FAIL(err, ERROR_FAILED, NULL,
                        "wrong result in a %dx%dx%d product: C[%zu][%zu] is %g where %g is right",
                        product->m, product->n, product->k, at / n, at % n, product->c[at], right);
    }
    return true;
}
