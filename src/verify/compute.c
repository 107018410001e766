#include "verify/compute.h"

#include "builtins/check.h"
#include "probe/runtime.h"
#include "store/receipt.h"
#include "verify/sgemm.h"

enum {
    TIMED_RUNS = 3,
};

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

static bool compute(strv args, struct check *check, struct error *err)
{
    const struct device *device = NULL;
    if (strv_has(args, "sgemm"))
        return opencl_device(args, &device, err) && compute_sgemm(device, check, err);
    if (!strv_has(args, "runtime"))
        return builtins_check(args, &check->detail, err);
    if (!opencl_device(args, &device, err))
        return false;
    struct device asked = *device;
    opencl_ask_abilities(&asked);
    check->detail = str_fmt("%sevents, maps, sub-buffers and fills work",
                            strv_has(asked.features, "images") ? "images, " : "");
    return runtime_try(&asked, err);
}

bool compute_probe(strv args, json_t **answer, struct error *err)
{
    if (strv_has(args, "part"))
        return builtins_part_probe(args, answer, err);
    struct check check = {0};
    if (!compute(args, &check, err))
        return false;
    *answer = record_encode(&check_record, &check);
    return true;
}
