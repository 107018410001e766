#include "doctor/seat.h"

#include "doctor/exam.h"

#include <ctype.h>

const char *queues_of(const struct device *device)
{
    strv queues = STRV("in-order");
    FOR_EACH (feature, device->features)
        if (strv_has(STRV("out-of-order", "profiling"), *feature))
            PUSH(queues, *feature);
    return strv_join(queues, ", ");
}

static const char *key_of(const char *name)
{
    char *key = str_lower(name);
    char *end = key;
    for (const char *at = key; *at; at++)
        if (isalnum((unsigned char)*at))
            *end++ = *at;
    *end = '\0';
    return key;
}

/* No other PoCL has images on an NVIDIA GPU. */
static bool is_own_gpu(const struct seat *seat)
{
    return platform_is_pocl(seat->platform) && str_eq(seat->device->type, "gpu") &&
           str_eq(seat->device->vendor, "nvidia") && strv_has(seat->device->features, "images");
}

void seat_add_vars(const struct seat *seat, var_list *vars)
{
    const struct device *device = seat->device;
    vars_add(vars, "opencl.type", device->type);
    vars_add(vars, "opencl.vendor", device->vendor);
    vars_add(vars, "opencl.pocl", platform_is_pocl(seat->platform) ? "yes" : "no");
    vars_add(vars, "opencl.clsetup_gpu", is_own_gpu(seat) ? "yes" : "no");
    vars_add(vars, "opencl.version", device->version);
    FOR_EACH (version, device->c_versions)
        vars_add(vars, "opencl.c_version", *version);
    /* A test of an absent fact is false, "!=" too. */
    vars_add(vars, "opencl.c_version", device->c_versions.count ? NULL : "1.0");
    FOR_EACH (feature, device->features)
        vars_add(vars, "opencl.feature", *feature);
    vars_add(vars, "opencl.feature", device->features.count ? NULL : "none");
    vars_add(vars, "opencl.queues", queues_of(device));
    vars_add(vars, "opencl.c_versions", strv_join(device->c_versions, ", "));
    vars_add(vars, "opencl.platform_name", seat->platform->name);
    vars_add(vars, "opencl.device_name", device->name);
    vars_add(vars, "opencl.platform_key", key_of(seat->platform->name));
    vars_add(vars, "opencl.device_key", key_of(device->name));
    vars_add(vars, "opencl.platform", str_fmt("%zu", seat->platform_index));
    vars_add(vars, "opencl.device", str_fmt("%zu", seat->device_index));
    vars_add(vars, "opencl.gpu", str_fmt("%zu", seat->gpu));
    vars_add(vars, "opencl.overall", str_fmt("%zu", seat->overall));
    vars_add(vars, "opencl.overall_gpu", str_fmt("%zu", seat->overall_gpu));
}
