#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A group for a launch whose program names none. `most` is the largest number of items that it may
 * have, and `deepest` its largest z. */
void pocl_cuda_choose_group(const size_t global[3], size_t most, size_t deepest, bool for_images,
                            size_t local[3]);
