/* runtime/vm/step.h: the full meaning of each bytecode instruction, executed one at a time on a frame.
 *
 * Register code (runtime/vm/op.h) only speeds up the common cases, and comes here for all others.
 *
 * A handler borrows the cells that its instruction pops: they are released when it returns, whether or not it threw.
 * It returns what the instruction pushes, owned, or anything if that is nothing.
 */
#pragma once

#include "runtime/vm/code.h"

typedef struct Execution {
    Vm *vm;
    Frame *frame;
    struct Step *step;
    const Immediate *imm;
    Value *next_operand; /* the next stack operand that has not been read */
    Value *top;          /* just above the last */
    uint32_t target;     /* a handler that branches sets this */
} Execution;

/* Operands must be read in the order in which they are written, as that is how those on the stack are found. */

/* The operand's cell, for an operand that is not $this or a class keyword. A literal's must not be written. */
ALWAYS_INLINE Value *operand_place(Execution *run, Operand operand)
{
    if (operand_kind(operand) == OPERAND_LITERAL)
        return (Value *)operand.literal;
    if (operand_kind(operand) == OPERAND_STACK)
        return run->next_operand++;
    return frame_cell(run->frame, run->frame->function->code->layout.locals[operand_local(operand)]);
}

Value operand_take_missing(Execution *run, Operand operand) COLD;

/* Its value, owned and not a reference. An unset local warns, and gives null; so does a missing $this, which throws. */
static inline Value operand_take(Execution *run, Operand operand)
{
    if (operand_kind(operand) == OPERAND_THIS) {
        Object *self = frame_this(run->frame);
        return self ? value_dup(value_object(self)) : operand_take_missing(run, operand);
    }
    Value value = value_deref(value_load(operand_place(run, operand)));
    return LIKELY(value.tag != KIND_UNINIT) ? value_dup(value) : operand_take_missing(run, operand);
}

/* The same for an instruction's last operand, at any time. */
Value last_operand_take(Execution *run, Operand operand);

/* The last operand as IMM_REF takes it: a reference on the stack stays one. */
Value last_operand_take_ref(Execution *run, Operand operand);

/* The class that an IMM_CLASS operand means, autoloaded if need be. NULL after throwing. */
Class *operand_class(Execution *run, Operand operand);

void warn_undefined_local(Vm *vm, const Frame *frame, uint32_t local);

/* Member paths */

Value path_get(Execution *run, const Path *path);
Value path_get_quietly(Execution *run, const Path *path);
Value path_box(Execution *run, const Path *path);
Value step_isset(Execution *run);
Value step_empty(Execution *run);
Value step_set(Execution *run);
Value step_set_op(Execution *run);
Value step_inc_dec(Execution *run);
Value step_unset(Execution *run);
Value step_bind(Execution *run);

/* ListGet and ListBox. `source` is the cell on the stack. */
Value destructure_get(Vm *vm, Value source, Value key);
Value destructure_box(Vm *vm, Value source, Value key);
