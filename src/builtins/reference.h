/* The maths functions that the C library lacks, or defines otherwise than OpenCL does. */
#pragma once

#include "builtins/table.h"

typedef real unary_fn(real x);
typedef real binary_fn(real x, real y);
typedef struct answer answer_fn(const struct call *call);

unary_fn right_acospi, right_asinpi, right_atanpi, right_cospi, right_sinpi, right_tanpi,
    right_recip, right_rsqrt, right_nan, right_frexp, right_frexp_exponent, right_modf;
binary_fn right_atan2pi, right_ldexp, right_maxmag, right_minmag, right_powr, right_rootn,
    right_quotient;
answer_fn right_add, right_subtract, right_multiply, right_divide, right_sqrt, right_fma,
    right_fdim, right_fract, right_ilogb, right_lgamma, right_gamma_sign, right_nextafter,
    right_half_cos, right_half_sin, right_half_tan, right_half_divide;
