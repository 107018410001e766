/* OpenCL through the machine's loader. Only a probe child may call these. */
#pragma once

#include "base/record.h"

struct device {
    const char *name;
    const char *type; /* "gpu", "cpu" or "other" */
    long max_group_size;
    const char *problem; /* why a trivial kernel failed on it, where one was tried */
    void *id;
};
extern const struct record device_record;

struct platform {
    const char *name;
    const char *version;
    VEC(struct device) devices;
};
typedef VEC(struct platform) platform_list;
extern const struct record platform_record;

/* Opens the loader, and lists what it finds in its order. No platform is no error. */
bool opencl_platforms(platform_list *platforms, struct error *err);

/* One built kernel with its own context and queue. Its arguments are set in order. */
struct kernel;
struct buffer;

struct kernel_source {
    const char *text;
    const char *name;
    const char *options;
};

bool kernel_build(const struct device *device, const struct kernel_source *source,
                  struct kernel **kernel, struct error *err);
/* Forgets the arguments and frees their buffers. */
void kernel_reset(struct kernel *kernel);
bool kernel_add_int(struct kernel *kernel, int value, struct error *err);
/* Copies `count` floats to a new buffer on the device. `buffer` may be NULL. */
bool kernel_add_floats(struct kernel *kernel, const float *data, size_t count,
                       struct buffer **buffer, struct error *err);
/* Runs over two dimensions and waits. `local` may be NULL. */
bool kernel_run(struct kernel *kernel, const size_t global[2], const size_t local[2],
                struct error *err);
bool kernel_read(struct kernel *kernel, const struct buffer *buffer, float *data,
                 struct error *err);
