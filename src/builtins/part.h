/* Running a stretch of the overloads on a device, as one program. */
#pragma once

#include "builtins/overload.h"

struct part_result {
    long overloads; /* those that the device lists */
    long points;
    strv wrong;
};
extern const struct record part_record;

/* Fails if the program does not build or run. Only a probe child may call it, as a compiler may end
 * the process. All of `overloads` must need the same options. */
bool part_run(const struct device *device, overload_list overloads, struct part_result *result,
              struct error *err);
