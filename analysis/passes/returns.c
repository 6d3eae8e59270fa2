/* analysis/passes/returns.c: gives each arm of a conditional its own return, so that each is checked by its own type
 * and none needs a jump. */
#include "analysis/passes/passes.h"
#include "repr/cfg.h"

static bool only_returns(const Block *block)
{
    const Instruction *code = block->code.items;

    return (block->code.count == 1 && code[0].op == OP_Return) ||
           (block->code.count == 2 && code[0].op == OP_CheckReturn && code[1].op == OP_Return);
}

void copy_returns(Optimizer *optimizer)
{
    const Func *func = optimizer->func;

    VEC_EACH (each, func->blocks) {
        Block *block = *each;
        if (block->fallthrough == NO_INDEX || !block->code.count || instruction_ends_block(&VEC_LAST(block->code)))
            continue;
        const Block *exit = func->blocks.items[block_skip_empty(func, block->fallthrough)];
        if (!only_returns(exit) || exit->node != block->node)
            continue;
        VEC_EACH (instruction, exit->code)
            VEC_PUSH(&optimizer->unit->arena, block->code, *instruction);
        block->fallthrough = NO_INDEX;
        count_change(optimizer, PASS_RETURNS);
    }
}
