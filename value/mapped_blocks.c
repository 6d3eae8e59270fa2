#include "value/mapped_blocks.h"

#include <sys/mman.h>

typedef struct Mapping {
    _Alignas(16) size_t length;
    struct Mapping *previous, *next;
} Mapping;

enum {
    LONGEST_SPARE = 16 << 20
};

static Mapping **link_to(MappedBlocks *blocks, const Mapping *mapping)
{
    return mapping->previous ? &mapping->previous->next : &blocks->first;
}

void *mapped_block_resize(MappedBlocks *blocks, void *block, size_t size, bool wants_huge_pages)
{
    size_t length = sizeof(Mapping) + size;
    void *reused = block ? block : blocks->spare;
    Mapping *old = reused ? (Mapping *)reused - 1 : NULL;
    Mapping *mapping = old ? mremap(old, old->length, length, MREMAP_MAYMOVE)
                           : mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (mapping == MAP_FAILED)
        return NULL;
    if (!block)
        blocks->spare = NULL;
    if (!old && wants_huge_pages)
        madvise(mapping, length, MADV_HUGEPAGE);
    if (!old)
        mapping->next = blocks->first;
    blocks->latest_length = mapping->length = length;
    *link_to(blocks, mapping) = mapping;
    if (mapping->next)
        mapping->next->previous = mapping;
    return mapping + 1;
}

static void unmap(MappedBlocks *blocks, Mapping *mapping)
{
    *link_to(blocks, mapping) = mapping->next;
    if (mapping->next)
        mapping->next->previous = mapping->previous;
    munmap(mapping, mapping->length);
}

void mapped_block_free(MappedBlocks *blocks, void *block)
{
    Mapping *mapping = (Mapping *)block - 1;

    if (blocks->spare)
        unmap(blocks, (Mapping *)blocks->spare - 1);
    /* One that a much longer block has replaced will not be wanted again. */
    bool is_outgrown = blocks->latest_length > mapping->length + mapping->length / 2;
    blocks->spare = mapping->length <= LONGEST_SPARE && !is_outgrown ? block : NULL;
    if (!blocks->spare)
        unmap(blocks, mapping);
}

void mapped_blocks_free_all(MappedBlocks *blocks)
{
    while (blocks->first)
        unmap(blocks, blocks->first);
    blocks->spare = NULL;
}
