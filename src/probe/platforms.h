/* The platforms and devices that a program would see. */
#pragma once

#include "probe/opencl.h"
#include "probe/probe.h"

/* Lists them in a child, which gets its arguments and time limit here. With `try_kernel`, each
 * device also compiles and runs a trivial kernel, and one that cannot has a `problem`. */
bool platforms_ask(struct probe_call call, bool try_kernel, platform_list *platforms,
                   struct error *err);

/* The child's side. Argument: "list" or "try". */
probe_fn platforms_probe;
