/* repr/cfg.h: the edges of a function's graph, and walks over it.
 *
 * An exceptional edge leads from a block that can throw to its node, and from a node to its handlers and its parent.
 * Going through the nodes keeps the number of edges linear, however deeply they nest.
 */
#pragma once

#include "repr/repr.h"

/* Normal successor number `which`, or NO_INDEX past the last: the branch targets, and then the fallthrough. */
static inline uint32_t block_successor(const Block *block, uint32_t which)
{
    if (!block->code.count || !op_branches(VEC_LAST(block->code).op))
        return which == 0 ? block->fallthrough : NO_INDEX;

    const uint32_t *target = instruction_target(&VEC_LAST(block->code), which);
    if (target)
        return *target;
    return instruction_target(&VEC_LAST(block->code), which - 1) ? block->fallthrough : NO_INDEX;
}

/* The first block from `index` on, by fallthrough, that has code. It gives up after a few, as they may form a loop. */
uint32_t block_skip_empty(const Func *func, uint32_t index);

/* False where the block has only no-ops and jumps. Such a block has no exceptional edge. */
bool block_can_throw(const Block *block);

/* Handler block number `which`, or NO_INDEX past the last: the catches of a try, or the funclet of a fault. */
uint32_t node_handler(const ExceptionNode *node, uint32_t which);

/* A depth-first search that can go on from further entries. It takes linear time and no C stack. */
typedef struct CfgWalk {
    const Func *func;
    Arena *arena;
    bool *reached_blocks, *reached_nodes;
    const uint32_t *sole_successors; /* if set: for each block, the only successor to follow, or NO_INDEX for all */
    IndexList postorder;             /* of the blocks reached so far */
    VEC(struct CfgVisit) path;
} CfgWalk;

CfgWalk cfg_walk_new(const Func *func, Arena *arena);

/* Adds the blocks that `entry` reaches and no earlier entry did. A fallthrough is visited last, so that in reverse
 * postorder it comes next wherever it can. */
void cfg_walk_from(CfgWalk *walk, uint32_t entry);

/* From the main entry, and then from each DV entry. */
void cfg_walk_from_entries(CfgWalk *walk);

/* The blocks that the main entry or a DV entry reaches. Each precedes its successors, except along back edges. */
IndexList cfg_reverse_postorder(const Func *func, Arena *arena);
