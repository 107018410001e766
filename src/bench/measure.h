/* The measurements. Each runs in a probe child, and gives no figure for a wrong result. */
#pragma once

#include "bench/figures.h"
#include "probe/opencl.h"
#include "probe/probe.h"

/* Each has a child of its own, so that a crash costs only its figures. */
struct measurement {
    const char *name, *summary;
    bool (*run)(const struct device *device, struct figures *figures, struct error *err);
};
/* In the order of their figures, and followed by zeros. */
extern const struct measurement measurements[];

/* Arguments: the device's two numbers, and a measurement's name. Answers with figures. */
probe_fn measure_probe;
