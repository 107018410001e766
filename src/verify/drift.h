/* What has changed on a machine that bears on an install. */
#pragma once

#include "detect/facts.h"

struct drift {
    const char *fact, *was, *now;
};
typedef VEC(struct drift) drift_list;
extern const struct record drift_record;

drift_list drift_find(const struct facts *was, const struct facts *now);
