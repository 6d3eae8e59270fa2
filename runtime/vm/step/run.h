/* runtime/vm/step/run.h: running steps, and the handlers that are not in runtime/vm/step.h. */
#pragma once

#include "runtime/vm/call.h"
#include "runtime/vm/code.h"
#include "runtime/vm/step.h"

/* Runs the frame from step `index` to the next one that has register code, and returns that.
 * NULL if a step threw, with `*result` KIND_UNINIT; or if the frame has returned or been suspended, with what its
 * caller gets in `*result`. Leaving a frame may throw as well. */
const Op *run_steps(Vm *vm, Frame *frame, uint32_t index, Value *result);

/* The same, up to an Op of the function's compiled code if it has any. */
const Op *run_compiled_steps(Vm *vm, Frame *frame, uint32_t index, Value *result);

/* The cell that an instruction pops beneath its operands. */
static inline Value *step_input(const Execution *run)
{
    return frame_cell(run->frame, run->step->base);
}

static inline Value step_input_take(const Execution *run)
{
    Value value = value_load(step_input(run));
    *step_input(run) = VALUE_NULL;
    return value;
}

/* The keyword that a class name spells, or OPERAND_LITERAL. */
OperandKind class_name_keyword(Slice name);

/* Counts a step that a later lowering may be able to bind. */
void step_note_unbound(Execution *run);

/* values.c */
Value step_binary(Execution *run, Operator kind);
Value step_unary(Execution *run, Opcode op);
Value step_cast(Execution *run);
Value step_join(Execution *run);
Value step_new_list(Execution *run);
Value step_new_record(Execution *run);
Value step_add_element(Execution *run, bool has_key);
Value step_spread(Execution *run);
Value step_destructure(Execution *run, bool by_ref);

/* control.c */
Value step_branch(Execution *run, Opcode op);
Value step_switch(Execution *run, Kind kind);
Value step_throw(Execution *run);
Value step_match_error(Execution *run);
Value step_chain_previous(Execution *run);
Value step_iter_init(Execution *run, bool by_ref);
Value step_iter_next(Execution *run);
Value step_iter_free(Execution *run);

/* assertions.c */
Value step_assert(Execution *run, Opcode op);

/* calls.c. A push gives its callee to step_begin_call once its operands, which lie where the record goes, are gone. */
Value step_push(Execution *run, Opcode op, Callable *callee);
void step_begin_call(Execution *run, const Callable *callee);
Value step_pass(Execution *run);
Value step_pass_path(Execution *run);
Value step_pass_result(Execution *run);
Value step_pass_spread(Execution *run);
Value step_make_callable(Execution *run);
Value step_construct(Execution *run);

/* The record of a pending call, filled in if the site is bound. */
Frame *step_pending_record(const Frame *frame, const CallSite *site);

/* Completes the record of the Call at `step`, up to frame_enter. NULL if that threw, and then the record is gone. */
Frame *step_prepare_call(Vm *vm, Frame *frame, const Step *step, uint32_t flags);

/* The flags that the callee's frame starts with. */
uint32_t call_frame_flags(const Code *code, const Step *call);

/* What `new` calls for a class that has no constructor. */
Function *empty_constructor(Vm *vm);

/* names.c. The first sees a `const` statement only where the step gives its whole value. */
bool step_is_constant_expression(const Execution *run);
Value step_instance_of(Execution *run);
Value step_guard(Execution *run);

/* Whether a GuardFunction or GuardClass in the function goes on. Once it does, it always will. */
bool guard_holds(Vm *vm, const Function *function, const Instruction *guard);

Value step_constant(Execution *run);
Value step_class_constant(Execution *run);
Value step_class_name(Execution *run);
Value step_closure(Execution *run);
Value step_static(Execution *run, Opcode op);
Value step_declare(Execution *run, Opcode op);
