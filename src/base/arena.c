#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One allocation a block, so that a sanitizer sees each one's bounds. */
struct block {
    struct block *next;
    max_align_t data[];
};

static struct block *blocks;

void *arena_alloc(size_t size)
{
    struct block *block = calloc(1, sizeof(*block) + size);
    if (!block) {
        fputs("clsetup: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    block->next = blocks;
    blocks = block;
    return block->data;
}

void *arena_grow(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so it needs no field of its own. */
    if (items && (count & (count - 1)) != 0)
        return items;
    void *larger = arena_alloc((count ? count * 2 : 1) * size);
    if (items)
        memcpy(larger, items, count * size);
    return larger;
}

void *any_vec_add(struct any_vec *vec, size_t size)
{
    vec->items = arena_grow(vec->items, vec->count, size);
    return vec->items + size * vec->count++;
}
