/* base/reservoir.h: memory that is handed out in order and freed all at once, for the arenas and the heap of one owner.
 *
 * The first touch of a page costs a fault, and those add up to a third of a short program's time. So a reservoir that
 * has outgrown its first block may ask for huge pages, which take one fault for every 512. Its users share it so that
 * only one such page is ever partly used. A zeroed Reservoir is empty and ready.
 */
#pragma once

#include "base/common.h"

typedef struct Reservoir {
    char *next;
    size_t room;
    struct ReservoirBlock *blocks; /* newest first */
    bool wants_huge_pages;
} Reservoir;

/* Unset, and aligned to 16 bytes. NULL if the system has no memory left. */
void *reservoir_take(Reservoir *reservoir, size_t size);
void reservoir_free(Reservoir *reservoir);
