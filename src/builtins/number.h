/* OpenCL C's scalar types, and their values on the host. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Holds every value of every type exactly, and has 11 bits or more beyond a double's. */
typedef long double real;

enum type_id {
    TYPE_CHAR,
    TYPE_UCHAR,
    TYPE_SHORT,
    TYPE_USHORT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_LONG,
    TYPE_ULONG,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_HALF,
    TYPE_STORED_HALF, /* a half in memory, which needs no extension */
    TYPE_COUNT,
};

struct type {
    enum type_id id;
    const char *name;
    int bits;
    bool is_signed;
    int digits;       /* of the significand; 0 for an integer */
    int max_exponent; /* of the largest number */
};
extern const struct type types[TYPE_COUNT];

enum rounding {
    ROUND_DEFAULT,
    ROUND_EVEN,
    ROUND_ZERO,
    ROUND_UP,
    ROUND_DOWN,
    ROUND_COUNT,
};

const struct type *type_integer(int bits, bool is_signed);
/* The finite ends of a type. */
real type_min(const struct type *type);
real type_max(const struct type *type);
real type_smallest_normal(const struct type *type);

/* The distance between the floating-point numbers around `value`. */
real number_ulp(const struct type *type, real value);
/* To a whole number, by default towards zero. */
real number_whole(real value, enum rounding rounding);
/* To a floating-point type, by default to the nearest. */
real number_round(const struct type *type, real value, enum rounding rounding);
/* The bits of the nearest floating-point number, or the low bits of an integer. */
uint64_t number_bits(const struct type *type, real value);
/* Bits beyond the type's are ignored. */
real number_from_bits(const struct type *type, uint64_t bits);
/* "2.5 (0x1.4p+1)", "255 (0xff)" */
const char *number_text(const struct type *type, real value);
