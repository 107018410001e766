/* The check of the kernel language: OpenCL C's built-in functions against references. */
#pragma once

#include "probe/probe.h"

/* For a probe child, with the arguments PLATFORM DEVICE maths [all [GLOB...]], where a glob chooses
 * overloads by their titles. It loads no OpenCL itself, but has children of its own run the table
 * in parts, and divides a part that does not build or run until the overload is found. Each wrong
 * overload is a line on standard error. */
bool builtins_check(strv args, const char **summary, struct error *err);

/* Those children. Arguments: PLATFORM DEVICE part FIRST COUNT [all [GLOB...]]. */
probe_fn builtins_part_probe;
