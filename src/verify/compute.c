#include "verify/compute.h"

#include "base/assets.h"
#include "store/receipt.h"
#include "verify/product.h"
#include "verify/sgemm.h"

#include <math.h>

enum {
    POINTS = 256,
    TIMED_RUNS = 3,
};

static bool compute_maths(const struct device *device, struct check *check, struct error *err)
{
    const struct kernel_source source = {asset_text("src/verify/kernels/maths.cl"), "maths", NULL};
    float in[POINTS];
    float *out = floats_unset(POINTS);
    for (int i = 0; i < POINTS; i++)
        in[i] = 0.5F + (float)i / POINTS;
    struct kernel *kernel = NULL;
    struct buffer *result = NULL;
    if (!kernel_build(device, &source, &kernel, err) ||
        !kernel_add_floats(kernel, in, POINTS, NULL, err) ||
        !kernel_add_floats(kernel, out, POINTS, &result, err) ||
        !kernel_run(kernel, &(struct launch){.global = {POINTS, 1}}, err) ||
        !kernel_read(kernel, result, out, err))
        return false;
    for (int i = 0; i < POINTS; i++) {
        const double x = in[i];
        const double right = sin(x) + cos(x) * exp(x) + log(x) + pow(x, 1.5) + atan(x) + tanh(x);
        /* OpenCL allows these functions 16 units in the last place; written so that NaN fails. */
        if (!(fabs(out[i] - right) <= 1e-5 * fabs(right)))
            return FAIL(err, ERROR_FAILED, NULL, "wrong result: %g where %g is right", out[i],
                        right);
    }
    check->detail = str_fmt("7 functions%s are right at %d points",
                            str_eq(device->type, "gpu") ? " from libdevice" : "", POINTS);
    return true;
}

static bool compute_sgemm(const struct device *device, struct check *check, struct error *err)
{
    struct multiplier multiplier;
    if (!sgemm_build(device, sgemm_shape(device, SGEMM_LARGEST), &multiplier, err) ||
        !sgemm_prove(&multiplier, err))
        return false;
    struct sgemm_rate rate = {0};
    for (int n = SGEMM_SMALLEST; n; n = sgemm_next(&rate))
        if (!sgemm_time(&multiplier, n, TIMED_RUNS, &rate, err))
            return false;
    check->gflops = rate.gflops;
    check->detail = str_fmt("right on %d shapes; %s GFLOP/s at n = %d", SGEMM_PROOFS,
                            str_rate(rate.gflops), rate.n);
    return true;
}

bool compute_probe(strv args, json_t **answer, struct error *err)
{
    const struct device *device = NULL;
    struct check check = {0};
    if (!opencl_device(args, &device, err) ||
        !(strv_has(args, "sgemm") ? compute_sgemm : compute_maths)(device, &check, err))
        return false;
    *answer = record_encode(&check_record, &check);
    return true;
}
