/* bytecode/ranges.h: turning "each instruction lies in a node of a tree" into a table of nested ranges.
 *
 * Both the EH table and the FPI table are made so. A node gets a range for each run of code under it. The ranges come
 * out sorted by start, then the longer first, then parent before child, in time linear in the code and the ranges.
 */
#pragma once

#include "base/vec.h"

typedef struct Range {
    uint32_t start, end;
    uint32_t node;
    uint32_t parent; /* a range, or NO_INDEX */
} Range;

typedef struct RangeBuilder {
    Arena *arena;
    const uint32_t *parents; /* of each node, or NO_INDEX */
    bool *is_open;           /* for each node */
    uint32_t innermost;      /* the open range, or NO_INDEX */
    VEC(Range) ranges;
} RangeBuilder;

RangeBuilder ranges_new(Arena *arena, const uint32_t *parents, uint32_t node_count);

/* The code from `position` on lies in `node`, or in none for NO_INDEX. Returns the innermost range that covers it.
 * Positions must increase, and the last call, at the end of the code, is for no node. */
uint32_t ranges_move_to(RangeBuilder *builder, uint32_t position, uint32_t node);
