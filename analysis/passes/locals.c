/* analysis/passes/locals.c: makes frames smaller. Locals that no instruction names are removed, and locals that are
 * never live together share a slot.
 *
 * Only locals of one type share, so that the slot stays unboxed. They are always set before they are read, so no
 * warning needs their names; and they hold nothing counted, so the first store to one need not release what another
 * left.
 */
#include "analysis/passes/passes.h"

enum {
    MOST_SHARERS = 8 * sizeof(LocalSet)
};

typedef struct Slot {
    uint32_t local; /* the first that has it */
    LocalSet sharers, conflicts;
} Slot;

typedef struct Sharing {
    LocalSet live_at_stores[MOST_SHARERS]; /* for each local's bit */
    Slot slots[MOST_SHARERS];
    uint32_t slot_count;
} Sharing;

static bool has_several(LocalSet set)
{
    return set & (set - 1);
}

static LocalSet choose_candidates(const Optimizer *optimizer, const uint32_t *is_used)
{
    const Walk *walk = &optimizer->flow.walk;
    LocalSet candidates = 0;

    for (uint32_t local = 0; local < walk->tracked_locals; local++) {
        const LocalUse *use = &walk->uses[local];
        if (is_used[local] && !use->is_read_unset && !use->is_set_unset && !type_is_counted(use->stored))
            candidates |= liveness_bit(&optimizer->liveness, local);
    }
    VEC_EACH (capture, optimizer->func->info.captures)
        candidates &= ~liveness_bit(&optimizer->liveness, capture->local);
    return candidates;
}

/* Whatever else writes a local also counts as reading it, so two that are live together are so at a store to one. */
static void find_conflicts(Sharing *sharing, Liveness *liveness, const Block *block)
{
    LocalSet live = liveness_at_end(liveness, block);

    for (uint32_t at = block->code.count; at-- > 0;) {
        const Instruction *instruction = &block->code.items[at];
        LocalSet stored = instruction_is_store(instruction) ? liveness_bit(liveness, instruction->imm[0].index) : 0;
        if (stored)
            sharing->live_at_stores[__builtin_ctzll(stored)] |= live;
        live = liveness_step_back(liveness, block, instruction, live);
    }
}

static LocalSet live_on_entry(const Liveness *liveness, const Func *func)
{
    LocalSet live = liveness->live_in[func->main_entry];

    VEC_EACH (entry, func->default_entries)
        live |= *entry == NO_INDEX ? 0 : liveness->live_in[*entry];
    return live;
}

/* The first local of the slot that this one gets. */
static uint32_t assign_slot(Sharing *sharing, const LocalInfo *locals, uint32_t local, LocalSet bit)
{
    LocalSet conflicts = sharing->live_at_stores[__builtin_ctzll(bit)];
    Slot *slot = sharing->slots;

    while (slot < sharing->slots + sharing->slot_count && ((slot->sharers & conflicts) || (slot->conflicts & bit) ||
                                                           locals[slot->local].type.bits != locals[local].type.bits))
        slot++;
    if (slot == sharing->slots + sharing->slot_count)
        sharing->slots[sharing->slot_count++].local = local;
    slot->sharers |= bit;
    slot->conflicts |= conflicts;
    return slot->local;
}

/* For each tracked local, the first that has its slot. NULL if none can share. */
static const uint32_t *share_slots(Optimizer *optimizer, const uint32_t *is_used)
{
    Liveness *liveness = &optimizer->liveness;
    const Flow *flow = &optimizer->flow;
    LocalSet candidates = choose_candidates(optimizer, is_used);

    if (!has_several(candidates))
        return NULL;
    Sharing sharing = {0};
    liveness_solve(liveness);
    VEC_EACH (block, flow->order)
        find_conflicts(&sharing, liveness, optimizer->func->blocks.items[*block]);
    candidates &= ~live_on_entry(liveness, optimizer->func);

    uint32_t *owners = ARENA_ARRAY(flow->walk.arena, uint32_t, flow->walk.tracked_locals);
    for (uint32_t local = 0; local < flow->walk.tracked_locals; local++) {
        LocalSet bit = liveness_bit(liveness, local) & candidates;
        owners[local] = bit ? assign_slot(&sharing, optimizer->func->locals.items, local, bit) : local;
    }
    return owners;
}

static void mark_used(void *numbers, uint32_t *local)
{
    ((uint32_t *)numbers)[*local] = true;
}

static void renumber(void *numbers, uint32_t *local)
{
    *local = ((const uint32_t *)numbers)[*local];
}

/* Instructions may share their paths and lists, so each gets its own before it is changed. */
static void visit_locals(Func *func, LocalVisitor *visit, uint32_t *numbers, bool changes)
{
    VEC_EACH (capture, func->info.captures)
        visit(numbers, &capture->local);
    VEC_EACH (block, func->blocks) {
        VEC_EACH (instruction, (*block)->code) {
            if (changes)
                instruction_unshare(&func->unit->arena, instruction);
            instruction_visit_locals(instruction, visit, numbers);
        }
    }
}

/* `numbers` has NO_INDEX for a local that is gone. No number has risen, so the masks still have room. */
static void renumber_masks(const Func *func, const uint32_t *numbers)
{
    VEC_EACH (block, func->blocks) {
        Instruction *assertion = (*block)->code.count > 1 ? &VEC_LAST((*block)->code) - 1 : NULL;
        if (!assertion || assertion->op != OP_AssertUncounted)
            continue;
        uint32_t renumbered = 0;
        for (uint32_t mask = assertion->imm[0].index; mask; mask &= mask - 1) {
            uint32_t number = numbers[__builtin_ctz(mask)];
            renumbered |= number == NO_INDEX ? 0 : 1U << number;
        }
        assertion->imm[0].index = renumbered;
    }
}

void compact_locals(Optimizer *optimizer)
{
    Func *func = optimizer->func;
    uint32_t kept = 0;

    if (optimizer->flow.walk.indexed->uses_names || func->locals.count == func->info.params.count)
        return;
    uint32_t *numbers = ARENA_ARRAY(&optimizer->workspace.arena, uint32_t, func->locals.count);
    visit_locals(func, mark_used, numbers, false);
    const uint32_t *owners = share_slots(optimizer, numbers);
    for (uint32_t local = 0; local < func->locals.count; local++) {
        if (owners && local < optimizer->flow.walk.tracked_locals && owners[local] != local) {
            numbers[local] = numbers[owners[local]];
            func->locals.items[numbers[local]].name = NULL;
        } else if (numbers[local] || local < func->info.params.count) {
            func->locals.items[kept] = func->locals.items[local];
            numbers[local] = kept++;
        } else {
            numbers[local] = NO_INDEX;
        }
    }
    if (kept == func->locals.count)
        return;
    optimizer->stats.changes[PASS_LOCALS] += func->locals.count - kept;
    func->locals.count = kept;
    visit_locals(func, renumber, numbers, true);
    renumber_masks(func, numbers);
}
