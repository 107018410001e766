#include "bench/measure.h"

#include "base/assets.h"
#include "base/interrupt.h"
#include "verify/product.h"
#include "verify/sgemm.h"

#include <math.h>
#include <sys/param.h>

enum {
    RUNS = 20,
    CHAINS = 8,           /* as in kernels/peak.cl */
    STEPS = 16,           /* of each chain in a round */
    MOST_ROUNDS = 32768,  /* with more, the sums would be rounded */
    COPY_BYTES = 1 << 27, /* more than any cache of a GPU */
    COPIES = 4,           /* in one run, so that the wait for its end counts less */
    TRANSFERS = 3,
    LAUNCHES = 200,
};

static const double PEAK_LAUNCH_S = 0.02;

static bool build(const struct device *device, const char *name, const char *options,
                  struct kernel **kernel, struct error *err)
{
    const char *text = asset_text(str_fmt("src/bench/kernels/%s.cl", name));
    return kernel_build(device, &(struct kernel_source){text, name, options}, kernel, err);
}

static bool is_right(const float *values, const float *right, size_t count, const char *what,
                     struct error *err)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] != right[i])
            return FAIL(err, ERROR_FAILED, NULL, "wrong result of %s: %g where %g is right", what,
                        values[i], right[i]);
    return true;
}

static bool time_peak(struct kernel *kernel, const struct launch *launch, size_t width, int rounds,
                      double *seconds, struct error *err)
{
    const size_t count = launch->global[0] * width;
    float *start = floats_unset(CHAINS * width);
    float *out = floats_unset(count);
    float *right = arena_alloc(count * sizeof(*right));
    for (size_t i = 0; i < CHAINS * width; i++)
        start[i] = (float)i;
    for (size_t i = 0; i < count; i++)
        for (size_t chain = 0; chain < CHAINS; chain++)
            right[i] += (float)(chain * width + i % width + i / width % 8 + (size_t)rounds * STEPS);
    struct buffer *result = NULL;
    kernel_reset(kernel);
    return kernel_add_int(kernel, rounds, err) && kernel_add_int(kernel, 1, err) &&
           kernel_add_floats(kernel, start, CHAINS * width, NULL, err) &&
           kernel_add_floats(kernel, out, count, &result, err) &&
           kernel_time(kernel, launch, RUNS, seconds, err) &&
           kernel_read(kernel, result, out, err) &&
           is_right(out, right, count, "the multiply-adds", err);
}

static bool measure_peak(const struct device *device, struct figures *figures, struct error *err)
{
    const bool cpu = str_eq(device->type, "cpu");
    size_t width = 16;
    while (width > 4 && width > device->float_width)
        width /= 2;
    /* In a larger group, a CPU's compiler may keep the chains in memory. */
    const struct launch launch = {.global = {device->compute_units * (cpu ? 64 : 2048), 1},
                                  .local = {cpu, cpu}};
    struct kernel *kernel = NULL;
    if (!build(device, "peak", str_fmt("-DVECTOR=float%zu", width), &kernel, err))
        return false;
    double seconds = 0;
    double best = 0;
    for (int rounds = 8; rounds <= MOST_ROUNDS && seconds < PEAK_LAUNCH_S; rounds *= 4) {
        if (!time_peak(kernel, &launch, width, rounds, &seconds, err))
            return false;
        best = fmax(best,
                    2e-9 * CHAINS * STEPS * rounds * (double)(width * launch.global[0]) / seconds);
    }
    PUSH(figures->results, figure_make("peak", "GFLOP/s", best));
    return true;
}

static bool measure_sgemm(const struct device *device, struct figures *figures, struct error *err)
{
    struct multiplier multiplier = {0};
    struct sgemm_rate rate = {0};
    for (int n = SGEMM_SMALLEST; n; n = sgemm_next(&rate)) {
        const struct shape *shape = sgemm_shape(device, n);
        if ((shape != multiplier.shape && !sgemm_build(device, shape, &multiplier, err)) ||
            !sgemm_time(&multiplier, n, RUNS, &rate, err))
            return false;
        PUSH(figures->results, figure_make(str_fmt("sgemm-%d", n), "GFLOP/s", rate.gflops));
    }
    return true;
}

/* The quickest transfer to the device if `up`, and else from it. */
static bool time_transfer(struct kernel *kernel, const struct buffer *buffer, float *data, bool up,
                          double *seconds, struct error *err)
{
    *seconds = INFINITY;
    for (int run = 0; run < TRANSFERS; run++) {
        const double start = clock_seconds();
        if (!(up ? kernel_write(kernel, buffer, data, err)
                 : kernel_read(kernel, buffer, data, err)))
            return false;
        *seconds = fmin(*seconds, clock_seconds() - start);
    }
    return true;
}

/* Each map adds 1 to the last number, and so does this to `right`. */
static bool time_map(struct kernel *kernel, const struct buffer *buffer, float *right, size_t count,
                     double *seconds, struct error *err)
{
    *seconds = INFINITY;
    for (int run = 0; run < TRANSFERS; run++) {
        const double start = clock_seconds();
        void *mapped = NULL;
        if (!kernel_map(kernel, buffer, &mapped, err))
            return false;
        ((float *)mapped)[count - 1]++;
        if (!kernel_unmap(kernel, buffer, mapped, err))
            return false;
        *seconds = fmin(*seconds, clock_seconds() - start);
        right[count - 1]++;
    }
    return true;
}

/* The numbers go up, are copied, mapped and come down, so one comparison checks all four. */
static bool measure_memory(const struct device *device, struct figures *figures, struct error *err)
{
    size_t bytes = COPY_BYTES;
    while (bytes > MAX(device->max_buffer_bytes, sizeof(float[4])))
        bytes /= 2;
    const size_t count = bytes / sizeof(float);
    float *sent = floats_random(count, 1);
    float *back = floats_unset(count);
    const struct launch launch = {.global = {count / 4, 1}, .repeats = COPIES - 1};
    struct kernel *kernel = NULL;
    struct buffer *from = NULL;
    struct buffer *to = NULL;
    double up = 0;
    double across = 0;
    double mapping = 0;
    double down = 0;
    if (!build(device, "copy", NULL, &kernel, err) ||
        !kernel_add_floats(kernel, back, count, &from, err) ||
        !kernel_add_floats(kernel, back, count, &to, err) ||
        !time_transfer(kernel, from, sent, true, &up, err) ||
        !kernel_time(kernel, &launch, RUNS, &across, err) ||
        !time_map(kernel, to, sent, count, &mapping, err) ||
        !time_transfer(kernel, to, back, false, &down, err) ||
        !is_right(back, sent, count, "a copy", err))
        return false;
    const double gigabytes = 1e-9 * (double)bytes;
    PUSH(figures->results, figure_make("memory", "GB/s", 2 * COPIES * gigabytes / across));
    PUSH(figures->results, figure_make("upload", "GB/s", gigabytes / up));
    PUSH(figures->results, figure_make("download", "GB/s", gigabytes / down));
    PUSH(figures->results, figure_make("map", "GB/s", 2 * gigabytes / mapping));
    return true;
}

/* A build counts up to the end of the first launch, as some drivers finish compiling only then. */
static bool measure_launch(const struct device *device, struct figures *figures, struct error *err)
{
    const struct launch launch = {.global = {1, 1}, .local = {1, 1}};
    /* No cache has seen these options. */
    const char *options = str_fmt("-DRUN=%ld", (long)time(NULL));
    struct kernel *kernel = NULL;
    struct buffer *buffer = NULL;
    float count = 0;
    if (!build(device, "count", options, &kernel, err) ||
        !kernel_add_floats(kernel, &count, 1, &buffer, err) || !kernel_run(kernel, &launch, err))
        return false;
    const double built = clock_seconds();
    for (int i = 0; i < LAUNCHES; i++)
        if (!kernel_run(kernel, &launch, err))
            return false;
    const double each = (clock_seconds() - built) / LAUNCHES;
    if (!kernel_read(kernel, buffer, &count, err) ||
        !is_right(&count, &(float){LAUNCHES + 1}, 1, "counting the launches", err))
        return false;
    PUSH(figures->results, figure_make("launch", "us", 1e6 * each));
    PUSH(figures->results, figure_make("build", "ms", 1e3 * (built - kernel_build_start(kernel))));
    return true;
}

const struct measurement measurements[] = {
    {"peak", "Measure the peak rate of multiply-adds", measure_peak},
    {"sgemm", "Multiply matrices", measure_sgemm},
    {"memory", "Copy memory: to the device, on it, and back", measure_memory},
    {"launch", "Build a small kernel, and launch it", measure_launch},
    {0},
};

bool measure_probe(strv args, json_t **answer, struct error *err)
{
    const struct device *device = NULL;
    struct figures figures = {0};
    if (!opencl_device(args, &device, err))
        return false;
    for (const struct measurement *part = measurements; part->name; part++)
        if (strv_has(args, part->name) && !part->run(device, &figures, err))
            return false;
    *answer = record_encode(&figures_record, &figures);
    return true;
}
