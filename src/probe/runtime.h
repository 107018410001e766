/* The check of what programs use besides kernels. Only a probe child may call it. */
#pragma once

#include "probe/opencl.h"

/* Tries a fill, a user event, a callback, a sub-buffer, a map and, if the device has images, one.
 */
bool runtime_try(const struct device *device, struct error *err);
