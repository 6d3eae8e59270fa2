/* analysis/passes/tails.c: gives each arm of a conditional its own copy of what consumes its value. A return is then
 * checked by that arm's type and needs no jump, and a store takes the value from where it is made. */
#include "analysis/passes/passes.h"
#include "repr/cfg.h"

static bool runs_on(const Block *block)
{
    return block->fallthrough != NO_INDEX && !(block->code.count && instruction_ends_block(&VEC_LAST(block->code)));
}

static bool only_returns(const Block *block)
{
    const Instruction *code = block->code.items;

    return (block->code.count == 1 && code[0].op == OP_Return) ||
           (block->code.count == 2 && code[0].op == OP_CheckReturn && code[1].op == OP_Return);
}

static void copy_return(Optimizer *optimizer, Block *block)
{
    const Block *exit = optimizer->func->blocks.items[block_skip_empty(optimizer->func, block->fallthrough)];

    if (!only_returns(exit) || exit->node != block->node)
        return;
    VEC_EACH (instruction, exit->code)
        VEC_PUSH(&optimizer->unit->arena, block->code, *instruction);
    block->fallthrough = NO_INDEX;
    count_change(optimizer, PASS_TAILS);
}

static bool starts_by_consuming(const Block *block)
{
    const Instruction *first = block->code.items;

    return block->code.count &&
           (first->op == OP_Pop || (first->op == OP_SetLocal && operand_kind(first->imm[1].operand) == OPERAND_STACK));
}

/* For each block, whether all that lead to it are earlier, are in its region, and simply run on into it. */
static const bool *find_plain_joins(const Func *func, const IndexList *order, Arena *arena)
{
    bool *is_plain = ARENA_ARRAY(arena, bool, func->blocks.count);
    bool *is_ruled_out = ARENA_ARRAY(arena, bool, func->blocks.count);
    uint32_t next;

    VEC_EACH (node, func->nodes) {
        for (uint32_t which = 0; (next = node_handler(node, which)) != NO_INDEX; which++)
            is_ruled_out[next] = true;
    }
    VEC_EACH (index, *order) {
        const Block *block = func->blocks.items[*index];
        is_ruled_out[*index] = true;
        for (uint32_t which = 0; (next = block_successor(block, which)) != NO_INDEX; which++) {
            is_ruled_out[next] |= !runs_on(block) || func->blocks.items[next]->node != block->node;
            is_plain[next] = !is_ruled_out[next];
        }
    }
    return is_plain;
}

/* Later blocks come first, so a store rises through nested conditionals. */
static void raise_stores(Optimizer *optimizer, const IndexList *order)
{
    const Func *func = optimizer->func;
    const bool *is_plain_join = find_plain_joins(func, order, &optimizer->workspace.arena);
    const Instruction **raised = ARENA_ARRAY(&optimizer->workspace.arena, const Instruction *, func->blocks.count);

    for (uint32_t rank = order->count; rank-- > 0;) {
        uint32_t index = order->items[rank];
        Block *block = func->blocks.items[index];

        if (block->fallthrough != NO_INDEX && raised[block->fallthrough])
            VEC_PUSH(&optimizer->unit->arena, block->code, *raised[block->fallthrough]);
        if (is_plain_join[index] && starts_by_consuming(block)) {
            raised[index] = block->code.items++;
            block->code.count--;
            block->code.capacity = block->code.count;
            count_change(optimizer, PASS_TAILS);
        }
    }
}

void copy_tails(Optimizer *optimizer)
{
    bool has_stores = false;

    VEC_EACH (block, optimizer->func->blocks) {
        if (!runs_on(*block))
            continue;
        has_stores |= starts_by_consuming(optimizer->func->blocks.items[(*block)->fallthrough]);
        if ((*block)->code.count)
            copy_return(optimizer, *block);
    }
    if (has_stores) {
        IndexList order = cfg_reverse_postorder(optimizer->func, &optimizer->workspace.arena);
        raise_stores(optimizer, &order);
    }
}
