/* The platforms and devices that a program would see. */
#pragma once

#include "probe/opencl.h"
#include "probe/probe.h"

/* Lists them in a child, which gets its arguments and time limit here. */
bool platforms_ask(struct probe_call call, platform_list *platforms, struct error *err);

/* The child's side. */
probe_fn platforms_probe;
