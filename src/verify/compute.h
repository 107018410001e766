/* The checks that compute on one device. They run in a probe child. */
#pragma once

#include "probe/probe.h"

/* Arguments: the device's two numbers, and "sgemm", "runtime", "maths" or "maths all". Answers with
 * a check. */
probe_fn compute_probe;
