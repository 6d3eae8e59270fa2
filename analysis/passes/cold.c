/* analysis/passes/cold.c: marks the blocks from which every path ends in a throw. The emitter moves them behind the
 * rest, so the code that mostly runs lies together and falls through its tests. */
#include "analysis/passes/passes.h"
#include "repr/cfg.h"

static bool only_leads_to_throw(const Func *func, const Block *block)
{
    Opcode last = block->code.count ? VEC_LAST(block->code).op : OP_Nop;
    uint32_t which = 0, next;

    for (; (next = block_successor(block, which)) != NO_INDEX; which++) {
        if (!func->blocks.items[next]->cold)
            return false;
    }
    return which || last == OP_Throw || last == OP_MatchError || last == OP_MissingReturn;
}

/* Successors come first, other than along a back edge. So a loop stays warm even if only a throw ends it. */
void mark_cold_blocks(Optimizer *optimizer)
{
    const IndexList *order = &optimizer->flow.order;

    for (uint32_t rank = order->count; rank-- > 0;) {
        Block *block = optimizer->func->blocks.items[order->items[rank]];
        if (!block->cold && only_leads_to_throw(optimizer->func, block))
            block->cold = count_change(optimizer, PASS_COLD);
    }
}
