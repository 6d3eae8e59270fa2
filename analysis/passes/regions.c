/* analysis/passes/regions.c: takes blocks out of the exception nodes in which nothing can throw. Their handlers are
 * then unreachable, and are not emitted. */
#include "analysis/passes/passes.h"

void remove_quiet_regions(Optimizer *optimizer)
{
    const Func *func = optimizer->func;
    Arena *arena = &optimizer->workspace.arena;
    bool *is_kept = ARENA_ARRAY(arena, bool, func->nodes.count);
    uint32_t *stand_in = ARENA_ARRAY(arena, uint32_t, func->nodes.count);

    /* The runtime also finds live iterators by their nodes. A parent comes before its children. */
    for (uint32_t node = func->nodes.count; node-- > 0;) {
        const Region *region = &optimizer->flow.regions[node];
        is_kept[node] |= region->is_thrown_to || !region->is_entered || func->nodes.items[node].iterator != NO_INDEX;
        if (is_kept[node] && func->nodes.items[node].parent != NO_INDEX)
            is_kept[func->nodes.items[node].parent] = true;
    }
    for (uint32_t node = 0; node < func->nodes.count; node++) {
        uint32_t parent = func->nodes.items[node].parent;
        stand_in[node] = node;
        if (!is_kept[node]) {
            stand_in[node] = parent == NO_INDEX ? NO_INDEX : stand_in[parent];
            count_change(optimizer, PASS_REGIONS);
        }
    }
    VEC_EACH (block, func->blocks) {
        if ((*block)->node != NO_INDEX)
            (*block)->node = stand_in[(*block)->node];
    }
}
