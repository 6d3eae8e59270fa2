/* value/heap_spares.h: setting free blocks aside, so that using them again counts as growth.
 *
 * Nothing counts what the free lists hand out. Without this, a heap that a collection has emptied would have to fill
 * again and then grow before its watermark could call for the next one.
 */
#pragma once

#include "value/heap.h"

/* Returns about how many bytes are in use. From then on, the watermark falls as these blocks are handed out again.
 * Costs time in proportion to the blocks that were freed since the last call. */
size_t heap_set_spares_aside(Heap *heap);
