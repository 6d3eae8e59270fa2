/* value/mapped_blocks.h: the heap's largest blocks, each a mapping of its own.
 *
 * Such a block grows without being copied, leaves no hole behind, and goes back to the system when it is freed.
 */
#pragma once

#include "base/common.h"

#ifdef KILN_PLAIN_MALLOC
#define SMALLEST_MAPPED_BLOCK SIZE_MAX
#else
#define SMALLEST_MAPPED_BLOCK ((size_t)4 << 20)
#endif

/* A zeroed one is empty and ready. */
typedef struct MappedBlocks {
    struct Mapping *first;
    void *spare; /* a freed one of modest size, for a loop that makes one after another. It stays in the list */
    size_t latest_length;
} MappedBlocks;

/* Makes a block, aligned to 16 bytes, if `block` is NULL. NULL if the system refuses, and then `block` is unchanged. */
void *mapped_block_resize(MappedBlocks *blocks, void *block, size_t size, bool wants_huge_pages);
void mapped_block_free(MappedBlocks *blocks, void *block);
void mapped_blocks_free_all(MappedBlocks *blocks);
