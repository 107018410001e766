#include "probe/platforms.h"

struct answer {
    platform_list platforms;
};

static const struct record answer_record =
    RECORD(struct answer, OBJECTS(struct answer, platforms, platform_record));

static bool try_device(const struct device *device, struct error *err)
{
    static const struct kernel_source source = {
        .text = "kernel void twice(global float *x) { x[get_global_id(0)] *= 2.0f; }",
        .name = "twice",
    };
    float data[] = {1, 2, 3, 4};
    struct kernel *kernel = NULL;
    struct buffer *buffer = NULL;
    if (!kernel_build(device, &source, &kernel, err) ||
        !kernel_add_floats(kernel, data, COUNT(data), &buffer, err) ||
        !kernel_run(kernel, (size_t[]){COUNT(data), 1}, NULL, err) ||
        !kernel_read(kernel, buffer, data, err))
        return false;
    for (size_t i = 0; i < COUNT(data); i++)
        if (data[i] != (float)(2 * (i + 1)))
            return FAIL(err, ERROR_FAILED, NULL, "a trivial kernel gave a wrong result");
    return true;
}

bool platforms_probe(strv args, json_t **answer, struct error *err)
{
    struct answer found = {0};
    if (!opencl_platforms(&found.platforms, err))
        return false;
    FOR_EACH (platform, found.platforms)
        FOR_EACH (device, platform->devices)
            if (strv_has(args, "try") && !try_device(device, err))
                device->problem = err->message;
    *answer = record_encode(&answer_record, &found);
    return true;
}

bool platforms_ask(struct probe_call call, bool try_kernel, platform_list *platforms,
                   struct error *err)
{
    call.args = STRV("platforms", try_kernel ? "try" : "list");
    call.timeout_s = try_kernel ? 120 : 60;
    struct answer answer = {0};
    const bool ok = probe_ask(&call, &answer_record, &answer, err);
    *platforms = answer.platforms;
    return ok;
}
