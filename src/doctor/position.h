/* A device as the facts of an application's file. */
#pragma once

#include "probe/opencl.h"
#include "recipe/vars.h"

/* With each of the ways in which programs count it. */
struct position {
    const struct platform *platform;
    const struct device *device;
    size_t platform_index, device_index, gpu, overall, overall_gpu;
};

void position_add_vars(const struct position *position, var_list *vars);
/* "in-order, profiling" */
const char *queues_of(const struct device *device);
