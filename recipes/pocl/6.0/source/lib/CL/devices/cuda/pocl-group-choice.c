#include "pocl-group-choice.h"

enum {
    WARP_ITEMS = 32,
    IDEAL_ITEMS = 256,
    /* An image lies in tiles, and a buffer in rows. */
    IMAGE_WIDTH = 16,
};

struct divisors {
    unsigned values[IDEAL_ITEMS], count;
};

static void find_divisors(size_t number, size_t most, struct divisors *found)
{
    found->count = 0;
    for (unsigned divisor = 1; divisor <= most && divisor <= number; divisor++)
        if ((number >> 32 ? number % divisor : (unsigned)number % divisor) == 0)
            found->values[found->count++] = divisor;
}

/* Full warps count most, then that there are enough of them, and that neighbours work together. */
static float worth_of(unsigned width, unsigned items, unsigned ideal_width)
{
    const unsigned lanes = (items + WARP_ITEMS - 1) / WARP_ITEMS * WARP_ITEMS;
    const float narrower = (float)(width < ideal_width ? width : ideal_width);
    const float wider = (float)(width < ideal_width ? ideal_width : width);
    return (float)items / (float)lanes * (float)items / (float)(items + WARP_ITEMS) * narrower /
           (narrower + 2) * (1 + narrower / wider / 16);
}

void pocl_cuda_choose_group(const size_t global[3], size_t most, size_t deepest, bool for_images,
                            size_t local[3])
{
    most = most < IDEAL_ITEMS ? most : IDEAL_ITEMS;
    struct divisors across;
    struct divisors down;
    struct divisors deep;
    find_divisors(global[0], most, &across);
    find_divisors(global[1], most, &down);
    find_divisors(global[2], most < deepest ? most : deepest, &deep);
    float best = 0;
    for (const unsigned *z = deep.values; z < deep.values + deep.count; z++)
        for (const unsigned *y = down.values; y < down.values + down.count; y++)
            for (const unsigned *x = across.values;
                 x < across.values + across.count && (size_t)*x * *y * *z <= most; x++) {
                const float worth =
                    worth_of(*x, *x * *y * *z, for_images ? IMAGE_WIDTH : IDEAL_ITEMS);
                if (worth > best) {
                    best = worth;
                    local[0] = *x, local[1] = *y, local[2] = *z;
                }
            }
}
