/* analysis/passes/fold.c: puts constants in the place of operands and results, and removes branches that go one way.
 * The blocks that this cuts off are not emitted. */
#include "analysis/passes/passes.h"
#include "repr/cfg.h"

static bool fold_result(Rewriter *rewriter, const Instruction *instruction)
{
    Value constant;

    if (instruction_pushes(instruction) != 1 || !type_constant(rewriter->walk->result, &constant) ||
        !rewriter_step_is_pure(rewriter, instruction) || instruction_ends_block(instruction))
        return false;
    /* An array that a variable holds already exists, and interning it takes time. */
    if (instruction->op == OP_Push &&
        (operand_kind(instruction->imm[0].operand) == OPERAND_LITERAL || constant.tag == KIND_ARRAY))
        return false;
    rewriter_discard_inputs(rewriter, instruction);
    rewriter_append_literal(rewriter, constant, instruction);
    return count_change(rewriter->optimizer, PASS_FOLD);
}

static bool fold_branch(Rewriter *rewriter, const Instruction *branch)
{
    Block *block = rewriter->optimizer->func->blocks.items[rewriter->block];
    uint32_t only = NO_INDEX, successor;

    if (rewriter->next || !instruction_target(branch, 0) || !rewriter_step_is_pure(rewriter, branch) ||
        branch->op == OP_JumpNoPoll)
        return false;
    for (uint32_t which = 0; (successor = block_successor(block, which)) != NO_INDEX; which++) {
        Edge edge;
        if (!walk_enter_edge(rewriter->walk, branch, which, &edge))
            continue;
        walk_leave_edge(&edge);
        if (only != NO_INDEX && only != successor)
            return false;
        only = successor;
    }
    if (only == NO_INDEX)
        return false;
    if (!instruction_pushes(branch))
        rewriter_discard_inputs(rewriter, branch);
    block->fallthrough = only;
    return count_change(rewriter->optimizer, PASS_FOLD);
}

/* For these, a variable is more than its value. */
static bool minds_variables(Opcode op)
{
    return op == OP_Pass || op == OP_SwitchInt || op == OP_SwitchString || op == OP_MatchError;
}

/* The literal that can stand for an input, or NULL. `is_top` if no later input is left on the stack. */
static const Value *literal_for(Rewriter *rewriter, const Input *input, bool is_top)
{
    const Rewritten *last;
    Value constant;

    if (input->role != IMM_VALUE || !type_constant(input->type, &constant))
        return NULL;
    if (operand_kind(*input->operand) == OPERAND_LOCAL)
        return constant.tag == KIND_ARRAY ? NULL : rewriter_literal(rewriter, constant).literal;
    if (input->cell == NO_INDEX || !is_top || !(last = rewriter_last(rewriter)) || last->instruction.op != OP_Push ||
        operand_kind(last->instruction.imm[0].operand) != OPERAND_LITERAL)
        return NULL;
    rewriter->code.count--;
    return last->instruction.imm[0].operand.literal;
}

static void fold_operands(Rewriter *rewriter, Instruction *instruction)
{
    Walk *walk = rewriter->walk;
    Operand *replacements = NULL;
    uint32_t first = op_info[instruction->op].pop_count;
    bool is_top = true;

    if (minds_variables(instruction->op) || instruction->op == OP_Call)
        return;
    for (uint32_t i = walk->inputs.count; i-- > first;) {
        const Value *literal = literal_for(rewriter, &walk->inputs.items[i], is_top);
        is_top &= literal || walk->inputs.items[i].cell == NO_INDEX;
        if (!literal)
            continue;
        if (!replacements)
            replacements = ARENA_ARRAY(walk->arena, Operand, walk->inputs.count - first);
        replacements[i - first].literal = literal;
        count_change(rewriter->optimizer, PASS_FOLD);
    }
    if (replacements)
        instruction_replace_operands(&rewriter->optimizer->unit->arena, instruction, replacements);
}

bool fold_instruction(Rewriter *rewriter, Instruction *instruction)
{
    if (fold_result(rewriter, instruction) || fold_branch(rewriter, instruction))
        return true;
    fold_operands(rewriter, instruction);
    return false;
}
