/* analysis/passes/last_use.c: by the liveness of locals, removes dead stores, and moves values out at their last use.
 */
#include "analysis/passes/passes.h"

static bool is_always_set(const Optimizer *optimizer, Operand operand)
{
    return operand_kind(operand) == OPERAND_LOCAL && operand_local(operand) < optimizer->flow.walk.tracked_locals &&
           !optimizer->flow.walk.uses[operand_local(operand)].is_read_unset;
}

static void remove_dead_store(Optimizer *optimizer, Instruction *store, LocalSet live)
{
    Operand value = store->imm[1].operand;

    if (!(liveness_bit(&optimizer->liveness, store->imm[0].index) & ~live))
        return;
    if (operand_kind(value) == OPERAND_STACK)
        store->op = OP_Pop;
    else if (operand_kind(value) == OPERAND_LITERAL || is_always_set(optimizer, value))
        store->op = OP_Nop;
    optimizer->stats.changes[PASS_LAST_USE] += store->op != OP_InitLocal;
}

/* The operand whose value the instruction keeps or may write in place, so that the only count of it is worth having. */
static Operand *kept_operand(Instruction *instruction, KindMask *kinds)
{
    *kinds = MAY_BE_STRING | MAY_BE_ARRAY;
    switch (instruction->op) {
    case OP_Push: *kinds = MAY_BE_ARRAY; FALLTHROUGH;
    case OP_Concat:
    case OP_AppendElement: return &instruction->imm[0].operand;
    case OP_SetLocal:
    case OP_InitLocal:
    case OP_AddElement:
    case OP_Set: return &instruction->imm[1].operand;
    default: return NULL;
    }
}

static void move_last_use(Optimizer *optimizer, Instruction *instruction, LocalSet live)
{
    KindMask kinds;
    Operand *operand = kept_operand(instruction, &kinds);

    if (!operand || !is_always_set(optimizer, *operand))
        return;
    uint32_t local = operand_local(*operand);
    if (!(liveness_bit(&optimizer->liveness, local) & ~live & ~optimizer->liveness.used_twice) ||
        !type_is_counted(type_only(optimizer->flow.walk.uses[local].stored, kinds)))
        return;
    *operand = move_operand(local);
    count_change(optimizer, PASS_LAST_USE);
}

static void rewrite_block(Optimizer *optimizer, Block *block)
{
    LocalSet live = liveness_at_end(&optimizer->liveness, block);

    for (uint32_t at = block->code.count; at-- > 0;) {
        Instruction *instruction = &block->code.items[at];
        if (instruction->op == OP_InitLocal)
            remove_dead_store(optimizer, instruction, live);
        LocalSet before = liveness_step_back(&optimizer->liveness, block, instruction, live);
        move_last_use(optimizer, instruction, live);
        live = before;
    }
}

void optimize_last_uses(Optimizer *optimizer)
{
    if (!optimizer->liveness.taken_up)
        return;
    liveness_solve(&optimizer->liveness);
    VEC_EACH (block, optimizer->flow.order) {
        if (optimizer->flow.blocks[*block].is_reached)
            rewrite_block(optimizer, optimizer->func->blocks.items[*block]);
    }
}
