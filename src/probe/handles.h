/* OpenCL's objects behind kernel.h, for this folder. */
#pragma once

#include "probe/api.h"
#include "probe/kernel.h"

struct buffer {
    cl_mem memory;
    size_t size;
};

struct kernel {
    cl_context context;
    double build_start;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_uint arguments;
    VEC(struct buffer) buffers;
};
