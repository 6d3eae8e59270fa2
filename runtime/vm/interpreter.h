/* runtime/vm/interpreter.h: the loop that runs register code. */
#pragma once

#include "runtime/vm/stitch/run.h"

void interpreter_start(Vm *vm);
void interpreter_stop(Vm *vm);

/* Runs `frame`, which has FRAME_ENTRY, until it returns, suspends or throws. It starts at `op`; if that is NULL, by
 * unwinding with the pending exception. Calls between interpreted functions use no C stack. */
Value interpret(Vm *vm, Frame *frame, const Op *op);

/* The same, by machine code where there is some. */
ALWAYS_INLINE Value run_frame_at(Vm *vm, Frame *frame, const Op *op)
{
    if (op && frame->function->compiled)
        return compiled_run_at(vm, frame, op);
    return op && stitched_may_run(vm, op) ? stitched_run(vm, frame, op) : interpret(vm, frame, op);
}
