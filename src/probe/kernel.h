/* Building and running kernels. Only a probe child may call these. */
#pragma once

#include "probe/opencl.h"

#define TRIVIAL_KERNEL "kernel void twice(global float *x) { x[get_global_id(0)] *= 2.0f; }"

/* One built kernel with its own context and queue. Its arguments are set in order. */
struct kernel;
struct buffer;

struct kernel_source {
    const char *text;
    const char *name;
    const char *options;
};

struct compilation {
    long status;
    const char *log;
};

/* Builds all the kernels of a source. A compiler that refuses it is no failure here. */
bool program_build(const struct device *device, const struct kernel_source *source,
                   struct compilation *compilation, struct error *err);
/* Builds and runs the trivial kernel, and checks its result. */
bool kernel_try(const struct device *device, struct error *err);

bool kernel_build(const struct device *device, const struct kernel_source *source,
                  struct kernel **kernel, struct error *err);
/* By clock_seconds(), after its context was made, which can take far longer than a build. */
double kernel_build_start(const struct kernel *kernel);
/* Forgets the arguments and frees their buffers. */
void kernel_reset(struct kernel *kernel);
bool kernel_add_int(struct kernel *kernel, int value, struct error *err);
/* These copy to a new buffer on the device. `buffer` may be NULL. */
bool kernel_add_bytes(struct kernel *kernel, const void *data, size_t size, struct buffer **buffer,
                      struct error *err);
bool kernel_add_floats(struct kernel *kernel, const float *data, size_t count,
                       struct buffer **buffer, struct error *err);

struct launch {
    size_t global[2];
    size_t local[2]; /* zeros leave it to the driver */
    int repeats;     /* more launches after the first, with no wait between */
};

/* Launches, and waits. */
bool kernel_run(struct kernel *kernel, const struct launch *launch, struct error *err);
/* The same, and takes what is on standard output by the time the kernel is complete. */
bool kernel_run_printing(struct kernel *kernel, const struct launch *launch, const char **printed,
                         struct error *err);
/* The quickest of `runs` such runs, by the host's clock. A slow kernel gets only three. */
bool kernel_time(struct kernel *kernel, const struct launch *launch, int runs, double *seconds,
                 struct error *err);
bool kernel_write(struct kernel *kernel, const struct buffer *buffer, const float *data,
                  struct error *err);
bool kernel_read(struct kernel *kernel, const struct buffer *buffer, void *data, struct error *err);
/* All of it, for reading and writing. Both wait. */
bool kernel_map(struct kernel *kernel, const struct buffer *buffer, void **mapped,
                struct error *err);
bool kernel_unmap(struct kernel *kernel, const struct buffer *buffer, void *mapped,
                  struct error *err);
