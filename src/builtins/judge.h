/* What a call must give, and whether a result is near enough. */
#pragma once

#include "builtins/points.h"

/* For one lane of one call. It is undefined where this device may flush a denormal. */
struct answer judge_expect(const struct overload *overload, const struct device *device,
                           const struct points *points, size_t call, int lane);
bool judge_accepts(const struct overload *overload, const struct answer *answer, real result);
/* "of 2.5 (0x1.4p+1) gives 3 (0x1.8p+1) where 2 (0x1p+1) is right, exactly" */
const char *judge_explain(const struct overload *overload, const struct points *points, size_t call,
                          int lane, const struct answer *answer, real result);
