/* The rows of the integer functions and the atomics, and their references. */
#include "builtins/table.h"

#include <math.h>

static uint64_t bits_of(const struct call *call, real value)
{
    return number_bits(call->type, value);
}

static struct answer wrapped(const struct call *call, uint64_t bits)
{
    return RIGHT(number_from_bits(call->result, bits));
}

/* A value that is rounded on its way to a real lies far beyond the ends. */
static struct answer saturated(const struct call *call, real value)
{
    return RIGHT(fminl(fmaxl(value, type_min(call->type)), type_max(call->type)));
}

/* All 128 bits, in two's complement for a signed type. */
static unsigned __int128 product(const struct call *call)
{
    return (unsigned __int128)(__int128)call->x * (unsigned __int128)(__int128)call->y;
}

static real abs_diff(real x, real y)
{
    return fabsl(x - y);
}

static real hadd(real x, real y)
{
    return (real)(((__int128)x + (__int128)y) >> 1);
}

static real rhadd(real x, real y)
{
    return (real)(((__int128)x + (__int128)y + 1) >> 1);
}

static struct answer add_sat(const struct call *call)
{
    return saturated(call, call->x + call->y);
}

static struct answer sub_sat(const struct call *call)
{
    return saturated(call, call->x - call->y);
}

static struct answer mad_sat(const struct call *call)
{
    const unsigned __int128 sum = product(call) + (unsigned __int128)(__int128)call->z;
    return saturated(call, call->type->is_signed ? (real)(__int128)sum : (real)sum);
}

static struct answer mad_hi(const struct call *call)
{
    return wrapped(call, (uint64_t)(product(call) >> call->type->bits) + bits_of(call, call->z));
}

static struct answer mad24(const struct call *call)
{
    const real end = call->type->is_signed ? 0x1p23 : 0x1p24;
    if (fminl(call->x, call->y) < -end || fmaxl(call->x, call->y) >= end)
        return UNDEFINED;
    return wrapped(call, (uint64_t)product(call) + bits_of(call, call->z));
}

static struct answer clz(const struct call *call)
{
    const uint64_t bits = bits_of(call, call->x);
    return RIGHT(call->type->bits - (bits ? 64 - __builtin_clzll(bits) : 0));
}

static struct answer popcount(const struct call *call)
{
    return RIGHT(__builtin_popcountll(bits_of(call, call->x)));
}

static struct answer rotate(const struct call *call)
{
    const uint64_t bits = bits_of(call, call->x);
    const uint64_t count = bits_of(call, call->y) % call->type->bits;
    return wrapped(call, count ? bits << count | bits >> (call->type->bits - count) : bits);
}

static struct answer upsample(const struct call *call)
{
    return RIGHT(ldexpl(call->x, call->type->bits) + call->y);
}

/* An argument that a function lacks is 0, so mul_hi and mul24 need no reference of their own. */
const struct builtin integer_rows[] = {
    {ROW("abs", "UT", INTEGERS), .one = fabsl},
    {ROW("abs_diff", "UTT", INTEGERS), .two = abs_diff},
    {ROW("add_sat", "TTT", INTEGERS), .answer = add_sat},
    {ROW("clz", "TT", INTEGERS), .answer = clz},
    {ROW("hadd", "TTT", INTEGERS), .two = hadd},
    {ROW("mad24", "TTTT", INT | UINT), .answer = mad24},
    {ROW("mad_hi", "TTTT", INTEGERS), .answer = mad_hi},
    {ROW("mad_sat", "TTTT", INTEGERS), .answer = mad_sat},
    {ROW("mul24", "TTT", INT | UINT), .answer = mad24},
    {ROW("mul_hi", "TTT", INTEGERS), .answer = mad_hi, .quick = LONG},
    {ROW("popcount", "TT", INTEGERS), .answer = popcount},
    {ROW("rhadd", "TTT", INTEGERS), .two = rhadd},
    {ROW("rotate", "TTT", INTEGERS), .answer = rotate, .quick = UINT | LONG | ULONG},
    {ROW("sub_sat", "TTT", INTEGERS), .answer = sub_sat},
    {ROW("upsample", "WTU", INTEGERS & ~(LONG | ULONG)), .answer = upsample},
    {0},
};

static real before(real x)
{
    return x;
}

static real exchanged(real x, real y)
{
    return y;
}

static struct answer compared(const struct call *call)
{
    return RIGHT(call->x == call->y ? call->z : call->x);
}

#define STORED(name, expression)                                                                   \
    static struct answer name(const struct call *call)                                             \
    {                                                                                              \
        const uint64_t x = bits_of(call, call->x);                                                 \
        const uint64_t y = bits_of(call, call->y);                                                 \
        return wrapped(call, expression);                                                          \
    }
STORED(added, x + y)
STORED(subtracted, x - y)
STORED(incremented, x + y + 1)
STORED(decremented, x - y - 1)
STORED(both, (x & y))
STORED(either, x | y)
STORED(one_of, x ^ y)

/* x is in memory at first. One row is for what is there afterwards, one for what is returned. */
#define CELL "volatile $A $T *p = room; *p = x; "
#define ATOMIC_ROWS(name, signature, types, needs, arguments, ...)                                 \
    {ROW(name, signature, types), .widths = SCALAR, .traits = IN_GLOBAL | IN_LOCAL | (needs),      \
     .code = CELL "$@(" arguments "); *r = *p;", __VA_ARGS__},                                     \
    {                                                                                              \
        ROW(name, signature, types), .widths = SCALAR, .traits = IN_GLOBAL | IN_LOCAL | (needs),   \
                                     .code = CELL "*r = $@(" arguments ");", .part = "old value",  \
                                     .one = before                                                 \
    }
#define ATOMIC(name, signature, needs, arguments, ...)                                             \
    ATOMIC_ROWS("atomic_" name, signature, INT | UINT, 0, arguments, __VA_ARGS__),                 \
        ATOMIC_ROWS("atom_" name, signature, INT | UINT | LONG | ULONG, needs, arguments,          \
                    __VA_ARGS__)

const struct builtin atomic_rows[] = {
    ATOMIC("add", "TTT", BASE_ATOM, "p, y", .answer = added),
    ATOMIC("sub", "TTT", BASE_ATOM, "p, y", .answer = subtracted),
    ATOMIC("inc", "TT", BASE_ATOM, "p", .answer = incremented),
    ATOMIC("dec", "TT", BASE_ATOM, "p", .answer = decremented),
    ATOMIC("xchg", "TTT", BASE_ATOM, "p, y", .two = exchanged),
    ATOMIC_ROWS("atomic_xchg", "TTT", FLOAT, 0, "p, y", .two = exchanged),
    ATOMIC("cmpxchg", "TTTT", BASE_ATOM, "p, y, z", .answer = compared),
    ATOMIC("min", "TTT", EXTENDED_ATOM, "p, y", .two = fminl, .quick = INT),
    ATOMIC("max", "TTT", EXTENDED_ATOM, "p, y", .two = fmaxl, .quick = UINT),
    ATOMIC("and", "TTT", EXTENDED_ATOM, "p, y", .answer = both),
    ATOMIC("or", "TTT", EXTENDED_ATOM, "p, y", .answer = either),
    ATOMIC("xor", "TTT", EXTENDED_ATOM, "p, y", .answer = one_of),
    {0},
};
