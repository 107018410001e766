/* The rows of the loads, stores and conversions, and their references. */
#include "builtins/table.h"

#include <math.h>

static real first(real x)
{
    return x;
}

static real second(real x, real y)
{
    return y;
}

static struct answer convert(const struct call *call)
{
    const struct type *to = call->result;
    if (to->digits)
        return RIGHT(number_round(to, call->x, call->rounding));
    if (!call->type->digits && !to->is_signed)
        return RIGHT(number_from_bits(to, number_bits(to, call->x)));
    const real whole = number_whole(call->x, call->rounding);
    return whole >= type_min(to) && whole <= type_max(to) ? RIGHT(whole) : UNDEFINED;
}

static struct answer saturate(const struct call *call)
{
    const real whole = isnan(call->x) ? 0 : number_whole(call->x, call->rounding);
    return RIGHT(fminl(fmaxl(whole, type_min(call->result)), type_max(call->result)));
}

static struct answer reinterpret(const struct call *call)
{
    return RIGHT(number_from_bits(call->result, number_bits(call->type, call->x)));
}

/* Each uses the offset 1, from an address that is aligned only as far as the function demands. */
#define UNALIGNED(type) "$A " type " *p = ($A " type " *)room + 1; "
#define ALIGNED "$A half *p = room; const int n = sizeof($H) / 2; "

const struct builtin memory_rows[] = {
    {ROW("vload$N", "TT", NUMBERS), .one = first, .widths = VECTORS, .traits = EACH_SPACE,
     .code = UNALIGNED("$t") "PUT($A, p + $#, xs, $# * sizeof(*p)); *r = $@(1, p);"},
    {ROW("vstore$N", "TT", NUMBERS), .one = first, .widths = VECTORS, .traits = EACH_SPACE,
     .code = UNALIGNED("$t") "$@(x, 1, p); GET($A, r, p + $#, $# * sizeof(*p));", .quick = HALF},
    {ROW("vstore$N", "tTt", NUMBERS), .two = second, .widths = VECTORS, .traits = IN_GLOBAL,
     .code = UNALIGNED("$t") "p[2 * $#] = y; $@(x, 1, p); *r = p[2 * $#];",
     .part = "untouched neighbour"},
    {ROW("vload_half$N", "TH", FLOAT), .one = first, .traits = EACH_SPACE,
     .code = UNALIGNED("half") "PUT($A, p + $#, xs, 2 * $#); *r = $@(1, p);"},
    {ROW("vloada_half$N", "TH", FLOAT), .one = first, .widths = VECTORS, .traits = EACH_SPACE,
     .code = ALIGNED "PUT($A, p + n, xs, 2 * $#); *r = $@(1, p);"},
    {ROW("vstore_half$N$M", "HT", FLOAT | DOUBLE), .answer = convert,
     .traits = EACH_ROUNDING | EACH_SPACE,
     .code = UNALIGNED("half") "$@(x, 1, p); GET($A, r, p + $#, 2 * $#);"},
    {ROW("vstorea_half$N$M", "HT", FLOAT | DOUBLE), .answer = convert, .widths = VECTORS,
     .traits = EACH_ROUNDING | EACH_SPACE,
     .code = ALIGNED "$@(x, 1, p); GET($A, r, p + n, 2 * $#);"},

    {ROW("as_$O", "OT", INT), .answer = reinterpret, .results = FLOAT},
    {ROW("as_$O", "OT", LONG), .answer = reinterpret, .results = DOUBLE},
    {ROW("as_$O", "OT", 1 << TYPE_SHORT), .answer = reinterpret, .results = HALF},
    {ROW("convert_$O$M", "OT", NUMBERS), .answer = convert, .results = NUMBERS,
     .traits = EACH_ROUNDING, .quick = INT, .quick_results = FLOAT},
    {ROW("convert_$O_sat$M", "OT", NUMBERS), .answer = saturate, .results = INTEGERS,
     .traits = EACH_ROUNDING, .quick = FLOAT, .quick_results = UCHAR},
    {0},
};
