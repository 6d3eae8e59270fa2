#include "base/reservoir.h"

#include <stdlib.h>
#include <sys/mman.h>

typedef struct ReservoirBlock {
    struct ReservoirBlock *older;
    size_t mapped_size; /* 0 for one from malloc */
} ReservoirBlock;

enum {
    FIRST_BLOCK_SIZE = 112 << 10, /* enough for a program that does next to nothing */
    BLOCK_SIZE = 256 << 10,
    HUGE_PAGE_SIZE = 2 << 20,
    MAPPING_SIZE = 16 << 20,
    /* More than this gets a block to itself, rather than leave the rest of the current one unused. */
    LARGEST_SHARE = BLOCK_SIZE / 4
};

static void *add_block(Reservoir *reservoir, ReservoirBlock *block, size_t mapped_size)
{
    if (!block)
        return NULL;
    *block = (ReservoirBlock){reservoir->blocks, mapped_size};
    reservoir->blocks = block;
    return block + 1;
}

/* Where the system has no huge pages, these are ordinary ones. */
static ReservoirBlock *map_huge_pages(void)
{
    char *start = mmap(NULL, MAPPING_SIZE + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;

    size_t before = align_up((uintptr_t)start, HUGE_PAGE_SIZE) - (uintptr_t)start;
    if (before)
        munmap(start, before);
    munmap(start + before + MAPPING_SIZE, HUGE_PAGE_SIZE - before);
    madvise(start + before, MAPPING_SIZE, MADV_HUGEPAGE);
    return (ReservoirBlock *)(start + before);
}

static bool grow(Reservoir *reservoir)
{
    char *start = NULL;
    size_t size = MAPPING_SIZE;

    if (reservoir->wants_huge_pages && reservoir->next)
        start = add_block(reservoir, map_huge_pages(), size);
    if (!start)
        start = add_block(reservoir, malloc(size = reservoir->next ? BLOCK_SIZE : FIRST_BLOCK_SIZE), 0);
    if (!start)
        return false;
    reservoir->next = start;
    reservoir->room = size - sizeof(ReservoirBlock);
    return true;
}

void *reservoir_take(Reservoir *reservoir, size_t size)
{
    size = align_up(size, sizeof(ReservoirBlock));
    if (size > reservoir->room && size > LARGEST_SHARE)
        return add_block(reservoir, malloc(sizeof(ReservoirBlock) + size), 0);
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
        if (block->mapped_size)
            munmap(block, block->mapped_size);
        else
            free(block);
    }
    *reservoir = (Reservoir){0};
}
