/* analysis/passes/reduce.c: strength reduction. Writes to a plain local become stores and operators, which other passes
 * and the loader know more about than member paths. */
#include "analysis/passes/passes.h"

static void feed(Rewriter *rewriter, const Instruction *like, Opcode op, Immediate first, Immediate second)
{
    rewriter_feed(rewriter, (Instruction){.op = op, .range = like->range, .imm = {first, second}});
}

static void feed_push(Rewriter *rewriter, const Instruction *like, Operand local)
{
    feed(rewriter, like, OP_Push, (Immediate){.operand = local}, (Immediate){0});
}

static void feed_store(Rewriter *rewriter, const Instruction *like, Operand local, Operand value)
{
    feed(rewriter, like, OP_SetLocal, (Immediate){.index = operand_local(local)}, (Immediate){.operand = value});
}

static void feed_update(Rewriter *rewriter, const Instruction *like, Operand local, Operator kind, Operand right)
{
    feed(rewriter, like, op_for_operator(kind), (Immediate){.operand = local}, (Immediate){.operand = right});
    feed_store(rewriter, like, local, STACK_OPERAND);
}

static void reduce_increment(Rewriter *rewriter, const Instruction *instruction, Operand local)
{
    static const Value one = {.integer = 1, .tag = KIND_INT};
    IncDec kind = instruction->imm[1].index;
    bool gives_old =
        (kind == POST_INCREMENT || kind == POST_DECREMENT) && !(rewriter->next && rewriter->next->op == OP_Pop);

    if (gives_old)
        feed_push(rewriter, instruction, local);
    feed_update(rewriter, instruction, local, kind <= POST_INCREMENT ? OPERATOR_ADD : OPERATOR_SUBTRACT,
                (Operand){.literal = &one});
    if (!gives_old)
        feed_push(rewriter, instruction, local);
}

bool reduce_before_step(Rewriter *rewriter, const Instruction *instruction)
{
    const Immediate *imm = instruction->imm;
    Opcode op = instruction->op;

    if ((op != OP_Set && op != OP_SetOp && op != OP_IncDec) || !path_is_bare(imm[0].path, OPERAND_LOCAL))
        return false;
    Operand local = imm[0].path->base;
    Type type = walk_local(rewriter->walk, operand_local(local));
    if (op == OP_Set ? type_may_be(type, MAY_BE_REF) : !type_is(type, MAY_BE_NUMBER))
        return false;
    /* A power is stored even if it throws. */
    if (op == OP_SetOp && imm[1].index == OPERATOR_POWER)
        return false;

    if (op == OP_IncDec) {
        reduce_increment(rewriter, instruction, local);
        return count_change(rewriter->optimizer, PASS_REDUCE);
    }
    if (op == OP_Set)
        feed_store(rewriter, instruction, local, imm[1].operand);
    else
        feed_update(rewriter, instruction, local, imm[1].index, imm[2].operand);
    feed_push(rewriter, instruction, local);
    return count_change(rewriter->optimizer, PASS_REDUCE);
}

void reduce_after_step(Rewriter *rewriter, Instruction *instruction)
{
    Immediate *imm = instruction->imm;

    if (instruction->op != OP_Modulo || !operand_is_literal(imm[1].operand, MAY_BE_INT))
        return;
    Type dividend = rewriter->walk->inputs.items[0].type;
    int64_t divisor = imm[1].operand.literal->integer;
    if (!type_is(dividend, MAY_BE_INT) || range_of(dividend).low < 0 || divisor <= 0 || (divisor & (divisor - 1)))
        return;
    instruction->op = OP_BitAnd;
    imm[1].operand = literal_operand(&rewriter->optimizer->unit->arena, value_int(divisor - 1));
    count_change(rewriter->optimizer, PASS_REDUCE);
}
