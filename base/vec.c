#include "base/vec.h"

#include "base/memory.h"

void *vec_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t item_size)
{
    if (count > UINT32_MAX / 2)
        out_of_memory();
    *capacity = MAX(2 * count, 4);
    void *grown = arena_alloc_unset(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}
