/* analysis/passes/bind.c: where the callee is known, names it outright and passes its arguments as plain values. */
#include "analysis/passes/passes.h"

static bool appends(const Path *path)
{
    for (uint32_t i = 0; i < path->count; i++) {
        if (path->accesses[i].kind == ACCESS_APPEND)
            return true;
    }
    return false;
}

static void drop_fallback(Rewriter *rewriter, Immediate *imm)
{
    if (!imm[1].string || !rewriter->walk->callee.begins_quietly)
        return;
    if (!slice_equal_folded(string_slice(imm[0].string), string_slice(rewriter->walk->callee.info->name)))
        imm[0].string = imm[1].string;
    imm[1].string = NULL;
    count_change(rewriter->optimizer, PASS_BIND);
}

/* The call whose result is passed need not keep a reference. */
static bool drop_pass_result(Rewriter *rewriter)
{
    Rewritten *last = rewriter_last(rewriter);

    if (!last || (last->instruction.op != OP_Call && last->instruction.op != OP_Push))
        return false;
    if (last->instruction.op == OP_Call)
        last->instruction.imm[1].index &= ~(uint32_t)CALL_KEEPS_REF;
    return count_change(rewriter->optimizer, PASS_BIND);
}

bool bind_instruction(Rewriter *rewriter, Instruction *instruction)
{
    Immediate *imm = instruction->imm;
    Opcode op = instruction->op;

    if (op == OP_PushFunction)
        drop_fallback(rewriter, imm);
    if ((op != OP_Pass && op != OP_PassPath && op != OP_PassResult) || imm[1].string ||
        callee_passing(&rewriter->walk->callee, imm[0].index, NULL) != PASSING_BY_VALUE)
        return false;
    if (op == OP_PassResult)
        return drop_pass_result(rewriter);
    if (op == OP_PassPath && appends(imm[2].path))
        return false;
    count_change(rewriter->optimizer, PASS_BIND);
    *instruction = (Instruction){.op = op == OP_Pass ? OP_Push : OP_Get, .range = instruction->range, .imm = {imm[2]}};
    return op == OP_Pass && operand_kind(imm[0].operand) == OPERAND_STACK;
}
