/* Building a user's source in a child. */
#pragma once

#include "probe/kernel.h"
#include "probe/probe.h"

struct compile_call {
    const char *file;
    const char *options;
    strv device; /* its two numbers, as the loader counts them */
    strv env;
};

struct compile_answer {
    struct compilation compilation;
    const char *failure; /* why the compiler gave no answer: a crash, a hang, an earlier call */
    strv output;
};

struct compile_answer compile_ask(const struct compile_call *call);

/* The child's side. Arguments: the platform, the device, the file and the options. */
probe_fn compile_probe;
