#include "doctor/position.h"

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
static bool is_own_gpu(const struct position *position)
{
    return platform_is_pocl(position->platform) && str_eq(position->device->type, "gpu") &&
           str_eq(position->device->vendor, "nvidia") &&
           strv_has(position->device->features, "images");
}

void position_add_vars(const struct position *position, var_list *vars)
{
    const struct device *device = position->device;
    vars_add(vars, "opencl.type", device->type);
    vars_add(vars, "opencl.vendor", device->vendor);
    vars_add(vars, "opencl.pocl", platform_is_pocl(position->platform) ? "yes" : "no");
    vars_add(vars, "opencl.clsetup_gpu", is_own_gpu(position) ? "yes" : "no");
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
    vars_add(vars, "opencl.platform_name", position->platform->name);
    vars_add(vars, "opencl.device_name", device->name);
    vars_add(vars, "opencl.platform_key", key_of(position->platform->name));
    vars_add(vars, "opencl.device_key", key_of(device->name));
    vars_add(vars, "opencl.platform", str_fmt("%zu", position->platform_index));
    vars_add(vars, "opencl.device", str_fmt("%zu", position->device_index));
    vars_add(vars, "opencl.gpu", str_fmt("%zu", position->gpu));
    vars_add(vars, "opencl.overall", str_fmt("%zu", position->overall));
    vars_add(vars, "opencl.overall_gpu", str_fmt("%zu", position->overall_gpu));
}
