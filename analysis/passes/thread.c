/* analysis/passes/thread.c: jump threading and block merging. */
#include "analysis/passes/passes.h"
#include "repr/cfg.h"

static void skip_empty(Optimizer *optimizer, uint32_t *target)
{
    uint32_t last = block_skip_empty(optimizer->func, *target);

    optimizer->stats.changes[PASS_THREAD] += last != *target;
    *target = last;
}

/* A block that pushes a boolean for the next to branch on can go straight to the outcome. */
static void thread_constant(Optimizer *optimizer, Block *block)
{
    const Block *next = optimizer->func->blocks.items[block->fallthrough];
    const Instruction *push = &VEC_LAST(block->code), *branch = next->code.items;

    if (push->op != OP_Push || !operand_is_literal(push->imm[0].operand, MAY_BE_BOOL) || next->code.count != 1 ||
        (branch->op != OP_JumpIf && branch->op != OP_JumpUnless) ||
        operand_kind(branch->imm[0].operand) != OPERAND_STACK || next->node != block->node)
        return;
    bool is_taken = (push->imm[0].operand.literal->tag == KIND_TRUE) == (branch->op == OP_JumpIf);
    block->fallthrough = is_taken ? branch->imm[1].index : next->fallthrough;
    block->code.count--;
    count_change(optimizer, PASS_THREAD);
}

static void thread_block(Optimizer *optimizer, Block *block)
{
    uint32_t *target;

    for (uint32_t which = 0; block->code.count && (target = instruction_target(&VEC_LAST(block->code), which)); which++)
        skip_empty(optimizer, target);
    if (block->fallthrough == NO_INDEX)
        return;
    skip_empty(optimizer, &block->fallthrough);
    if (block->code.count)
        thread_constant(optimizer, block);
}

/* An entry or a handler counts as two. */
static uint32_t *count_predecessors(const Func *func, const IndexList *order, Arena *arena)
{
    uint32_t *counts = ARENA_ARRAY(arena, uint32_t, func->blocks.count), next;

    counts[func->main_entry] = 2;
    VEC_EACH (entry, func->default_entries) {
        if (*entry != NO_INDEX)
            counts[*entry] = 2;
    }
    VEC_EACH (node, func->nodes) {
        for (uint32_t which = 0; (next = node_handler(node, which)) != NO_INDEX; which++)
            counts[next] = 2;
    }
    VEC_EACH (block, *order) {
        for (uint32_t which = 0; (next = block_successor(func->blocks.items[*block], which)) != NO_INDEX; which++)
            counts[next]++;
    }
    return counts;
}

static void merge_successors(Optimizer *optimizer, Block *block, const uint32_t *predecessor_counts)
{
    while (block->fallthrough != NO_INDEX && predecessor_counts[block->fallthrough] == 1 &&
           !(block->code.count && instruction_ends_block(&VEC_LAST(block->code)))) {
        Block *next = optimizer->func->blocks.items[block->fallthrough];
        if (next == block || next->node != block->node || next->cold != block->cold)
            return;
        VEC_EACH (instruction, next->code)
            VEC_PUSH(&optimizer->unit->arena, block->code, *instruction);
        block->fallthrough = next->fallthrough;
        next->code.count = 0;
        next->fallthrough = NO_INDEX;
        count_change(optimizer, PASS_THREAD);
    }
}

void thread_jumps(Optimizer *optimizer)
{
    Func *func = optimizer->func;

    VEC_EACH (block, func->blocks)
        thread_block(optimizer, *block);
}

void merge_blocks(Optimizer *optimizer)
{
    const Func *func = optimizer->func;
    IndexList order = cfg_reverse_postorder(func, &optimizer->workspace.arena);
    const uint32_t *predecessor_counts = count_predecessors(func, &order, &optimizer->workspace.arena);

    VEC_EACH (block, order)
        merge_successors(optimizer, func->blocks.items[*block], predecessor_counts);
}
