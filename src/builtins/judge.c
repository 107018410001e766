#include "builtins/judge.h"

#include <errno.h>
#include <float.h>
#include <math.h>

/* The references have errors of their own: a few units of a long double's last place. */
static const real REFERENCE_ULPS = 0x1p-7;

static bool may_flush(const struct overload *overload, const struct device *device,
                      const struct type *type, real value)
{
    const bool flushes = overload->row->traits & MAY_FLUSH ||
                         (type->id == TYPE_FLOAT && !device->float_denormals) ||
                         (type->id == TYPE_HALF && !device->half_denormals);
    return flushes && value != 0 && fabsl(value) < type_smallest_normal(type);
}

/* Whether a lane of the result depends on more than that lane of the arguments. */
static bool mixes_lanes(const struct overload *overload)
{
    const unsigned widths = overload->row->widths;
    return widths == GEOMETRIC || widths == SPATIAL || widths == EVEN_VECTORS ||
           overload_result(overload).width < overload->width;
}

struct answer judge_expect(const struct overload *overload, const struct device *device,
                           const struct points *points, size_t call, int lane)
{
    const struct builtin *row = overload->row;
    const size_t start = call * overload->width;
    const real *const *arguments = points->arguments;
    const struct call made = {
        .type = overload->type,
        .result = overload_result(overload).type,
        .rounding = overload->rounding,
        .width = overload->width,
        .lane = lane,
        .x = arguments[0][start + lane],
        .y = arguments[1][start + lane],
        .z = arguments[2][start + lane],
        .xs = arguments[0] + start,
        .ys = arguments[1] + start,
    };
    struct answer answer = UNDEFINED;
    errno = 0;
    if (row->one)
        answer = RIGHT(row->one(made.x));
    else if (row->two)
        answer = RIGHT(row->two(made.x, made.y));
    else if (row->answer)
        answer = row->answer(&made);
    /* Too small even for a real, which is not the same as zero. */
    if (answer.right == 0 && errno == ERANGE)
        answer.right = copysignl(LDBL_MIN, answer.right);
    answer.undefined |= may_flush(overload, device, made.result, answer.right);
    const int first = mixes_lanes(overload) ? 0 : lane;
    const int last = mixes_lanes(overload) ? overload->width - 1 : lane;
    for (int i = 0; i < overload_arguments(overload); i++)
        for (int k = first; k <= last; k++)
            answer.undefined |= may_flush(overload, device, overload_argument(overload, i).type,
                                          arguments[i][start + k]);
    return answer;
}

bool judge_accepts(const struct overload *overload, const struct answer *answer, real result)
{
    const struct type *type = overload_result(overload).type;
    const real right = answer->right;
    if (answer->undefined || (answer->other != 0 && result == answer->other))
        return true;
    if (!type->digits)
        return result == right;
    if (isnan(right) || isnan(result))
        return isnan(right) && isnan(result);
    const real ulps = overload_ulps(overload);
    if (result == number_round(type, right, ROUND_EVEN))
        return !signbit(result) == !signbit(right) || overload->row->traits & ANY_ZERO ||
               (ulps > 0 && right != 0);
    if (isinf(right) || (ulps == 0 && answer->slack == 0))
        return false;
    /* An overflow counts as the number that would follow the largest. */
    if (isinf(result))
        result = copysignl(ldexpl(1, type->max_exponent + 1), result);
    return fabsl(result - right) <=
           (ulps + REFERENCE_ULPS) * number_ulp(type, right) + answer->slack;
}

static const char *argument_text(const struct overload *overload, const real *lanes, int number,
                                 int lane)
{
    const struct operand operand = overload_argument(overload, number);
    if (!mixes_lanes(overload) || operand.width == 1)
        return number_text(operand.type, lanes[lane]);
    strv texts = {0};
    for (int i = 0; i < operand.width; i++)
        PUSH(texts, number_text(operand.type, lanes[i]));
    return str_fmt("{%s}", strv_join(texts, ", "));
}

const char *judge_explain(const struct overload *overload, const struct points *points, size_t call,
                          int lane, const struct answer *answer, real result)
{
    const struct operand operand = overload_result(overload);
    strv arguments = {0};
    for (int i = 0; i < overload_arguments(overload); i++)
        PUSH(arguments,
             argument_text(overload, points->arguments[i] + call * overload->width, i, lane));
    const char *limit = "exactly";
    if (answer->slack > 0)
        limit = str_fmt("to within %.2Lg", answer->slack);
    else if (overload_ulps(overload) > 0)
        limit = str_fmt("to within %g ulp", overload_ulps(overload));
    return str_fmt("of %s gives %s%s where %s is right, %s", strv_join(arguments, ", "),
                   number_text(operand.type, result),
                   operand.width > 1 ? str_fmt(" in lane %d", lane) : "",
                   number_text(operand.type, answer->right), limit);
}
