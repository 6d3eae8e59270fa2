#include "runtime/vm/compiled/run.h"

#include "runtime/vm/compiled/install.h"
#include "runtime/vm/enter.h"
#include "runtime/vm/interpreter.h"
#include "runtime/vm/register/give_up.h"
#include "runtime/vm/unwind.h"

/* The step that the Op's group starts with. */
static uint32_t group_of(const Op *op)
{
    return op->step - op->lead;
}

static Resumption enter(Vm *vm, Frame *frame, const Op *op)
{
    const Function *function = frame->function;
    const Op *start = function->code->candidate->hinted.starts[group_of(op)];

    /* Compiled loops exit for an interrupt, and the interpreter serves it. */
    if (!start || vm->interrupts || !machine_code_has_stack(vm))
        return goes_on_at(NULL);
    return function->compiled(vm, frame, START_AT_OP + (uint32_t)(start - function->compiled_ops));
}

Resumption compiled_enter_at(Vm *vm, Frame *frame, const Op *op)
{
    if (--frame->function->code->candidate->wait <= 0)
        candidate_try(vm, frame->function);
    return frame->function->compiled ? enter(vm, frame, op) : goes_on_at(NULL);
}

Value compiled_run_at(Vm *vm, Frame *frame, const Op *op)
{
    Frame *caller = frame->caller;
    bool is_call =
        op == frame->function->entry && frame->function->direct_span && op != frame->function->code->steps[0].op;
    Resumption resumption = is_call ? frame->function->compiled(vm, frame, START_CALL) : enter(vm, frame, op);

    if (resumption.tag == TAG_GOES_ON)
        return interpret(vm, frame, resumption_op(resumption) ?: op);
    vm->frame = caller;
    return LIKELY(resumption.tag != KIND_UNINIT) ? resumption : VALUE_NULL;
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
