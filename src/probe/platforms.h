/* The platforms and devices that a program would see. */
#pragma once

#include "probe/opencl.h"
#include "probe/probe.h"

/* Lists them in a child that has `env`. With `try_kernel`, each device also compiles and runs a
 * trivial kernel, and one that cannot has a `problem`. */
bool platforms_ask(strv env, bool try_kernel, const struct journal *journal,
                   platform_list *platforms, struct error *err);

/* The child's side. Argument: "list" or "try". */
probe_fn platforms_probe;
