#include "analysis/passes/liveness.h"

#include "repr/cfg.h"

Liveness liveness_new(const Flow *flow)
{
    const Walk *walk = &flow->walk;
    Liveness liveness = {.flow = flow, .bits = ARENA_ARRAY(walk->arena, LocalSet, walk->tracked_locals)};
    LocalSet next = 1;

    for (uint32_t local = walk->func->info.params.count; local < walk->tracked_locals && next; local++) {
        if (!type_release_is_visible(walk->uses[local].stored)) {
            liveness.bits[local] = next;
            next <<= 1;
        }
    }
    liveness.taken_up = next - 1;
    return liveness;
}

static void note_use(void *context, uint32_t *local)
{
    Liveness *liveness = context;

    liveness->used_twice |= liveness->used & liveness_bit(liveness, *local);
    liveness->used |= liveness_bit(liveness, *local);
}

static LocalSet step_back(Liveness *liveness, const Instruction *instruction, LocalSet live)
{
    liveness->used = liveness->used_twice = 0;
    instruction_visit_locals(instruction, note_use, liveness);
    if (!instruction_is_store(instruction))
        return live | liveness->used;
    LocalSet stored = liveness_bit(liveness, instruction->imm[0].index) & ~liveness->used_twice;
    return (live | liveness->used) & ~stored;
}

static LocalSet caught_in(const Liveness *liveness, uint32_t node)
{
    return node == NO_INDEX ? 0 : liveness->caught[node];
}

LocalSet liveness_step_back(Liveness *liveness, const Block *block, const Instruction *instruction, LocalSet live)
{
    return step_back(liveness, instruction, live) | caught_in(liveness, block->node);
}

LocalSet liveness_at_end(const Liveness *liveness, const Block *block)
{
    LocalSet live = caught_in(liveness, block->node);
    uint32_t successor;

    for (uint32_t which = 0; (successor = block_successor(block, which)) != NO_INDEX; which++)
        live |= liveness->live_in[successor];
    return live;
}

static bool update_nodes(Liveness *liveness)
{
    const Func *func = liveness->flow->walk.func;
    bool changed = false;
    uint32_t handler;

    for (uint32_t node = 0; node < func->nodes.count; node++) {
        LocalSet caught = caught_in(liveness, func->nodes.items[node].parent);
        for (uint32_t which = 0; (handler = node_handler(&func->nodes.items[node], which)) != NO_INDEX; which++)
            caught |= liveness->live_in[handler];
        changed |= caught != liveness->caught[node];
        liveness->caught[node] = caught;
    }
    return changed;
}

/* The flow's order still has every block that is reachable, as the passes since have only cut edges short. */
void liveness_solve(Liveness *liveness)
{
    if (liveness->live_in)
        return;

    const Func *func = liveness->flow->walk.func;
    const IndexList *order = &liveness->flow->order;
    Arena *arena = liveness->flow->walk.arena;
    LocalSet *read = ARENA_ARRAY(arena, LocalSet, order->count), *passed = ARENA_ARRAY(arena, LocalSet, order->count);

    liveness->live_in = ARENA_ARRAY(arena, LocalSet, func->blocks.count);
    liveness->caught = ARENA_ARRAY(arena, LocalSet, func->nodes.count);
    for (uint32_t rank = 0; rank < order->count; rank++) {
        const Block *block = func->blocks.items[order->items[rank]];
        passed[rank] = ~(LocalSet)0;
        for (uint32_t at = block->code.count; at-- > 0;) {
            read[rank] = step_back(liveness, &block->code.items[at], read[rank]);
            if (instruction_is_store(&block->code.items[at]))
                passed[rank] &= ~liveness_bit(liveness, block->code.items[at].imm[0].index);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t rank = order->count; rank-- > 0;) {
            const Block *block = func->blocks.items[order->items[rank]];
            LocalSet live =
                read[rank] | (liveness_at_end(liveness, block) & passed[rank]) | caught_in(liveness, block->node);
            changed |= live != liveness->live_in[order->items[rank]];
            liveness->live_in[order->items[rank]] = live;
        }
        changed |= update_nodes(liveness);
    }
}
