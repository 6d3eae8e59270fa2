/* base/reservoir.h: memory that is handed out in order and freed all at once, for the arenas and the heap of one owner.
 *
 * One that has outgrown its first block may turn the process to huge pages. A zeroed Reservoir is empty and ready.
 */
#pragma once

#include "base/common.h"

typedef struct Reservoir {
    char *next;
    size_t room;
    struct ReservoirBlock *blocks; /* newest first */
    bool wants_huge_pages;
    const void *end_of_huge_pages;
} Reservoir;

/* Unset, and aligned to 16 bytes. NULL if the system has no memory left. */
void *reservoir_take(Reservoir *reservoir, size_t size);
void reservoir_free(Reservoir *reservoir);
