/* Memory that lives until the process ends, and growable arrays on top of it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Zeroed memory. Never returns NULL: it ends the process instead. */
void *arena_alloc(size_t size) __attribute__((returns_nonnull));

/* Returns `items`, or a larger copy, with room for element number `count`. */
void *arena_grow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

#define NEW(type) ((type *)arena_alloc(sizeof(type)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A zeroed VEC is empty. Copies share their elements, so push to only one of them. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }

#define PUSH(vec, ...)                                                                             \
    do {                                                                                           \
        typeof(*(vec).items) pushed = __VA_ARGS__;                                                 \
        (vec).items = arena_grow((vec).items, (vec).count, sizeof(pushed));                        \
        (vec).items[(vec).count++] = pushed;                                                       \
    } while (0)

/* `vec` is evaluated more than once: name a variable, not a call. */
#define FOR_EACH(item, vec)                                                                        \
    for (typeof(*(vec).items) *(item) = (vec).items;                                               \
         (item) && (item) != (vec).items + (vec).count; (item)++)

/* Any VEC, for code that a table drives. */
struct any_vec {
    char *items;
    size_t count;
};

/* Appends a zeroed element of `size` bytes and returns it. */
void *any_vec_add(struct any_vec *vec, size_t size);
