/* base/vec.h: typed lists that grow inside an arena. A zeroed list is empty. Growing moves the items. */
#pragma once

#include "base/arena.h"

#define VEC(Type)                                                                                                      \
    struct {                                                                                                           \
        __typeof__(Type) *items;                                                                                       \
        uint32_t count, capacity;                                                                                      \
    }

/* Returns a copy of `items` with room, unset, for at least one more, and updates `capacity`. */
void *vec_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t item_size);

/* Appends an item. `vec` is an lvalue without side effects; the item is evaluated before the list grows. */
#define VEC_PUSH(arena, vec, ...)                                                                                      \
    do {                                                                                                               \
        __typeof__(*(vec).items) pushed_ = __VA_ARGS__;                                                                \
        if ((vec).count >= (vec).capacity)                                                                             \
            (vec).items = vec_grow(arena, (vec).items, (vec).count, &(vec).capacity, sizeof(__typeof__(pushed_)));     \
        (vec).items[(vec).count++] = pushed_;                                                                          \
    } while (0)

/* Appends an item that the caller fills in, and gives its place. */
#define VEC_APPEND_UNSET(arena, vec)                                                                                   \
    ((vec).count >= (vec).capacity                                                                                     \
         ? (vec).items = vec_grow(arena, (vec).items, (vec).count, &(vec).capacity, sizeof *(vec).items)               \
         : NULL,                                                                                                       \
     &(vec).items[(vec).count++])

/* Makes `vec` a new list of `size` zeroed items. */
#define VEC_ALLOCATE(arena, vec, size)                                                                                 \
    ((vec).count = (vec).capacity = (size), (vec).items = ARENA_ARRAY(arena, __typeof__(*(vec).items), (vec).count))

#define VEC_LAST(vec) ((vec).items[(vec).count - 1])
#define VEC_POP(vec) ((vec).items[--(vec).count])

/* Loops with `item` pointing to each item. The list must not grow meanwhile. */
#define VEC_EACH(item, vec)                                                                                            \
    for (__typeof__ (&*(vec).items)(item) = (vec).items; (item) && (item) < (vec).items + (vec).count; (item)++)

typedef VEC(uint32_t) IndexList;
