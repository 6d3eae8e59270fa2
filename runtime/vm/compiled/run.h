/* runtime/vm/compiled/run.h: entering compiled code, and what it calls where it cannot go on alone.
 *
 * Compiled code has only the paths that were expected. For any other it *exits*: the interpreter goes on with the same
 * frame, and hands it back at the head of a loop.
 */
#pragma once

#include "runtime/vm/compiled/image.h"
#include "runtime/vm/register/op.h"

ALWAYS_INLINE Resumption goes_on_at(const Op *op)
{
    return (Value){.header = (Header *)op, .tag = TAG_GOES_ON};
}

ALWAYS_INLINE const Op *resumption_op(Resumption resumption)
{
    return (const Op *)resumption.header;
}

/* Compiled code has not taken the frame, and nothing has happened. */
ALWAYS_INLINE bool is_refusal(Resumption resumption)
{
    return resumption.tag == TAG_GOES_ON && !resumption.header;
}

/* For a function that has compiled code. */
ALWAYS_INLINE Resumption compiled_run(Vm *vm, const Function *function, Frame *frame, uint32_t start)
{
    return function->compiled(vm, frame, start, function->compiled_ops);
}

/* For a Heat with OPTION_CANDIDATE. It may refuse. */
Resumption compiled_enter_at(Vm *vm, Frame *frame, const Op *op);

enum {
    /* An exit is twice the index of its Op, and one more if that threw. */
    EXIT_THREW = 1
};

/* Each of these gives what the compiled code returns. Only code that came in at an Op may return TAG_GOES_ON. */
Resumption compiled_exit(Vm *vm, Frame *frame, uint32_t start, uint32_t exit);
Resumption compiled_go_on(Vm *vm, Frame *frame, uint32_t start, const Op *op);
Value compiled_enter_slowly(Vm *vm, Frame *frame);

/* Runs the Op's group in full. */
Resumption compiled_give_up(Vm *vm, Frame *frame, const Op *op);

/* The call of a function other than the compiled one that was expected. KIND_UNINIT if it threw. */
Value compiled_call_other(Vm *vm, Frame *callee, uint32_t start);

typedef struct CellFact {
    uint16_t cell, kinds;
} CellFact;

/* Whether each cell, by its index, holds one of its kinds. */
bool frame_bears_out(const Frame *frame, const CellFact *facts, uint32_t count);
