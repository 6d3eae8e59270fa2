#include "runtime/vm/compiled/run.h"

#include "runtime/vm/compiled/install.h"
#include "runtime/vm/enter.h"
#include "runtime/vm/interpreter.h"
#include "runtime/vm/register/give_up.h"
#include "runtime/vm/register/op_calls.h"
#include "runtime/vm/unwind.h"

Resumption compiled_enter_at(Vm *vm, Frame *frame, const Op *op)
{
    Function *function = frame->function;

    if (--function->code->candidate->wait <= 0)
        candidate_try(vm, function);
    /* Compiled loops exit for an interrupt, and the interpreter serves it. */
    return function->compiled && !vm->interrupts ? compiled_enter_step(vm, frame, group_start(frame, op))
                                                 : goes_on_at(NULL);
}

Resumption compiled_go_on(Vm *vm, Frame *frame, uint32_t start, const Op *op)
{
    return start >= START_AT_OP ? goes_on_at(op) : interpret_rest(vm, frame, op);
}

Resumption compiled_exit(Vm *vm, Frame *frame, uint32_t start, uint32_t exit)
{
    const Op *op = &frame->function->compiled_ops[exit / 2];

    if (exit & EXIT_THREW) {
        frame->position = op;
        op = unwind_frame(vm, frame);
        return op ? compiled_go_on(vm, frame, start, op) : VALUE_UNINIT;
    }
    compiled_note_exit(vm, frame->function);
    /* That Op only stands for a block that the ordinary register code has. */
    if (op->kind == R_Steps && frame->function->code->steps[op->step].op)
        op = frame->function->code->steps[op->step].op;
    return compiled_go_on(vm, frame, start, op);
}

Value compiled_enter_slowly(Vm *vm, Frame *frame)
{
    /* A call from an Op that cannot start at the entry has not been prepared. */
    if (!(frame->flags & FRAME_ENTRY) && !frame_may_start_at_entry(vm, frame))
        return stitched_call_slowly(vm, frame->caller, frame->caller->position);
    frame->flags |= FRAME_ENTRY;
    return unless_thrown(vm, run_frame_at(vm, frame, frame_enter(vm, frame)));
}

Resumption compiled_give_up(Vm *vm, Frame *frame, const Op *op)
{
    return op_give_up(vm, frame, op, true);
}

Value compiled_call_other(Vm *vm, Frame *callee, uint32_t start)
{
    uint32_t entry = callee->function->machine_entries[start];

    if (is_called_directly_from_c(callee->function))
        return unless_thrown(vm, native_invoke(vm, callee));
    if (callee->function->compiled)
        return compiled_run(vm, callee->function, callee, start);
    return entry ? stitched_enter(vm, callee, vm->machine_code + entry + ENTRY_BYTES) : stitched_call_cold(vm, callee);
}

bool frame_bears_out(const Frame *frame, const CellFact *facts, uint32_t count)
{
    for (const CellFact *fact = facts; fact < facts + count; fact++) {
        Value value = value_load(frame_cell(frame, fact->cell * (intptr_t)sizeof(Value)));
        if (!value_is(value, fact->kinds))
            return false;
    }
    return true;
}
