/* value/heap.h: the allocator behind PHP values: free lists by size class, on top of malloc.
 *
 * Frees are sized, so blocks carry no header. Destroying the heap frees every block at once, which is what lets a
 * fatal error abandon any operation. Allocation never fails: past the limit it calls `exhausted`, which does not
 * return.
 */
#pragma once

#include "base/common.h"

enum {
    HEAP_GRANULE = 16,
    HEAP_SMALL_LIMIT = 1024,
    HEAP_SMALL_CLASSES = HEAP_SMALL_LIMIT / HEAP_GRANULE + 1
};

/* Small classes count granules. Larger ones grow geometrically. */
typedef uint16_t SizeClass;

typedef struct Heap {
    struct FreeBlock *free_lists[HEAP_SMALL_CLASSES];
    size_t used, peak; /* bytes taken from the system: whole runs of small blocks, and large blocks */
    size_t limit;
    size_t watermark; /* when `used` passes it, `grown` is called; it must not allocate */
    void (*grown)(struct Heap *heap);
    void (*exhausted)(struct Heap *heap, size_t requested);
    struct HeapBacking *backing;
} Heap;

typedef struct FreeBlock {
    struct FreeBlock *next;
} FreeBlock;

/* Starts with no limit and no watermark. A heap may move between threads, but has one user at a time. */
void heap_init(Heap *heap);
void heap_destroy(Heap *heap);

/* Where its small blocks come from. Others may take from it what can last until the heap is destroyed. */
struct Reservoir *heap_reservoir(const Heap *heap);

/* `used` less what lies in the free lists. Costs time in proportion to those. */
size_t heap_live_bytes(const Heap *heap);

SizeClass heap_large_class(size_t size);
size_t heap_large_class_size(SizeClass size_class);
void *heap_alloc_slowly(Heap *heap, SizeClass size_class) __attribute__((returns_nonnull));
void heap_free_slowly(Heap *heap, void *block, SizeClass size_class);

/* Keeps the first `kept` bytes. */
void *heap_resize_class(Heap *heap, void *block, SizeClass from, SizeClass to, size_t kept);

ALWAYS_INLINE SizeClass heap_class(size_t size)
{
    return LIKELY(size <= HEAP_SMALL_LIMIT) ? (SizeClass)((size + HEAP_GRANULE - 1) / HEAP_GRANULE)
                                            : heap_large_class(size);
}

ALWAYS_INLINE size_t heap_class_size(SizeClass size_class)
{
    return LIKELY(size_class < HEAP_SMALL_CLASSES) ? (size_t)size_class * HEAP_GRANULE
                                                   : heap_large_class_size(size_class);
}

/* Blocks are aligned to 16 bytes and not zeroed. Under KILN_PLAIN_MALLOC the free lists stay empty. */
ALWAYS_INLINE void *heap_alloc_class(Heap *heap, SizeClass size_class)
{
    if (UNLIKELY(size_class >= HEAP_SMALL_CLASSES || !heap->free_lists[size_class]))
        return heap_alloc_slowly(heap, size_class);
    FreeBlock *block = heap->free_lists[size_class];
    heap->free_lists[size_class] = block->next;
    /* Once a program has run for a while its free blocks are scattered, and the next would be a cache miss. */
    __builtin_prefetch(block->next, 1);
    return block;
}

ALWAYS_INLINE void heap_free_class(Heap *heap, void *block, SizeClass size_class)
{
#ifndef KILN_PLAIN_MALLOC
    if (LIKELY(size_class < HEAP_SMALL_CLASSES)) {
        ((FreeBlock *)block)->next = heap->free_lists[size_class];
        heap->free_lists[size_class] = block;
        return;
    }
#endif
    heap_free_slowly(heap, block, size_class);
}

/* A size of zero is allowed. */
ALWAYS_INLINE void *heap_alloc(Heap *heap, size_t size)
{
    return heap_alloc_class(heap, heap_class(size));
}

ALWAYS_INLINE void heap_free(Heap *heap, void *block, size_t size)
{
    heap_free_class(heap, block, heap_class(size));
}

/* `block` may be NULL. */
void *heap_resize(Heap *heap, void *block, size_t from, size_t to);
