/* value/heap.c: the slow paths of the heap: runs of small blocks, and large blocks.
 *
 * Invariant: each large block that is not a mapping starts with a Link and is in the heap's one ring, so the heap can
 * free them all.
 */
#include "value/heap.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/reservoir.h"
#include "value/heap_spares.h"
#include "value/mapped_blocks.h"

enum {
    FIRST_RUN_SIZE = 2048, /* small, so that a short program touches few pages */
    RUN_DOUBLINGS = 4,
    BATCH_SIZE = 16384,
    STEP_BITS = 3, /* there are 2^STEP_BITS large classes to each doubling */
    SMALL_LIMIT_BITS = 10,
    HEADER_ROOM = 32,
    /* A few freed blocks of each class up to 16 KiB are kept, as malloc takes a while over those. */
    KEPT_CLASSES = 4 << STEP_BITS,
    KEPT_PER_CLASS = 2
};

/* No machine has this much. Larger requests share one class, which is always refused. */
#define ABSURD_SIZE ((size_t)1 << 46)

typedef struct Link {
    struct Link *previous, *next;
} Link;

/* The first block of a free list that has been set aside. */
typedef struct Batch {
    FreeBlock first;
    struct Batch *next;
} Batch;

typedef struct HeapBacking {
    Link ring;
    Reservoir reservoir;
    MappedBlocks mapped;
    Batch *spares[HEAP_SMALL_CLASSES];
    size_t spare_size;
    uint8_t doublings[HEAP_SMALL_CLASSES];
    struct Kept {
        size_t count;
        void *blocks[KEPT_PER_CLASS]; /* they stay in the ring */
    } kept[KEPT_CLASSES];
} HeapBacking;

static_assert(sizeof(Link) == HEAP_GRANULE, "a link keeps the block after it aligned");
static_assert(HEAP_SMALL_LIMIT == 1 << SMALL_LIMIT_BITS, "large classes start at a power of two");

static void exit_for_lack_of_memory(UNUSED Heap *heap, UNUSED size_t requested)
{
    out_of_memory();
}

void heap_init(Heap *heap)
{
    HeapBacking *backing = must_calloc(1, sizeof *backing);
    backing->ring = (Link){&backing->ring, &backing->ring};
    *heap = (Heap){.limit = SIZE_MAX, .watermark = SIZE_MAX, .exhausted = exit_for_lack_of_memory, .backing = backing};
}

void heap_destroy(Heap *heap)
{
    Link *ring = &heap->backing->ring;
    for (Link *link = ring->next, *next; link != ring; link = next) {
        next = link->next;
        free(link);
    }
    mapped_blocks_free_all(&heap->backing->mapped);
    reservoir_free(&heap->backing->reservoir);
    free(heap->backing);
    *heap = (Heap){0};
}

Reservoir *heap_reservoir(const Heap *heap)
{
    return &heap->backing->reservoir;
}

/* Each class has room for a round size and a small header, as that is what growing arrays ask for. */
SizeClass heap_large_class(size_t size)
{
    size_t last_byte = MAX(MIN(size, ABSURD_SIZE) - HEADER_ROOM - 1, (size_t)HEAP_SMALL_LIMIT);
    unsigned top_bit = 63 - (unsigned)__builtin_clzll(last_byte);
    size_t step = (last_byte >> (top_bit - STEP_BITS)) - (1 << STEP_BITS);
    return (SizeClass)(HEAP_SMALL_CLASSES + ((top_bit - SMALL_LIMIT_BITS) << STEP_BITS) + step);
}

size_t heap_large_class_size(SizeClass size_class)
{
    unsigned rank = size_class - HEAP_SMALL_CLASSES;
    size_t steps = (1 << STEP_BITS) + rank % (1 << STEP_BITS) + 1;
    return (steps << (SMALL_LIMIT_BITS - STEP_BITS + (rank >> STEP_BITS))) + HEADER_ROOM;
}

/* Even an empty block must hold the link of a free list. */
static size_t block_size(SizeClass size_class)
{
    return size_class ? heap_class_size(size_class) : HEAP_GRANULE;
}

size_t heap_live_bytes(const Heap *heap)
{
    size_t live = heap->used - heap->backing->spare_size;
    for (unsigned size_class = 0; size_class < HEAP_SMALL_CLASSES; size_class++) {
        for (const FreeBlock *block = heap->free_lists[size_class]; block; block = block->next)
            live -= block_size((SizeClass)size_class);
    }
    return live;
}

static size_t batch_size(SizeClass size_class)
{
    return BATCH_SIZE / block_size(size_class) * block_size(size_class);
}

/* What does not fill a batch stays in the list. */
static void set_aside(Heap *heap, SizeClass size_class)
{
    HeapBacking *backing = heap->backing;
    FreeBlock **list = &heap->free_lists[size_class];
    const size_t count = BATCH_SIZE / block_size(size_class);

    for (;;) {
        FreeBlock *last = *list;
        for (size_t i = 1; i < count && last; i++)
            last = last->next;
        if (!last)
            return;

        Batch *batch = (Batch *)*list;
        *list = last->next;
        last->next = NULL;
        batch->next = backing->spares[size_class];
        backing->spares[size_class] = batch;
        backing->spare_size += batch_size(size_class);
    }
}

size_t heap_set_spares_aside(Heap *heap)
{
    for (unsigned size_class = 0; size_class < HEAP_SMALL_CLASSES; size_class++)
        set_aside(heap, (SizeClass)size_class);
    return heap->used - heap->backing->spare_size;
}

static _Noreturn COLD void refuse(Heap *heap, size_t requested)
{
    heap->exhausted(heap, requested);
    out_of_memory();
}

static void check_limit(Heap *heap, size_t extra, size_t requested)
{
    if (UNLIKELY(requested >= ABSURD_SIZE || heap->used + extra > heap->limit))
        refuse(heap, requested);
}

static void count_growth(Heap *heap, size_t extra)
{
    heap->used += extra;
    heap->peak = MAX(heap->peak, heap->used);
    if (UNLIKELY(heap->used > heap->watermark) && heap->grown)
        heap->grown(heap);
}

/* Makes a block if `block` is NULL. */
static void *resize_mapped(Heap *heap, void *block, size_t size)
{
    HeapBacking *backing = heap->backing;

    block = mapped_block_resize(&backing->mapped, block, size, backing->reservoir.wants_huge_pages);
    if (UNLIKELY(!block))
        refuse(heap, size);
    return block;
}

static void *alloc_large(Heap *heap, size_t size)
{
    if (UNLIKELY(size >= SMALLEST_MAPPED_BLOCK))
        return resize_mapped(heap, NULL, size);

    Link *ring = &heap->backing->ring, *link = malloc(sizeof(Link) + size);
    if (UNLIKELY(!link))
        refuse(heap, size);
    *link = (Link){ring, ring->next};
    ring->next->previous = link;
    ring->next = link;
    return link + 1;
}

#ifndef KILN_PLAIN_MALLOC
static void *alloc_from_spares(Heap *heap, SizeClass size_class)
{
    HeapBacking *backing = heap->backing;
    Batch *batch = backing->spares[size_class];

    backing->spares[size_class] = batch->next;
    backing->spare_size -= batch_size(size_class);
    heap->free_lists[size_class] = batch->first.next;
    if (heap->watermark != SIZE_MAX)
        heap->watermark -= MIN(heap->watermark, batch_size(size_class));
    count_growth(heap, 0);
    return batch;
}

/* Returns the first block of a new run, and makes the others the free list, in address order. */
static void *alloc_from_new_run(Heap *heap, SizeClass size_class)
{
    HeapBacking *backing = heap->backing;
    size_t size = block_size(size_class);
    size_t run_size = ((size_t)FIRST_RUN_SIZE << backing->doublings[size_class]) / size * size;

    check_limit(heap, run_size, run_size);
    backing->doublings[size_class] += backing->doublings[size_class] < RUN_DOUBLINGS;

    char *run = reservoir_take(&backing->reservoir, run_size);
    if (UNLIKELY(!run))
        refuse(heap, run_size);
    FreeBlock **tail = &heap->free_lists[size_class];
    for (char *block = run + size; block < run + run_size; block += size) {
        *tail = (FreeBlock *)block;
        tail = &((FreeBlock *)block)->next;
    }
    *tail = NULL;
    count_growth(heap, run_size);
    return run;
}
#endif

/* NULL if blocks of the class are not kept. */
static struct Kept *kept_of(UNUSED const Heap *heap, UNUSED SizeClass size_class)
{
#ifndef KILN_PLAIN_MALLOC
    if (size_class < HEAP_SMALL_CLASSES + KEPT_CLASSES)
        return &heap->backing->kept[size_class - HEAP_SMALL_CLASSES];
#endif
    return NULL;
}

void *heap_alloc_slowly(Heap *heap, SizeClass size_class)
{
#ifndef KILN_PLAIN_MALLOC
    if (size_class < HEAP_SMALL_CLASSES)
        return heap->backing->spares[size_class] ? alloc_from_spares(heap, size_class)
                                                 : alloc_from_new_run(heap, size_class);
#endif
    size_t size = block_size(size_class);
    check_limit(heap, size, size);
    struct Kept *kept = kept_of(heap, size_class);
    void *block = kept && kept->count ? kept->blocks[--kept->count] : alloc_large(heap, size);
    count_growth(heap, size);
    return block;
}

void heap_free_slowly(Heap *heap, void *block, SizeClass size_class)
{
    struct Kept *kept = kept_of(heap, size_class);
    Link *link = (Link *)block - 1;

    heap->used -= block_size(size_class);
    if (kept && kept->count < KEPT_PER_CLASS) {
        kept->blocks[kept->count++] = block;
        return;
    }
    if (UNLIKELY(block_size(size_class) >= SMALLEST_MAPPED_BLOCK)) {
        mapped_block_free(&heap->backing->mapped, block);
        return;
    }
    link->previous->next = link->next;
    link->next->previous = link->previous;
    free(link);
}

static void *resize_linked(Heap *heap, void *block, size_t size)
{
    Link *link = realloc((Link *)block - 1, sizeof(Link) + size);
    if (UNLIKELY(!link))
        refuse(heap, size);
    link->previous->next = link->next->previous = link;
    return link + 1;
}

static void *grow_large(Heap *heap, void *block, SizeClass from_class, size_t to, size_t kept)
{
    size_t from = heap_large_class_size(from_class);
    void *grown;

    check_limit(heap, to - from, to);
    if (to < SMALLEST_MAPPED_BLOCK) {
        grown = resize_linked(heap, block, to);
    } else if (from >= SMALLEST_MAPPED_BLOCK) {
        grown = resize_mapped(heap, block, to);
    } else {
        grown = memcpy(resize_mapped(heap, NULL, to), block, MIN(kept, from));
        heap_free_slowly(heap, block, from_class);
        from = 0;
    }
    count_growth(heap, to - from);
    return grown;
}

void *heap_resize_class(Heap *heap, void *block, SizeClass from, SizeClass to, size_t kept)
{
    if (from == to)
        return block;
    if (from >= HEAP_SMALL_CLASSES && to > from)
        return grow_large(heap, block, from, heap_large_class_size(to), kept);
    void *moved = memcpy(heap_alloc_class(heap, to), block, MIN(kept, heap_class_size(to)));
    heap_free_class(heap, block, from);
    return moved;
}

void *heap_resize(Heap *heap, void *block, size_t from, size_t to)
{
    return block ? heap_resize_class(heap, block, heap_class(from), heap_class(to), from) : heap_alloc(heap, to);
}
