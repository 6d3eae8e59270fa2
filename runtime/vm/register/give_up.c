#include "runtime/vm/register/give_up.h"

#include "runtime/vm/enter.h"
#include "runtime/vm/interpreter.h"
#include "runtime/vm/register/fallbacks.h"
#include "runtime/vm/step/run.h"
#include "runtime/vm/unwind.h"

Resumption go_on_or_unwind(Vm *vm, Frame *frame, const Op *op)
{
    return LIKELY(op) || (op = unwind_frame(vm, frame)) ? goes_on_at(op) : VALUE_UNINIT;
}

Resumption op_give_up(Vm *vm, Frame *frame, const Op *op, bool stays_compiled)
{
    Value result;

    if (UNLIKELY(op_is_in_prologue(op)))
        return go_on_or_unwind(vm, frame, frame_enter(vm, frame));
    if (op_prepare_retry(vm, frame, op))
        return goes_on_at(op);
    const Op *next = op_fall_back(vm, frame, op);
    if (next != op)
        return go_on_or_unwind(vm, frame, next);
    next = (stays_compiled ? run_compiled_steps : run_steps)(vm, frame, op->step - op->lead, &result);
    if (LIKELY(next) || result.tag == KIND_UNINIT)
        return go_on_or_unwind(vm, frame, next);
    return vm_threw(vm) ? stitched_drop_result(vm, frame, result) : result;
}

Value interpret_rest(Vm *vm, Frame *frame, const Op *op)
{
    frame->flags |= FRAME_ENTRY;
    return unless_thrown(vm, interpret(vm, frame, op));
}
