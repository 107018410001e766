/* Several overloads as one kernel with its buffers. Nothing here touches a device. */
#pragma once

#include "builtins/judge.h"

struct member {
    struct overload overload;
    struct points points;
    const struct answer *answers;             /* for the lanes of each call in turn */
    size_t arguments[MOST_ARGUMENTS], result; /* where they start in the two buffers */
};

struct batch {
    VEC(struct member) members;
    size_t calls; /* the most that a member has */
    size_t in_size, out_size;
    unsigned char *in;
    /* Each result starts as the complement of the right bits, so that none is right by chance. */
    unsigned char *out;
};

/* Takes those of `overloads` that the device lists. */
struct batch batch_make(overload_list overloads, const struct device *device);
/* After the run: a sentence on each member that is wrong. `printed` is the kernel's output. */
strv batch_judge(const struct batch *batch, const char *printed);
/* The line that a member prints, if `inside` is what its format gives. */
const char *batch_line(size_t number, const char *inside);
