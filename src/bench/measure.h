/* The measurements. Each runs in a probe child, and gives no figure for a wrong result. */
#pragma once

#include "probe/probe.h"

/* Arguments: the device's two numbers, and peak, sgemm, memory or launch. Answers with figures. */
probe_fn measure_probe;
