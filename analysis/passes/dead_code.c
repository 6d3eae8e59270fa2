/* analysis/passes/dead_code.c: removes the pure code whose result is only popped. */
#include "analysis/passes/passes.h"

bool remove_dead_code(Rewriter *rewriter, const Instruction *instruction)
{
    if (instruction->op != OP_Pop)
        return false;
    if (rewriter_discard(rewriter, 1, instruction))
        count_change(rewriter->optimizer, PASS_DEAD_CODE);
    return true;
}
