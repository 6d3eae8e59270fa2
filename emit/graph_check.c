#include "emit/graph_check.h"

bool locate_failure(const Func *func, Origin origin, Diagnostic *error)
{
    if (origin.instruction == NO_INDEX)
        return fail_within(error, "block %u", origin.block);

    const Instruction *instruction = &func->blocks.items[origin.block]->code.items[origin.instruction];
    error->range = instruction->range;
    return fail_within(error, "block %u, instruction %u (%s)", origin.block, origin.instruction,
                       instruction->op < OPCODE_COUNT ? op_info[instruction->op].name : "unknown");
}

static bool is_absent_or_below(uint32_t index, uint32_t count)
{
    return index == NO_INDEX || index < count;
}

static bool check_block(const Func *func, const Verifier *verifier, uint32_t index)
{
    const Block *block = func->blocks.items[index];
    Diagnostic *error = verifier->error;

    if (!is_absent_or_below(block->fallthrough, func->blocks.count) ||
        !is_absent_or_below(block->funclet, func->blocks.count) ||
        !is_absent_or_below(block->node, func->nodes.count)) {
        fail(error, "its fallthrough, funclet or exception node does not exist");
        return locate_failure(func, (Origin){index, NO_INDEX}, error);
    }
    for (uint32_t i = 0; i < block->code.count; i++) {
        const Instruction *instruction = &block->code.items[i];
        if (!verify_instruction(verifier, instruction, func->blocks.count))
            return locate_failure(func, (Origin){index, i}, error);
        if (i + 1 < block->code.count && instruction_ends_block(instruction)) {
            fail(error, "it must be the last in its block");
            return locate_failure(func, (Origin){index, i}, error);
        }
    }
    return true;
}

static bool check_node(const Func *func, uint32_t index, Diagnostic *error)
{
    const ExceptionNode *node = &func->nodes.items[index];

    if (!is_absent_or_below(node->parent, index))
        return fail(error, "the parent of exception node %u is not an earlier node", index);
    if (!is_absent_or_below(node->funclet, func->blocks.count))
        return fail(error, "the funclet of exception node %u does not exist", index);
    if (node->funclet != NO_INDEX && node->catches.count)
        return fail(error, "exception node %u is both a try and a fault", index);
    VEC_EACH (clause, node->catches) {
        if (clause->handler >= func->blocks.count)
            return fail(error, "a handler of exception node %u does not exist", index);
    }
    return true;
}

static bool check_entry(const Func *func, uint32_t entry, Diagnostic *error)
{
    return (entry < func->blocks.count && func->blocks.items[entry]->funclet == NO_INDEX) ||
           fail(error, "the entry %u is not a block of the primary body", entry);
}

bool check_graph(const Func *func, const Verifier *verifier)
{
    for (uint32_t i = 0; i < func->blocks.count; i++) {
        if (!check_block(func, verifier, i))
            return false;
    }
    for (uint32_t i = 0; i < func->nodes.count; i++) {
        if (!check_node(func, i, verifier->error))
            return false;
    }
    VEC_EACH (entry, func->default_entries) {
        if (*entry != NO_INDEX && !check_entry(func, *entry, verifier->error))
            return false;
    }
    return check_entry(func, func->main_entry, verifier->error);
}

/* `is_funclet` tells for each block whether it begins the funclet of a fault that the walk reached. */
static bool check_reached_block(const Func *func, const Block *block, const bool *is_funclet, Diagnostic *error)
{
    bool ends_flow = block->code.count && (op_info[VEC_LAST(block->code).op].flags & OP_ENDS_FLOW);

    if (!ends_flow && block->fallthrough == NO_INDEX)
        return fail(error, "control runs off the end of the block");
    if (ends_flow && block->fallthrough != NO_INDEX)
        return fail(error, "the block has a fallthrough that control cannot take");
    if (block->funclet != NO_INDEX && !is_funclet[block->funclet])
        return fail(error, "it lies in a funclet that no fault runs");

    uint32_t successor;
    for (uint32_t which = 0; (successor = block_successor(block, which)) != NO_INDEX; which++) {
        if (func->blocks.items[successor]->funclet != block->funclet)
            return fail(error, "control goes into or out of a funclet");
    }
    return true;
}

bool check_reached_blocks(const CfgWalk *walk, Diagnostic *error)
{
    const Func *func = walk->func;
    bool *is_funclet = ARENA_ARRAY(walk->arena, bool, func->blocks.count);

    for (uint32_t i = 0; i < func->nodes.count; i++) {
        uint32_t entry = func->nodes.items[i].funclet;
        if (!walk->reached_nodes[i] || entry == NO_INDEX)
            continue;
        if (func->blocks.items[entry]->funclet != entry)
            return fail(error, "exception node %u names block %u, which does not begin a funclet", i, entry);
        is_funclet[entry] = true;
    }
    for (uint32_t i = walk->postorder.count; i-- > 0;) {
        uint32_t index = walk->postorder.items[i];
        const Block *block = func->blocks.items[index];
        /* An empty block gives NO_INDEX for the instruction. */
        if (!check_reached_block(func, block, is_funclet, error))
            return locate_failure(func, (Origin){index, block->code.count - 1}, error);
    }
    return true;
}
