/* analysis/passes/specialize.c: picks the instructions that test nothing, where the types of their inputs are proved.
 */
#include "analysis/passes/passes.h"

/* An int that meets a double is converted first, so a literal may as well be one. */
static bool make_double(Rewriter *rewriter, Instruction *instruction, uint32_t input)
{
    Operand *operand = &instruction->imm[input].operand;

    if (!operand_is_literal(*operand, MAY_BE_INT) || !type_is(rewriter->walk->inputs.items[!input].type, MAY_BE_DOUBLE))
        return type_is(rewriter->walk->inputs.items[input].type, MAY_BE_DOUBLE);
    *operand = literal_operand(&rewriter->optimizer->unit->arena, value_double((double)operand->literal->integer));
    return true;
}

static Opcode specialized_arithmetic(Rewriter *rewriter, Instruction *instruction, Opcode for_ints, Opcode for_doubles)
{
    const Walk *walk = rewriter->walk;

    if (type_is(walk->inputs.items[0].type, MAY_BE_INT) && type_is(walk->inputs.items[1].type, MAY_BE_INT))
        return type_is(walk->result, MAY_BE_INT) ? for_ints : instruction->op;
    return make_double(rewriter, instruction, 0) && make_double(rewriter, instruction, 1) ? for_doubles
                                                                                          : instruction->op;
}

static Opcode specialized(Rewriter *rewriter, Instruction *instruction)
{
    switch (instruction->op) {
    case OP_SetLocal: return type_is_counted(rewriter->walk->overwritten) ? OP_SetLocal : OP_InitLocal;
    case OP_Add: return specialized_arithmetic(rewriter, instruction, OP_AddInt, OP_AddDouble);
    case OP_Subtract: return specialized_arithmetic(rewriter, instruction, OP_SubtractInt, OP_SubtractDouble);
    case OP_Multiply: return specialized_arithmetic(rewriter, instruction, OP_Multiply, OP_MultiplyDouble);
    default: return instruction->op;
    }
}

void specialize_instruction(Rewriter *rewriter, Instruction *instruction)
{
    Opcode op = specialized(rewriter, instruction);

    if (op != instruction->op)
        count_change(rewriter->optimizer, PASS_SPECIALIZE);
    instruction->op = op;
}
