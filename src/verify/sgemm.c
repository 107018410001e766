#include "verify/sgemm.h"

#include "base/assets.h"
#include "verify/product.h"

enum {
    SAMPLES = 2000, /* elements of a timed product that are checked */
};

/* Windows resets a GPU whose kernel runs for 2 s. */
static const double LAUNCH_LIMIT_S = 0.5;

const struct shape sgemm_shapes[] = {
    /* For CPUs, whose sums must fit their vector registers: 128 x 128. */
    {4, 32, 1, 2, 16, 32, 128, 16},
    {8, 32, 1, 2, 8, 32, 256, 4},
    /* 256 x 128. OpenCL does not tell the number of registers; the group's size hints at it. */
    {16, 16, 4, 2, 4, 8, 1024, 1},
    /* 128 x 128 */
    {16, 16, 2, 2, 4, 8, 256, 1},
    /* 64 x 64 */
    {16, 16, 1, 1, 4, 16, 256, 1},
    /* 32 x 32 */
    {8, 8, 1, 1, 4, 8, 64, 1},
    {1, 1, 1, 1, 4, 4, 0, 0},
    {0},
};

static size_t rows_of(const struct shape *shape)
{
    return shape->down * shape->quads * 4;
}

static size_t columns_of(const struct shape *shape)
{
    return shape->across * shape->vectors * shape->width;
}

size_t sgemm_local_bytes(const struct shape *shape)
{
    return 2 * shape->depth * (rows_of(shape) + 4 + columns_of(shape)) * sizeof(float);
}

static bool fits(const struct shape *shape, const struct device *device)
{
    return device->max_group_size >= shape->least_group_size &&
           device->float_width >= shape->least_float_width &&
           device->local_bytes >= sgemm_local_bytes(shape);
}

const struct shape *sgemm_shape(const struct device *device, int n)
{
    const struct shape *chosen = NULL;
    const struct shape *shape = sgemm_shapes;
    for (; shape->least_group_size; shape++) {
        if (!fits(shape, device))
            continue;
        chosen = shape;
        const size_t tiles = (size_t)n * n / rows_of(shape) / columns_of(shape);
        if (4 * tiles >= 3 * device->compute_units || shape->least_float_width > 1)
            break;
    }
    return chosen ?: shape;
}

bool sgemm_build(const struct device *device, const struct shape *shape,
                 struct multiplier *multiplier, struct error *err)
{
    const struct kernel_source source = {
        .text = asset_text("src/verify/kernels/sgemm.cl"),
        .name = "sgemm",
        .options = str_fmt(
            "-DACROSS=%zu -DDOWN=%zu -DQUADS=%zu -DVECTORS=%zu -DWIDTH=%zu -DDEPTH=%zu",
            shape->across, shape->down, shape->quads, shape->vectors, shape->width, shape->depth),
    };
    multiplier->shape = shape;
    return kernel_build(device, &source, &multiplier->kernel, err);
}

/* Fills C. */
static bool multiply(const struct multiplier *multiplier, const struct product *product, int runs,
                     double *seconds, struct error *err)
{
    struct kernel *kernel = multiplier->kernel;
    const struct shape *shape = multiplier->shape;
    const size_t m = product->m;
    const size_t n = product->n;
    const size_t items = shape->across * shape->down;
    const struct launch launch = {
        .global = {((n - 1) / columns_of(shape) + 1) * items, (m - 1) / rows_of(shape) + 1},
        .local = {items, 1},
    };
    struct buffer *c = NULL;
    kernel_reset(kernel);
    return kernel_add_int(kernel, product->m, err) && kernel_add_int(kernel, product->n, err) &&
           kernel_add_int(kernel, product->k, err) &&
           kernel_add_floats(kernel, product->a, m * product->k, NULL, err) &&
           kernel_add_floats(kernel, product->b, n * product->k, NULL, err) &&
           kernel_add_floats(kernel, product->c, m * n, &c, err) &&
           kernel_time(kernel, &launch, runs, seconds, err) &&
           kernel_read(kernel, c, product->c, err);
}

bool sgemm_prove(const struct multiplier *multiplier, struct error *err)
{
    /* The first two are multiples of every tile. The last has parts of tiles, but whole vectors. */
    static const int sizes[SGEMM_PROOFS][3] = {{256, 128, 128}, {512, 384, 64}, {1, 1, 1},
                                               {127, 129, 131}, {333, 70, 517}, {259, 136, 44}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        const struct product product = product_make(sizes[i][0], sizes[i][1], sizes[i][2]);
        if (!multiply(multiplier, &product, 1, &(double){0}, err) ||
            !product_check(&product, 1, err))
            return false;
    }
    return true;
}

bool sgemm_time(const struct multiplier *multiplier, int n, int runs, struct sgemm_rate *rate,
                struct error *err)
{
    const struct product product = product_make(n, n, n);
    /* An odd stride visits every column. */
    if (!multiply(multiplier, &product, runs, &rate->seconds, err) ||
        !product_check(&product, (size_t)n * n / SAMPLES | 1, err))
        return false;
    rate->n = n;
    rate->gflops = 2e-9 * n * n * n / rate->seconds;
    return true;
}

int sgemm_next(const struct sgemm_rate *rate)
{
    return rate->n < SGEMM_LARGEST && 8 * rate->seconds <= LAUNCH_LIMIT_S ? 2 * rate->n : 0;
}
