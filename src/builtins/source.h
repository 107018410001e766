/* The OpenCL C of a batch. */
#pragma once

#include "builtins/batch.h"

enum {
    ROOM_BYTES = 384, /* a work-item's scratch memory: three of the largest vectors */
};

/* The kernel "maths", for groups of up to `group` work-items. Each makes one call of each member.
 * Its arguments are the batch's two buffers, and one with a room for each call. */
const char *source_write(const struct batch *batch, size_t group);
