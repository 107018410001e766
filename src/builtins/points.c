#include "builtins/points.h"

#include <math.h>

enum {
    SEEDED = 384,
};

typedef VEC(real) real_list;

/* Knuth's MMIX generator, whose high halves are good. */
static uint64_t next_bits(uint64_t *state)
{
    uint64_t bits = 0;
    for (int half = 0; half < 2; half++) {
        *state = *state * 6364136223846793005U + 1442695040888963407U;
        bits = bits << 32 | *state >> 32;
    }
    return bits;
}

static void add_signs(real_list *list, const struct type *type, real value)
{
    for (int sign = 1; sign >= -1; sign -= 2)
        PUSH(*list, number_from_bits(type, number_bits(type, sign * value)));
}

/* Where some integer or floating-point type ends, or stops holding every whole number. */
static const int edges[] = {7, 8, 11, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64};

static real_list special_reals(const struct type *type, bool many)
{
    const real tiny = number_ulp(type, 0);
    const real normal = type_smallest_normal(type);
    const real ulp = number_ulp(type, 1);
    const real huge = ldexpl(1, (type->max_exponent + 1) / 2); /* its square overflows */
    const real few[] = {0.5,
                        2.5,
                        1,
                        2,
                        3,
                        0,
                        huge,
                        1 / huge / 256,
                        1 + ulp,
                        1 - ulp / 2,
                        1 / ulp + 1,
                        normal / 128,
                        tiny,
                        normal,
                        type_max(type),
                        INFINITY};
    /* Ties of whole numbers, of half and of float, and the ends of those two. */
    const real ties[] = {1.5,     3.5,       0x1.002p0, 0x1.006p0, 0x1.000001p0,   0x1.000003p0,
                         0x1p-25, 0x1.8p-24, 65520,     0x1p-150,  0x1.ffffffp127, 0.5 - ulp / 4};
    const real others[] = {0.25, 0.75, 10, 100, M_PIl / 2, M_PIl, normal - tiny, 65504};
    real_list list = {0};
    for (size_t i = 0; i < COUNT(few); i++)
        add_signs(&list, type, few[i]);
    PUSH(list, NAN);
    if (!many)
        return list;
    for (size_t i = 0; i < COUNT(others); i++)
        add_signs(&list, type, others[i]);
    for (size_t i = 0; i < COUNT(ties); i++)
        for (int side = -1; side <= 1; side++)
            add_signs(&list, type, ties[i] + side * number_ulp(type, ties[i]));
    for (size_t i = 0; i < COUNT(edges); i++) {
        const real edge = ldexpl(1, edges[i]);
        const real near[] = {0, -0.5, 0.5, -1, 1, -number_ulp(type, edge / 2)};
        for (size_t k = 0; k < COUNT(near); k++)
            add_signs(&list, type, edge + near[k]);
    }
    return list;
}

static void add_bits(real_list *list, const struct type *type, uint64_t bits)
{
    PUSH(*list, number_from_bits(type, bits));
    PUSH(*list, number_from_bits(type, -bits));
}

static real_list special_integers(const struct type *type, bool many)
{
    const uint64_t bits = type->bits;
    const uint64_t top = UINT64_C(1) << (bits - 1);
    const uint64_t few[] = {3,        1,    2,       0,   bits / 2, bits - 1,
                            bits + 1, bits, top - 1, top, top / 2,  UINT64_MAX / 3};
    real_list list = {0};
    for (size_t i = 0; i < COUNT(few); i++)
        add_bits(&list, type, few[i]);
    for (size_t i = 0; many && i < COUNT(edges) && edges[i] < type->bits; i++) {
        const uint64_t edge = UINT64_C(1) << edges[i];
        /* The last are ties of half, float and double, and one that rounding twice makes a tie. */
        const uint64_t near[] = {-1, 0, 1, 3, edge >> 11, edge >> 24, edge >> 53, (edge >> 24) + 1};
        for (size_t k = 0; k < COUNT(near); k++)
            add_bits(&list, type, edge + near[k]);
    }
    return list;
}

static real seeded(const struct type *type, bool small, uint64_t *state)
{
    const uint64_t bits = next_bits(state);
    const uint64_t choice = next_bits(state);
    if (!type->digits) {
        const uint64_t size = bits >> (choice & 2 ? 0 : 64 - type->bits + choice / 4 % type->bits);
        return number_from_bits(type, choice & 1 ? -size : size);
    }
    if (!small && choice % 3 == 0)
        return number_from_bits(type, bits);
    const int exponent = small || choice % 3 == 1 ? 0 : (int)(choice / 3 % 11);
    return number_round(type, ldexpl((int64_t)bits, exponent - 63), ROUND_EVEN);
}

static real_list specials(const struct overload *overload, int number)
{
    const struct type *type = overload_argument(overload, number).type;
    const bool many = overload_arguments(overload) == 1;
    if (!(overload->row->traits & SMALL_INPUTS))
        return type->digits ? special_reals(type, many) : special_integers(type, many);
    real_list list = {0};
    for (int halves = 0; halves <= 2; halves++)
        add_signs(&list, type, halves / 2.0L);
    return list;
}

struct points points_make(const struct overload *overload)
{
    const int count = overload_arguments(overload);
    const size_t width = overload->width;
    real_list lists[MOST_ARGUMENTS] = {0};
    size_t pairs = 1;
    for (int i = 0; i < count; i++) {
        lists[i] = specials(overload, i);
        pairs *= i < 2 ? lists[i].count : 1;
    }
    struct points points = {.calls = count ? (pairs + SEEDED + width - 1) / width : 1};
    uint64_t state = 1;
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
        real *values = arena_alloc(points.calls * width * sizeof(*values));
        points.arguments[i] = values;
        if (!lists[i].count)
            continue;
        const struct operand operand = overload_argument(overload, i);
        for (size_t at = 0; at < points.calls * width; at++) {
            const size_t choices[] = {at, at / (lists[0].count ?: 1), next_bits(&state)};
            if (operand.width == 1 && at % width)
                values[at] = values[at - 1];
            else if (at < pairs)
                values[at] = lists[i].items[choices[i] % lists[i].count];
            else
                values[at] = seeded(operand.type, overload->row->traits & SMALL_INPUTS, &state);
        }
    }
    return points;
}
