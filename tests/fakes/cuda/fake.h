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
    INVALID_PTX = 218,
    FILE_NOT_FOUND = 301,
    NOT_FOUND = 500,
    ILLEGAL_ADDRESS = 700,
    LAUNCH_OUT_OF_RESOURCES = 701,
};

/* Whether "fake-gpus" has the driver refuse this PTX. */
HIDDEN bool is_refused(const char *ptx);

/* Where these bytes of the GPU's are kept. NULL unless one allocation holds them all. */
HIDDEN void *memory_at(uint64_t address, size_t size);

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
};

/* NULL if the module does not define it. */
HIDDEN struct function *function_named(const struct module *module, const char *name);
