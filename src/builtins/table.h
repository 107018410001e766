/* The table of OpenCL C's built-in functions: how each is called, and what it must give. */
#pragma once

#include "builtins/number.h"

/* Sets of types. */
enum {
    UCHAR = 1 << TYPE_UCHAR,
    INT = 1 << TYPE_INT,
    UINT = 1 << TYPE_UINT,
    LONG = 1 << TYPE_LONG,
    ULONG = 1 << TYPE_ULONG,
    FLOAT = 1 << TYPE_FLOAT,
    DOUBLE = 1 << TYPE_DOUBLE,
    HALF = 1 << TYPE_HALF,
    SIGNED = 1 << TYPE_CHAR | 1 << TYPE_SHORT | INT | LONG,
    INTEGERS = SIGNED | SIGNED << 1,
    REALS = FLOAT | DOUBLE | HALF,
    NUMBERS = INTEGERS | REALS,
};

/* Sets of vector widths. */
enum {
    SCALAR = 1 << 1,
    EVEN_VECTORS = 1 << 2 | 1 << 4 | 1 << 8 | 1 << 16,
    VECTORS = EVEN_VECTORS | 1 << 3,
    SPATIAL = 1 << 3 | 1 << 4,
    GEOMETRIC = SCALAR | 1 << 2 | SPATIAL,
    WIDEST = 16,
};

/* Traits of a row. */
enum {
    EACH_ROUNDING = 1 << 0,
    EACH_WIDTH = 1 << 1,
    IN_GLOBAL = 1 << 2, /* the address spaces of its pointer; by default the private one */
    IN_LOCAL = 1 << 3,
    IN_PRIVATE = 1 << 4,
    EACH_SPACE = IN_GLOBAL | IN_LOCAL | IN_PRIVATE,
    ANY_ZERO = 1 << 5,      /* the sign of a zero result is free */
    MAY_FLUSH = 1 << 6,     /* denormals may become zero on any device */
    SMALL_INPUTS = 1 << 7,  /* between -1 and 1, as its limit is an absolute one */
    EXACT_DIVIDE = 1 << 8,  /* built with -cl-fp32-correctly-rounded-divide-sqrt */
    BASE_ATOM = 1 << 9,     /* needs a cl_khr_*_base_atomics */
    EXTENDED_ATOM = 1 << 10 /* needs a cl_khr_*_extended_atomics */
};

/* One lane of one call. */
struct call {
    const struct type *type, *result;
    enum rounding rounding;
    int width, lane;
    real x, y, z;
    const real *xs, *ys; /* all lanes of the first two arguments */
};

struct answer {
    real right;
    real slack;     /* an absolute error that is allowed */
    real other;     /* a second right value; 0 for none */
    bool undefined; /* the specification allows anything */
};
#define RIGHT(value) ((struct answer){.right = (value)})
#define UNDEFINED ((struct answer){.undefined = true})

/* A signature is a letter for the result, then one for each argument:
 *     T  the type                  U, S  the unsigned and the signed integer of its size
 *     I  int                       W     the integer of twice its size
 *     H  a half in memory          B     a truth: an int for scalars, else as S
 *     O  each type of `results`
 * A capital has the width of the call, and a small letter is always a scalar.
 *
 * `code` has the arguments x, y and z, and stores the result in *r. Without it, the function is
 * just called. `xs` points to x, and `room` to scratch memory, which the prelude's macros fill.
 * In `code` and `name`, $ and a letter of a signature is that type. $N is the width, or nothing for
 * a scalar, and $# is it as a number. $R is the result's type, $M the rounding mode, $A the
 * address space, and $@ the name. */
struct builtin {
    const char *name;
    const char *signature;
    unsigned types;
    /* For float, double and half, from the specification. 0 means correctly rounded. */
    float ulps[3];
    /* The reference is one of these. Without any, the function need only build and run. */
    real (*one)(real x);
    real (*two)(real x, real y);
    struct answer (*answer)(const struct call *call);
    const char *printed; /* by printf, with `part` as the format and `code` as its arguments */

    const char *code;
    const char *part; /* which result this is, of a function that has two */
    float ulps_per_lane[3];
    unsigned widths; /* 0: all */
    unsigned results;
    unsigned traits;
    unsigned quick, quick_results; /* the types on which every install runs it */
};

/* The head of a row, so that the rest can be named. */
#define ROW(name_, signature_, types_) .name = (name_), .signature = (signature_), .types = (types_)

/* Each ends with a row that has no name. */
extern const struct builtin maths_rows[], integer_rows[], atomic_rows[], vector_rows[],
    memory_rows[], printf_rows[];
