/* What the files of the fake driver share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The driver's prototypes are in cuda.h, which is not on every machine that runs the tests. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define HIDDEN __attribute__((visibility("hidden")))

enum {
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    INVALID_CONTEXT = 201,
    INVALID_PTX = 218,
    FILE_NOT_FOUND = 301,
    INVALID_HANDLE = 400,
    NOT_FOUND = 500,
    NOT_READY = 600,
    ILLEGAL_ADDRESS = 700,
    LAUNCH_OUT_OF_RESOURCES = 701,
};

/* Whether "fake-gpus" has the driver refuse this PTX. */
HIDDEN bool is_refused(const char *ptx);

/* The error of the call that is beginning, if it is to fail. */
HIDDEN int failure(void);
/* The same, for a call that needs a context. */
HIDDEN int failure_in_context(void);
/* Every later call fails with that. */
HIDDEN void break_driver(int status);

/* A context is one of these, for each GPU. */
struct context {
    int gpu;
};
HIDDEN extern _Thread_local const struct context *current;

struct stream;
/* `work` gets a copy of `data`, once something waits for it. Its error breaks the driver. */
HIDDEN int defer(struct stream *stream, int (*work)(const void *), const void *data, size_t size);
/* The same, but it is over on return, as is a copy of ordinary memory. */
HIDDEN int do_in_turn(struct stream *stream, int (*work)(const void *), const void *data,
                      size_t size);
HIDDEN int finish_all_streams(void);

/* Where a kernel finds these bytes. NULL unless one allocation that it can reach holds them all. */
HIDDEN void *memory_at(uint64_t address, size_t size);
/* Without attribute 89, the CPU faults on the GPU's managed memory while it has work. */
HIDDEN void guard_managed_memory(bool busy);
HIDDEN bool shares_managed_memory(void);
HIDDEN int allocate_on_card(uint64_t *address, size_t size);
HIDDEN int release_on_card(uint64_t address);

struct array {
    /* CUDA_ARRAY3D_DESCRIPTOR. */
    struct shape {
        size_t size[3];
        unsigned format, channels, flags;
    } shape;
    uint64_t address;
};
HIDDEN size_t pixel_bytes(const struct array *array);
HIDDEN uint64_t byte_in(const struct array *array, size_t x, size_t y, size_t z);

/* A texture or a surface. These are false for what the fake cannot do. A store's x is in bytes. */
struct object;
HIDDEN bool fetch_pixel(const struct object *texture, const int64_t at[3], uint32_t channels[4]);
HIDDEN bool store_pixel(const struct object *surface, const int64_t at[3], const void *bytes,
                        size_t size);
HIDDEN bool convert_pixel(const struct object *surface, const int64_t at[3],
                          const uint32_t channels[4]);

enum {
    MOST_WORDS = 16,
    MOST_PARAMETERS = 32,
};

/* An instruction, a label or a directive of PTX, without its commas and brackets. */
struct statement {
    const char *words[MOST_WORDS];
    int count;
};

struct function {
    const char *name;
    bool is_kernel;
    struct {
        const char *name;
        size_t size;
    } parameters[MOST_PARAMETERS];
    int parameter_count;
    struct statement *body;
    size_t length;
    const struct module *module;
    struct function *next;
};

struct module {
    char *text; /* cut into the words of its functions */
    struct function *functions;
    const struct context *context;
};

/* NULL if the module does not define it. */
HIDDEN struct function *function_named(const struct module *module, const char *name);
