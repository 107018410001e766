/* The rows of the common, geometric and relational functions and the shuffles, and their
 * references. */
#include "builtins/table.h"

#include <math.h>

static struct answer clamp(const struct call *call)
{
    return call->y <= call->z ? RIGHT(fminl(fmaxl(call->x, call->y), call->z)) : UNDEFINED;
}

static struct answer max(const struct call *call)
{
    return isfinite(call->x + call->y) ? RIGHT(fmaxl(call->x, call->y)) : UNDEFINED;
}

static struct answer min(const struct call *call)
{
    return isfinite(call->x + call->y) ? RIGHT(fminl(call->x, call->y)) : UNDEFINED;
}

static real degrees(real x)
{
    return x * 180 / M_PIl;
}

static real radians(real x)
{
    return x * M_PIl / 180;
}

static real step(real edge, real x)
{
    return x < edge ? 0 : 1;
}

static real sign(real x)
{
    if (isnan(x))
        return 0;
    return x == 0 ? x : copysignl(1, x);
}

/* These two have a limit only on float. */
static struct answer mix(const struct call *call)
{
    if (call->z < 0 || call->type->id != TYPE_FLOAT)
        return UNDEFINED;
    return (struct answer){.right = call->x + (call->y - call->x) * call->z, .slack = 1e-3};
}

static struct answer smoothstep(const struct call *call)
{
    if (call->x >= call->y || call->type->id != TYPE_FLOAT)
        return UNDEFINED;
    const real t = fminl(fmaxl((call->z - call->x) / (call->y - call->x), 0), 1);
    return (struct answer){.right = t * t * (3 - 2 * t), .slack = 1e-5};
}

/* The error that one operation on products of these vectors may have. */
static real product_error(const struct call *call)
{
    real largest = 0;
    for (int i = 0; i < call->width; i++)
        largest = fmaxl(largest, fmaxl(fabsl(call->xs[i]), fabsl(call->ys[i])));
    return number_ulp(call->type, 1) * fmaxl(largest * largest, type_smallest_normal(call->type));
}

static struct answer dot(const struct call *call)
{
    real sum = 0;
    for (int i = 0; i < call->width; i++)
        sum += call->xs[i] * call->ys[i];
    return (struct answer){.right = sum, .slack = (2 * call->width - 1) * product_error(call)};
}

static struct answer cross(const struct call *call)
{
    if (call->lane == 3)
        return RIGHT(0);
    const int next = (call->lane + 1) % 3;
    const int last = (call->lane + 2) % 3;
    return (struct answer){
        .right = call->xs[next] * call->ys[last] - call->xs[last] * call->ys[next],
        .slack = 3 * product_error(call),
    };
}

/* With one argument, the second is 0 and this is the length. A real holds every square. */
static struct answer distance(const struct call *call)
{
    real sum = 0;
    for (int i = 0; i < call->width; i++)
        sum += (call->xs[i] - call->ys[i]) * (call->xs[i] - call->ys[i]);
    return isfinite(sum) ? RIGHT(sqrtl(sum)) : UNDEFINED;
}

static struct answer normalize(const struct call *call)
{
    int infinite = 0;
    for (int i = 0; i < call->width; i++) {
        if (isnan(call->xs[i]))
            return RIGHT(NAN);
        infinite += isinf(call->xs[i]) != 0;
    }
    if (infinite)
        return RIGHT(isinf(call->x) ? copysignl(1, call->x) / sqrtl(infinite) : 0);
    return RIGHT(call->x == 0 ? 0 : call->x / distance(call).right);
}

static struct answer truth(const struct call *call, bool holds)
{
    return RIGHT(call->width == 1 ? holds : -holds);
}

#define RELATION(name, holds)                                                                      \
    static struct answer name(const struct call *call)                                             \
    {                                                                                              \
        return truth(call, holds);                                                                 \
    }
RELATION(equal, call->x == call->y)
RELATION(not_equal, call->x != call->y)
RELATION(greater, call->x > call->y)
RELATION(greater_or_equal, call->x >= call->y)
RELATION(less, call->x < call->y)
RELATION(less_or_equal, call->x <= call->y)
RELATION(less_or_greater, islessgreater(call->x, call->y))
RELATION(ordered, !isunordered(call->x, call->y))
RELATION(unordered, isunordered(call->x, call->y))
RELATION(is_finite, isfinite(call->x))
RELATION(is_infinite, isinf(call->x))
RELATION(is_normal, isfinite(call->x) && fabsl(call->x) >= type_smallest_normal(call->type))
RELATION(has_sign, signbit(call->x))

static int negative_lanes(const struct call *call)
{
    int count = 0;
    for (int i = 0; i < call->width; i++)
        count += call->xs[i] < 0;
    return count;
}

static struct answer any(const struct call *call)
{
    return RIGHT(negative_lanes(call) > 0);
}

static struct answer all(const struct call *call)
{
    return RIGHT(negative_lanes(call) == call->width);
}

static struct answer bit_select(const struct call *call)
{
    const uint64_t mask = number_bits(call->type, call->z);
    return RIGHT(number_from_bits(call->type, (number_bits(call->type, call->x) & ~mask) |
                                                  (number_bits(call->type, call->y) & mask)));
}

static uint64_t mask_bits(const struct call *call, real mask)
{
    return number_bits(type_integer(call->type->bits, false), mask);
}

static struct answer lane_select(const struct call *call)
{
    const uint64_t mask = mask_bits(call, call->z);
    const bool second = call->width == 1 ? mask : mask >> (call->type->bits - 1);
    return RIGHT(second ? call->y : call->x);
}

static struct answer shuffle(const struct call *call)
{
    return RIGHT(call->xs[mask_bits(call, call->y) % call->width]);
}

static struct answer shuffle2(const struct call *call)
{
    const uint64_t at = mask_bits(call, call->z);
    return RIGHT((at / call->width % 2 ? call->ys : call->xs)[at % call->width]);
}

#define SPACE(name, signature, types, more)                                                        \
    ROW(name, signature, types), .widths = GEOMETRIC, .traits = EACH_WIDTH | ANY_ZERO | (more)
#define FAST(name, signature) SPACE(name, signature, FLOAT, SMALL_INPUTS | MAY_FLUSH)

const struct builtin vector_rows[] = {
    {ROW("clamp", "TTTT", NUMBERS), .answer = clamp, .traits = ANY_ZERO},
    {ROW("clamp", "TTtt", NUMBERS), .answer = clamp, .traits = ANY_ZERO, .widths = VECTORS},
    {ROW("max", "TTT", NUMBERS), .answer = max, .traits = ANY_ZERO},
    {ROW("max", "TTt", NUMBERS), .answer = max, .traits = ANY_ZERO, .widths = VECTORS},
    {ROW("min", "TTT", NUMBERS), .answer = min, .traits = ANY_ZERO},
    {ROW("min", "TTt", NUMBERS), .answer = min, .traits = ANY_ZERO, .widths = VECTORS},
    {ROW("degrees", "TT", REALS), .ulps = {2, 2, 2}, .one = degrees},
    {ROW("radians", "TT", REALS), .ulps = {2, 2, 2}, .one = radians},
    {ROW("mix", "TTTT", REALS), .answer = mix, .traits = SMALL_INPUTS | ANY_ZERO},
    {ROW("mix", "TTTt", REALS), .answer = mix, .traits = SMALL_INPUTS | ANY_ZERO,
     .widths = VECTORS},
    {ROW("sign", "TT", REALS), .one = sign},
    {ROW("smoothstep", "TTTT", REALS), .answer = smoothstep, .traits = SMALL_INPUTS | ANY_ZERO},
    {ROW("smoothstep", "TttT", REALS), .answer = smoothstep, .traits = SMALL_INPUTS | ANY_ZERO,
     .widths = VECTORS},
    {ROW("step", "TTT", REALS), .two = step},
    {ROW("step", "TtT", REALS), .two = step, .widths = VECTORS},

    {ROW("cross", "TTT", REALS), .answer = cross, .widths = SPATIAL,
     .traits = EACH_WIDTH | SMALL_INPUTS | ANY_ZERO},
    {SPACE("dot", "tTT", REALS, SMALL_INPUTS), .answer = dot},
    {SPACE("distance", "tTT", REALS, 0), .ulps = {2.5F, 5.5F, 0}, .ulps_per_lane = {2, 2, 2},
     .answer = distance},
    {SPACE("length", "tT", REALS, 0), .ulps = {2.75F, 5.5F, 0.25F},
     .ulps_per_lane = {0.5F, 1, 0.5F}, .answer = distance, .quick = FLOAT},
    {SPACE("normalize", "TT", REALS, 0), .ulps = {2, 4.5F, 1}, .ulps_per_lane = {1, 1, 1},
     .answer = normalize},
    {FAST("fast_distance", "tTT"), .ulps = {8191.5F}, .ulps_per_lane = {2}, .answer = distance},
    {FAST("fast_length", "tT"), .ulps = {8191.5F}, .ulps_per_lane = {1}, .answer = distance},
    {FAST("fast_normalize", "TT"), .ulps = {8192}, .ulps_per_lane = {1}, .answer = normalize},

    {ROW("isequal", "BTT", REALS), .answer = equal},
    {ROW("isnotequal", "BTT", REALS), .answer = not_equal},
    {ROW("isgreater", "BTT", REALS), .answer = greater},
    {ROW("isgreaterequal", "BTT", REALS), .answer = greater_or_equal},
    {ROW("isless", "BTT", REALS), .answer = less},
    {ROW("islessequal", "BTT", REALS), .answer = less_or_equal},
    {ROW("islessgreater", "BTT", REALS), .answer = less_or_greater},
    {ROW("isordered", "BTT", REALS), .answer = ordered},
    {ROW("isunordered", "BTT", REALS), .answer = unordered},
    {ROW("isfinite", "BT", REALS), .answer = is_finite},
    {ROW("isinf", "BT", REALS), .answer = is_infinite},
    {ROW("isnan", "BT", REALS), .answer = unordered, .quick = FLOAT | HALF},
    {ROW("isnormal", "BT", REALS), .answer = is_normal},
    {ROW("signbit", "BT", REALS), .answer = has_sign},
    {ROW("any", "iT", SIGNED), .answer = any},
    {ROW("all", "iT", SIGNED), .answer = all},
    {ROW("bitselect", "TTTT", NUMBERS), .answer = bit_select},
    {ROW("select", "TTTS", NUMBERS), .answer = lane_select},
    {ROW("select", "TTTU", NUMBERS), .answer = lane_select},
    {ROW("shuffle", "TTU", NUMBERS), .answer = shuffle, .widths = EVEN_VECTORS},
    {ROW("shuffle2", "TTTU", NUMBERS), .answer = shuffle2, .widths = EVEN_VECTORS},
    {0},
};
