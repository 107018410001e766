#include "builtins/reference.h"

#include <limits.h>
#include <math.h>

/* A long double has too few bits more than a double to be rounded twice. For the narrower types it
 * has enough. */
static bool is_double(const struct call *call)
{
    return call->type->id == TYPE_DOUBLE;
}

static real difference(const struct call *call, real x, real y)
{
    return is_double(call) ? (double)x - (double)y : x - y;
}

struct answer right_add(const struct call *call)
{
    return RIGHT(difference(call, call->x, -call->y));
}

struct answer right_subtract(const struct call *call)
{
    return RIGHT(difference(call, call->x, call->y));
}

struct answer right_multiply(const struct call *call)
{
    return RIGHT(is_double(call) ? (double)call->x * (double)call->y : call->x * call->y);
}

struct answer right_divide(const struct call *call)
{
    return RIGHT(is_double(call) ? (double)call->x / (double)call->y : call->x / call->y);
}

struct answer right_sqrt(const struct call *call)
{
    return RIGHT(is_double(call) ? sqrt((double)call->x) : sqrtl(call->x));
}

struct answer right_fma(const struct call *call)
{
    if (is_double(call))
        return RIGHT(fma((double)call->x, (double)call->y, (double)call->z));
    if (call->type->id == TYPE_FLOAT)
        return RIGHT(fmaf((float)call->x, (float)call->y, (float)call->z));
    return RIGHT(call->x * call->y + call->z);
}

struct answer right_fdim(const struct call *call)
{
    return RIGHT(call->x <= call->y ? 0 : difference(call, call->x, call->y));
}

struct answer right_fract(const struct call *call)
{
    const real x = call->x;
    if (isnan(x))
        return RIGHT(x);
    if (isinf(x) || x == 0)
        return RIGHT(copysignl(0, x));
    return RIGHT(fminl(difference(call, x, floorl(x)), 1 - number_ulp(call->type, 0.5)));
}

real right_acospi(real x)
{
    return acosl(x) / M_PIl;
}

real right_asinpi(real x)
{
    return asinl(x) / M_PIl;
}

real right_atanpi(real x)
{
    return atanl(x) / M_PIl;
}

real right_atan2pi(real x, real y)
{
    return atan2l(x, y) / M_PIl;
}

/* These reduce the argument exactly, before pi brings in a rounding error. */
real right_sinpi(real x)
{
    real turn = remainderl(x, 2);
    if (fabsl(turn) > 0.5)
        turn = copysignl(1, turn) - turn;
    return turn == 0 ? copysignl(0, x) : sinl(M_PIl * turn);
}

real right_cospi(real x)
{
    return sinl(M_PIl * (0.5 - fabsl(remainderl(x, 2))));
}

real right_tanpi(real x)
{
    return right_sinpi(x) / right_cospi(x);
}

real right_recip(real x)
{
    return 1 / x;
}

real right_rsqrt(real x)
{
    return 1 / sqrtl(x);
}

real right_nan(real x)
{
    return NAN;
}

real right_frexp(real x)
{
    int exponent = 0;
    return frexpl(x, &exponent);
}

real right_frexp_exponent(real x)
{
    return isfinite(x) && x != 0 ? logbl(x) + 1 : 0;
}

real right_modf(real x)
{
    real whole = 0;
    return modfl(x, &whole);
}

real right_ldexp(real x, real y)
{
    return ldexpl(x, (int)y);
}

real right_maxmag(real x, real y)
{
    if (fabsl(x) > fabsl(y))
        return x;
    return fabsl(y) > fabsl(x) ? y : fmaxl(x, y);
}

real right_minmag(real x, real y)
{
    if (fabsl(x) < fabsl(y))
        return x;
    return fabsl(y) < fabsl(x) ? y : fminl(x, y);
}

real right_powr(real x, real y)
{
    if (x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y)))
        return NAN;
    return powl(fabsl(x), y);
}

real right_rootn(real x, real y)
{
    const bool odd = fmodl(y, 2) != 0;
    if (y == 0 || (x < 0 && !odd))
        return NAN;
    /* Whole powers of two are taken out, as a large base magnifies the error of 1 / y. */
    const int twos = isfinite(x) && x != 0 ? (int)(logbl(x) / y) : 0;
    const real root = ldexpl(powl(ldexpl(fabsl(x), (int)(-twos * y)), 1 / y), twos);
    return odd ? copysignl(root, x) : root;
}

/* remquo's: the low seven bits, with the sign. The C library gives only three. */
real right_quotient(real x, real y)
{
    if (!isfinite(x) || !isfinite(y) || y == 0)
        return 0;
    const real rest = fmodl(x, 128 * y);
    return fmodl(rintl((rest - remainderl(rest, y)) / y), 128);
}

struct answer right_ilogb(const struct call *call)
{
    if (call->x == 0)
        return (struct answer){.right = INT_MIN, .other = -INT_MAX};
    if (isnan(call->x))
        return (struct answer){.right = INT_MAX, .other = INT_MIN};
    return RIGHT(isinf(call->x) ? INT_MAX : logbl(call->x));
}

static bool is_gamma_pole(real x)
{
    return x <= 0 && x == floorl(x);
}

/* Only its special values are defined. */
struct answer right_lgamma(const struct call *call)
{
    const real x = call->x;
    if (isnan(x))
        return RIGHT(x);
    if (isinf(x) || is_gamma_pole(x))
        return RIGHT(INFINITY);
    return x == 1 || x == 2 ? RIGHT(0) : UNDEFINED;
}

struct answer right_gamma_sign(const struct call *call)
{
    const real x = call->x;
    if (!isfinite(x) || is_gamma_pole(x))
        return UNDEFINED;
    return RIGHT(x < 0 && fmodl(floorl(x), 2) != 0 ? -1 : 1);
}

struct answer right_nextafter(const struct call *call)
{
    const real x = call->x;
    const real y = call->y;
    if (isnan(x) || isnan(y))
        return RIGHT(NAN);
    if (x == y)
        return RIGHT(y);
    if (x == 0)
        return RIGHT(copysignl(number_ulp(call->type, 0), y));
    const uint64_t bits = number_bits(call->type, x);
    return RIGHT(number_from_bits(call->type, (y > x) == (x > 0) ? bits + 1 : bits - 1));
}

static struct answer half_angle(unary_fn *function, real x)
{
    return fabsl(x) > 0x1p16 ? UNDEFINED : RIGHT(function(x));
}

struct answer right_half_cos(const struct call *call)
{
    return half_angle(cosl, call->x);
}

struct answer right_half_sin(const struct call *call)
{
    return half_angle(sinl, call->x);
}

struct answer right_half_tan(const struct call *call)
{
    return half_angle(tanl, call->x);
}

/* It may multiply by a reciprocal, and flush that if it is denormal. */
struct answer right_half_divide(const struct call *call)
{
    return isfinite(call->y) && fabsl(call->y) > 0x1p126 ? UNDEFINED : RIGHT(call->x / call->y);
}
