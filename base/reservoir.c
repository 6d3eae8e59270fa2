#include "base/reservoir.h"

#include <stdlib.h>

#include "base/huge_pages.h"

typedef struct ReservoirBlock {
    _Alignas(16) struct ReservoirBlock *older;
} ReservoirBlock;

enum {
    FIRST_BLOCK_SIZE = 112 << 10, /* enough for a program that does next to nothing */
    BLOCK_SIZE = 32 << 10,        /* small, so that it fits where malloc has freed something */
    HUGE_PAGES_STEP = 32 << 20,
    /* More than this gets a block to itself, rather than leave the rest of the current one unused. */
    LARGEST_SHARE = BLOCK_SIZE / 4
};

static void *add_block(Reservoir *reservoir, size_t size)
{
    if (reservoir->wants_huge_pages && reservoir->blocks)
        reservoir->end_of_huge_pages = huge_pages_provide(HUGE_PAGES_STEP, reservoir->end_of_huge_pages);

    ReservoirBlock *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;
    block->older = reservoir->blocks;
    reservoir->blocks = block;
    return block + 1;
}

static bool grow(Reservoir *reservoir)
{
    size_t size = reservoir->next ? BLOCK_SIZE : FIRST_BLOCK_SIZE;
    char *start = add_block(reservoir, size);

    if (!start)
        return false;
    reservoir->next = start;
    reservoir->room = size;
    return true;
}

void *reservoir_take(Reservoir *reservoir, size_t size)
{
    size = align_up(size, sizeof(ReservoirBlock));
    if (size > reservoir->room && size > LARGEST_SHARE)
        return add_block(reservoir, size);
    if (size > reservoir->room && !grow(reservoir))
        return NULL;
    reservoir->room -= size;
    reservoir->next += size;
    return reservoir->next - size;
}

void reservoir_free(Reservoir *reservoir)
{
    for (ReservoirBlock *block = reservoir->blocks, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *reservoir = (Reservoir){0};
}
