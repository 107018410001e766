#include "builtins/number.h"

#include "base/str.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

const struct type types[TYPE_COUNT] = {
    {TYPE_CHAR, "char", 8, true, 0, 0},       {TYPE_UCHAR, "uchar", 8, false, 0, 0},
    {TYPE_SHORT, "short", 16, true, 0, 0},    {TYPE_USHORT, "ushort", 16, false, 0, 0},
    {TYPE_INT, "int", 32, true, 0, 0},        {TYPE_UINT, "uint", 32, false, 0, 0},
    {TYPE_LONG, "long", 64, true, 0, 0},      {TYPE_ULONG, "ulong", 64, false, 0, 0},
    {TYPE_FLOAT, "float", 32, true, 24, 127}, {TYPE_DOUBLE, "double", 64, true, 53, 1023},
    {TYPE_HALF, "half", 16, true, 11, 15},    {TYPE_STORED_HALF, "half", 16, true, 11, 15},
};

const struct type *type_integer(int bits, bool is_signed)
{
    return &types[2 * __builtin_ctz(bits / 8) + !is_signed];
}

static uint64_t low_bits(int count)
{
    return UINT64_MAX >> (64 - count);
}

real type_max(const struct type *type)
{
    if (type->digits)
        return ldexpl(low_bits(type->digits), type->max_exponent + 1 - type->digits);
    return low_bits(type->bits - type->is_signed);
}

real type_min(const struct type *type)
{
    if (type->digits)
        return -type_max(type);
    return type->is_signed ? -type_max(type) - 1 : 0;
}

real type_smallest_normal(const struct type *type)
{
    return ldexpl(1, 1 - type->max_exponent);
}

/* Denormals and zero have that of the smallest normal number. */
static int exponent_of(const struct type *type, real value)
{
    const int least = 1 - type->max_exponent;
    const int exponent = value == 0 ? least : ilogbl(value);
    return exponent < least ? least : exponent;
}

real number_ulp(const struct type *type, real value)
{
    return ldexpl(1, exponent_of(type, value) + 1 - type->digits);
}

real number_whole(real value, enum rounding rounding)
{
    static real (*const ways[ROUND_COUNT])(real) = {truncl, rintl, truncl, ceill, floorl};
    return ways[rounding](value);
}

real number_round(const struct type *type, real value, enum rounding rounding)
{
    if (!isfinite(value))
        return value;
    const real ulp = number_ulp(type, value);
    const real rounded = number_whole(value / ulp, rounding ?: ROUND_EVEN) * ulp;
    if (fabsl(rounded) <= type_max(type))
        return rounded;
    const bool inwards = rounding == ROUND_ZERO || rounding == (value < 0 ? ROUND_UP : ROUND_DOWN);
    return copysignl(inwards ? type_max(type) : INFINITY, value);
}

uint64_t number_bits(const struct type *type, real value)
{
    if (!type->digits)
        return (value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value) & low_bits(type->bits);
    const int fraction = type->digits - 1;
    const uint64_t infinity = low_bits(type->bits - type->digits) << fraction;
    if (isnan(value))
        return infinity | UINT64_C(1) << (fraction - 1);
    const uint64_t sign = (uint64_t)(signbit(value) != 0) << (type->bits - 1);
    const real size = fabsl(number_round(type, value, ROUND_EVEN));
    if (isinf(size))
        return sign | infinity;
    /* The leading digit of a normal number carries into the exponent. */
    const uint64_t exponent = exponent_of(type, size) + type->max_exponent - 1;
    return sign | ((exponent << fraction) + (uint64_t)(size / number_ulp(type, size)));
}

real number_from_bits(const struct type *type, uint64_t bits)
{
    bits &= low_bits(type->bits);
    const bool negative = type->is_signed && bits >> (type->bits - 1);
    if (!type->digits)
        return negative ? -(real)(~bits & low_bits(type->bits)) - 1 : (real)bits;
    const int fraction = type->digits - 1;
    const int exponent = (int)(bits >> fraction & low_bits(type->bits - type->digits));
    const uint64_t digits = bits & low_bits(fraction);
    real size = INFINITY;
    if (exponent <= 2 * type->max_exponent)
        size = ldexpl(digits | (uint64_t)(exponent > 0) << fraction,
                      (exponent ?: 1) - type->max_exponent - fraction);
    else if (digits)
        return NAN;
    return negative ? -size : size;
}

const char *number_text(const struct type *type, real value)
{
    if (!type->digits && fabsl(value) < 10)
        return str_fmt("%d", (int)value);
    if (!type->digits)
        return str_fmt("%.0Lf (0x%" PRIx64 ")", value, number_bits(type, value));
    const double rounded = (double)number_round(type, value, ROUND_EVEN);
    if (isnan(rounded))
        return "nan";
    if (isinf(rounded) || rounded == 0)
        return str_fmt("%g", rounded);
    return str_fmt("%.*g (%a)", (type->digits * 3 + 9) / 10, rounded, rounded);
}
