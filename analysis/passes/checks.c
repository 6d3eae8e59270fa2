/* analysis/passes/checks.c: removes checks of declared types, and casts, that are proved to change nothing. */
#include "analysis/passes/passes.h"

static bool returns_this_as_static(Rewriter *rewriter, const Constraint *returns)
{
    const Rewritten *last = rewriter_last(rewriter);

    return (returns->flags & CONSTRAINT_STATIC) && last && last->instruction.op == OP_Push &&
           operand_kind(last->instruction.imm[0].operand) == OPERAND_THIS;
}

static bool remove_cast(Rewriter *rewriter, Instruction *cast)
{
    if (!type_is(rewriter->walk->inputs.items[0].type, cast_kinds(cast->imm[0].index)))
        return false;
    count_change(rewriter->optimizer, PASS_CHECKS);
    *cast = (Instruction){.op = OP_Push, .range = cast->range, .imm = {cast->imm[1]}};
    return operand_kind(cast->imm[0].operand) == OPERAND_STACK;
}

bool remove_check(Rewriter *rewriter, Instruction *instruction)
{
    const Walk *walk = rewriter->walk;
    const Constraint *returns = &walk->func->info.returns;

    switch (instruction->op) {
    case OP_CheckParameter: return !walk->impact && count_change(rewriter->optimizer, PASS_CHECKS);
    case OP_CheckReturn:
        return (type_meets_constraint(walk->inputs.items[0].type, returns) ||
                returns_this_as_static(rewriter, returns)) &&
               count_change(rewriter->optimizer, PASS_CHECKS);
    case OP_Cast: return remove_cast(rewriter, instruction);
    default: return false;
    }
}
