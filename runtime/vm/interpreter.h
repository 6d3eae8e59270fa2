/* runtime/vm/interpreter.h: the loop that runs register code. */
#pragma once

#include "runtime/vm/stitch/run.h"

void interpreter_start(Vm *vm);
void interpreter_stop(Vm *vm);

/* Runs `frame`, which has FRAME_ENTRY, until it returns, suspends or throws. It starts at `op`; if that is NULL, by
 * unwinding with the pending exception. Calls between interpreted functions use no C stack. */
Value interpret(Vm *vm, Frame *frame, const Op *op);

/* For a function that has compiled code. It may refuse. */
ALWAYS_INLINE Resumption compiled_enter_step(Vm *vm, Frame *frame, const Step *step)
{
    if (UNLIKELY(!step->compiled_start) || !machine_code_has_stack(vm))
        return goes_on_at(NULL);
    return compiled_run(vm, frame->function, frame, step->compiled_start);
}

/* The step that the Op's group starts with. */
ALWAYS_INLINE const Step *group_start(const Frame *frame, const Op *op)
{
    return &frame->function->code->steps[op->step - op->lead];
}

ALWAYS_INLINE Value run_without_compiled_code(Vm *vm, Frame *frame, const Op *op)
{
    return op && stitched_may_run(vm, op) ? stitched_run(vm, frame, op) : interpret(vm, frame, op);
}

/* Each of the rest is as `interpret`, by machine code where there is some. This starts at a step that has an Op. */
ALWAYS_INLINE Value run_frame_at_step(Vm *vm, Frame *frame, const Step *step)
{
    if (!frame->function->compiled)
        return run_without_compiled_code(vm, frame, step->op);

    Frame *caller = frame->caller;
    Resumption resumption = compiled_enter_step(vm, frame, step);
    if (UNLIKELY(resumption.tag == TAG_GOES_ON))
        return interpret(vm, frame, resumption_op(resumption) ?: step->op);
    return leave_machine_code(vm, caller, resumption);
}

/* At the Op that frame_enter gave. */
ALWAYS_INLINE Value run_frame_at(Vm *vm, Frame *frame, const Op *op)
{
    const Function *function = frame->function;
    Frame *caller = frame->caller;

    if (op && function->compiled && group_start(frame, op)->op == op)
        return run_frame_at_step(vm, frame, group_start(frame, op));
    if (op == function->entry && function->compiled && machine_code_has_stack(vm))
        return leave_machine_code(vm, caller, compiled_run(vm, function, frame, START_SPARE_CALL));
    return run_without_compiled_code(vm, frame, op);
}

/* For a frame that may start at its function's `entry`. */
ALWAYS_INLINE Value run_frame_at_entry(Vm *vm, Frame *frame)
{
    const Function *function = frame->function;
    Frame *caller = frame->caller;

    return function->compiled ? leave_machine_code(vm, caller, compiled_run(vm, function, frame, START_CALL))
                              : run_without_compiled_code(vm, frame, function->entry);
}
