/* Measures one of the devices that programs see. Needs no install of clsetup's. */
#pragma once

#include "base/journal.h"
#include "bench/figures.h"

struct bench_request {
    const char *device, *vendors; /* as device_choose() takes them */
    const struct journal *journal;
};

/* A measurement that goes wrong is no failure here: it becomes a figure with a problem. */
bool bench_run(const struct bench_request *request, struct figures *figures, struct error *err);
