/* Finding the device that a user means, among those that programs see. */
#pragma once

#include "probe/opencl.h"

struct device_choice {
    const char *title;   /* NULL if the loader lists no device */
    const char *absence; /* then, why not */
    const struct platform *platform;
    const struct device *device;
    strv numbers; /* for opencl_device(), in a child with the same environment */
    strv env;
};

/* `wanted` is "P:D", "P", gpu, cpu or part of a name; NULL asks for the first GPU, or else the
 * first device. `vendors` may be NULL. Fails if there are devices, and none is meant. */
bool device_choose(const char *wanted, const char *vendors, const char *scratch,
                   struct device_choice *choice, struct error *err);

/* "NVIDIA GeForce RTX 4070 (GPU; platform 0, device 1)" */
const char *device_title(platform_list platforms, const struct platform *platform,
                         const struct device *device);
