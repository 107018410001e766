/* A row of the table on one type, width, rounding mode and address space. */
#pragma once

#include "builtins/table.h"
#include "probe/opencl.h"

enum {
    MOST_ARGUMENTS = 3,
};

struct overload {
    const struct builtin *row;
    const struct type *type;
    const struct type *other; /* the signature's O */
    int width;
    enum rounding rounding;
    unsigned space; /* IN_GLOBAL, IN_LOCAL or IN_PRIVATE */
};
typedef VEC(struct overload) overload_list;

/* A result or an argument. */
struct operand {
    const struct type *type;
    int width;
};

/* The whole table, or what every install runs. It is the same for every device. */
overload_list overloads_list(bool all);
/* Whether the device, after opencl_ask_abilities(), lists all that it needs. */
bool overload_is_listed(const struct overload *overload, const struct device *device);

int overload_arguments(const struct overload *overload);
struct operand overload_argument(const struct overload *overload, int number);
struct operand overload_result(const struct overload *overload);
/* Its limit in units in the last place. */
float overload_ulps(const struct overload *overload);
/* Replaces each $ of a row's name or code. */
const char *overload_expand(const struct overload *overload, const char *text);
/* "frexp(float4)'s exponent in local memory" */
const char *overload_title(const struct overload *overload);

/* The type as a kernel declares it. */
const char *operand_declared(struct operand operand);
/* Its size in memory, where a vector of three is as large as one of four. */
size_t operand_size(struct operand operand);
