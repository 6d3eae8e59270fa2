#include "base/huge_pages.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33) && !defined(KILN_PLAIN_MALLOC)

enum {
    HUGE_PAGE_SIZE = 2 << 20,
    USUAL_STEP = 128 << 10,
    LARGEST_SHARED_BLOCK = 32 << 20, /* the most that glibc allows. A larger one is a mapping, and is given back */
    HEADER_ROOM = 64
};

/* One touch of a small page spoils the huge page around it, and malloc writes a header after each block. So a block
 * that is never used or freed takes the heap to just before a boundary, and asking for it is what lengthens the heap.
 */
const void *huge_pages_provide(size_t size, const void *known_end)
{
    char *end = sbrk(0);

    if (end == known_end)
        return end;
    size_t gap = align_up((uintptr_t)end + 2 * (size_t)HEADER_ROOM, HUGE_PAGE_SIZE) - (uintptr_t)end;

    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_THRESHOLD, LARGEST_SHARED_BLOCK);
    mallopt(M_TOP_PAD, (int)size);
    UNUSED void *volatile filler = malloc(mallinfo2().keepcost + gap - HEADER_ROOM);
    mallopt(M_TOP_PAD, USUAL_STEP); /* NOLINT(clang-analyzer-unix.Malloc) */

    char *new_end = sbrk(0);
    if (new_end > end + gap)
        madvise(end + gap, (size_t)(new_end - end) - gap, MADV_HUGEPAGE);
    return new_end;
}

#else

const void *huge_pages_provide(UNUSED size_t size, const void *known_end)
{
    return known_end;
}

#endif
