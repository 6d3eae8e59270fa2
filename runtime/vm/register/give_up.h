/* runtime/vm/register/give_up.h: what machine code, stitched or compiled, does for an Op that has given up. */
#pragma once

#include "runtime/vm/compiled/run.h"

/* Runs the Op's group in full, and unwinds the frame if that throws. `stays_compiled` asks for an Op of the function's
 * compiled code to go on with, while that is installed. */
Resumption op_give_up(Vm *vm, Frame *frame, const Op *op, bool stays_compiled);

/* `op` is NULL where the frame is to be unwound. */
Resumption go_on_or_unwind(Vm *vm, Frame *frame, const Op *op);

/* Interprets a frame that machine code was running until it is over. KIND_UNINIT if it threw. */
Value interpret_rest(Vm *vm, Frame *frame, const Op *op);

static inline Value unless_thrown(const Vm *vm, Value result)
{
    return vm_threw(vm) ? VALUE_UNINIT : result;
}
