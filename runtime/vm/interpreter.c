/* runtime/vm/interpreter.c: threaded dispatch over register code, and the transfers of control between frames. */
#include "runtime/vm/interpreter.h"

#include <stdlib.h>

#include "runtime/vm/generator.h"
#include "runtime/vm/register/op_arithmetic.h"
#include "runtime/vm/register/op_builtins.h"
#include "runtime/vm/register/op_calls.h"
#include "runtime/vm/register/op_strings.h"
#include "runtime/vm/register/op_tests.h"
#include "runtime/vm/register/op_values.h"
#include "runtime/vm/stack.h"
#include "runtime/vm/step/run.h"
#include "runtime/vm/unwind.h"

#ifndef __clang__
/* Either would merge the handlers' indirect jumps, which are predicted far better apart. */
#pragma GCC optimize("no-gcse", "no-crossjumping")
#endif

enum {
    MAIN_STACK_SIZE = 512 << 20
};

void interpreter_start(Vm *vm)
{
    stack_init(&vm->stack, MAIN_STACK_SIZE);
}

void interpreter_stop(Vm *vm)
{
    stack_free(vm, &vm->stack);
    free(vm->member_cache);
}

ALWAYS_INLINE const Op *displaced(const Op *op, int64_t bytes)
{
    return (const Op *)((const char *)op + bytes);
}

/* `x` maps the keys, which are all of kind `c`, to displacements, and `a` is the default's. */
ALWAYS_INLINE const Op *switch_target(const Machine *m, const Op *op)
{
    Value subject = value_deref(raw_input(m, op, SHAPE_ANY, FIELD_B));

    if (value_kind(subject) != (Kind)op->c)
        return op + 1;
    const Value *found = subject.tag == KIND_INT ? array_find_index(op->x.table, subject.integer)
                                                 : array_find_name(op->x.table, subject.string);
    return displaced(op, found ? found->integer : op->a);
}

#define DISPATCH() goto * op->handler
#define NEXT() goto *(++op)->handler

#define LEAVE_UNLESS_DONE(outcome)                                                                                     \
    if (UNLIKELY((outcome) == OUTCOME_SLOW))                                                                           \
        goto run_slowly;                                                                                               \
    if (UNLIKELY((outcome) == OUTCOME_THREW))                                                                          \
    goto threw

#define PUT_AND_GO_ON(result)                                                                                          \
    if (UNLIKELY(!put_result(&m, op, result)))                                                                         \
        goto threw;                                                                                                    \
    NEXT()

#define TAKE_BRANCH()                                                                                                  \
    if (UNLIKELY(m.vm->interrupts))                                                                                    \
        goto poll;                                                                                                     \
    op = displaced(op, op->a);                                                                                         \
    DISPATCH()

/* `callee` has its `self` and `function`. */
#define CALL(target)                                                                                                   \
    {                                                                                                                  \
        const Function *function = target;                                                                             \
        Frame *entered = complete_record(&m, op);                                                                      \
        if (!frame_enter_directly(m.vm, entered, function, (uint32_t)op->c))                                           \
            goto call_indirectly;                                                                                      \
        m.frame = entered;                                                                                             \
        op = op->options & OPTION_CHECKED ? function->code->checked_entry : function->entry;                           \
        DISPATCH();                                                                                                    \
    }

#define CALL_BOUND(binding)                                                                                            \
    {                                                                                                                  \
        Frame *record = record_at(&m, op->b);                                                                          \
        Value self = value_load(&op->x.site->self);                                                                    \
        record->function = bound_callee(m.frame, binding, op->x.site->function, &self);                                \
        value_store(&record->self, self);                                                                              \
        CALL(record->function)                                                                                         \
    }

/* The frame is over, and has released what it held. */
#define DELIVER(result)                                                                                                \
    if (UNLIKELY(m.frame->flags & FRAME_ENTRY)) {                                                                      \
        m.vm->frame = m.frame->caller;                                                                                 \
        return result;                                                                                                 \
    }                                                                                                                  \
    m.frame = m.frame->caller;                                                                                         \
    op = m.frame->position;                                                                                            \
    FINISH_CALL(result)

#define FINISH_CALL(result)                                                                                            \
    if (op->options & OPTION_DISCARDS) {                                                                               \
        if (UNLIKELY(!drop(&m, op, result)))                                                                           \
            goto threw;                                                                                                \
        NEXT();                                                                                                        \
    }                                                                                                                  \
    PUT_AND_GO_ON(result)

#define RETURN(shape)                                                                                                  \
    {                                                                                                                  \
        Value returned;                                                                                                \
        Outcome outcome = run_return(&m, op, shape, &returned);                                                        \
        if (UNLIKELY(outcome == OUTCOME_SLOW))                                                                         \
            goto run_slowly;                                                                                           \
        if (UNLIKELY(outcome == OUTCOME_THREW)) {                                                                      \
            value_store(&left_with, returned);                                                                         \
            goto threw_while_leaving;                                                                                  \
        }                                                                                                              \
        DELIVER(returned);                                                                                             \
    }

/* The handlers of each form. */
#define HANDLER_VALUE(label, shape, function)                                                                          \
    label : {                                                                                                          \
        Value result;                                                                                                  \
        Outcome outcome = function(&m, op, shape, &result);                                                            \
        LEAVE_UNLESS_DONE(outcome);                                                                                    \
        PUT_AND_GO_ON(result);                                                                                         \
    }
#define HANDLER_EFFECT(label, shape, function)                                                                         \
    label : {                                                                                                          \
        Outcome outcome = function(&m, op, shape);                                                                     \
        LEAVE_UNLESS_DONE(outcome);                                                                                    \
        NEXT();                                                                                                        \
    }
#define HANDLER_BRANCH_IF(label, shape, function, wanted)                                                              \
    label : {                                                                                                          \
        Outcome outcome = function(&m, op, shape);                                                                     \
        LEAVE_UNLESS_DONE(outcome);                                                                                    \
        if (outcome != (wanted))                                                                                       \
            NEXT();                                                                                                    \
        TAKE_BRANCH();                                                                                                 \
    }
#define HANDLER_BRANCH(label, shape, function) HANDLER_BRANCH_IF(label, shape, function, OUTCOME_TRUE)
#define HANDLER_TEST(label, shape, function)                                                                           \
    HANDLER_BRANCH_IF(label##_if, shape, function, OUTCOME_TRUE)                                                       \
    HANDLER_BRANCH_IF(label##_unless, shape, function, OUTCOME_FALSE)                                                  \
    label : {                                                                                                          \
        Outcome outcome = function(&m, op, shape);                                                                     \
        LEAVE_UNLESS_DONE(outcome);                                                                                    \
        PUT_AND_GO_ON(value_bool(outcome != (Outcome) !!(op->options & OPTION_NEGATES)));                              \
    }
#define HANDLER_CONTROL(label, shape, function)

/* The entries of each form in the HandlerTable. */
#define ENTRY_VALUE(label, shape, function) [VARIANT_PLAIN][shape] = &&label,
#define ENTRY_EFFECT ENTRY_VALUE
#define ENTRY_BRANCH ENTRY_VALUE
#define ENTRY_CONTROL ENTRY_VALUE
#define ENTRY_TEST(label, shape, function)                                                                             \
    [VARIANT_PLAIN][shape] = &&label, [VARIANT_IF][shape] = &&label##_if, [VARIANT_UNLESS][shape] = &&label##_unless,

#define SHAPES_ANY(each, name, function) each(name, SHAPE_ANY, function)
#define SHAPES_UNARY(each, name, function) SHAPES_ANY(each, name, function) each(name##_cells, SHAPE_CELLS, function)
#define SHAPES_BINARY(each, name, function)                                                                            \
    SHAPES_UNARY(each, name, function) each(name##_int, SHAPE_CELL_INT, function)

/* Labels exist only inside their function, so without a Vm it returns the HandlerTable instead. */
// NOLINTNEXTLINE(readability-function-size): a dispatch loop
Value interpret(Vm *vm, Frame *frame, const Op *op)
{
    static HandlerTable handlers = {
#define REGISTER_OP(name, form, shapes, function) [R_##name] = {SHAPES_##shapes(ENTRY_##form, name, function)},
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP
    };
    Machine m = {vm, frame, NULL};
    Value left_with;

    if (UNLIKELY(!vm))
        return (Value){.header = (Header *)&handlers};
    if (UNLIKELY(!op))
        goto unwind;
    DISPATCH();

#define REGISTER_OP(name, form, shapes, function) SHAPES_##shapes(HANDLER_##form, name, function)
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP

Jump:
    TAKE_BRANCH();

Switch:
    op = switch_target(&m, op);
    DISPATCH();

Call:
    CALL(record_at(&m, op->b)->function)

CallFunction:
    record_at(&m, op->b)->self.tag = KIND_UNINIT;
    record_at(&m, op->b)->function = op->x.function;
    CALL(op->x.function)

CallFixed:
    CALL_BOUND(BINDING_FIXED)

CallOwn:
    CALL_BOUND(BINDING_OWN)

CallVirtual:
    CALL_BOUND(BINDING_VIRTUAL)

call_indirectly : {
    const Function *function = record_at(&m, op->b)->function;
    if (function->native && !function->forwards_to && !(function->info->flags & FUNC_NO_DISCARD))
        goto call_native;
}
CallSlowly:
    save_position(&m, op);
    if (!step_prepare_call(m.vm, m.frame, &m.frame->function->code->steps[op->step], (uint32_t)op->d))
        goto threw;
    if (record_at(&m, op->b)->function->forwards_to)
        frame_forward(m.vm, record_at(&m, op->b));
    if (record_at(&m, op->b)->function->native)
        goto call_native;
    m.frame = record_at(&m, op->b);
enter_slowly:
    op = frame_enter(m.vm, m.frame);
    if (!op)
        goto unwind;
    DISPATCH();

call_native : {
    Value result = native_invoke(m.vm, record_at(&m, op->b));
    if (vm_threw(m.vm))
        goto threw;
    FINISH_CALL(result);
}

    /* A function's prologue. Nothing has happened before a check fails, so the frame is simply entered again. */

CheckKinds:
    if (UNLIKELY(!parameters_have_kinds(&m, op)))
        goto enter_slowly;
    NEXT();

CheckParameter:
    if (!meets_constraint(&m, op, value_load(&m.frame->cells[op->b]), &m.frame->function->info->params.items[op->b]))
        goto enter_slowly;
    NEXT();

ClearLocals:
    for (Value *cell = &m.frame->cells[m.frame->argc + CELLS_CLEARED_BY_CALL]; cell < frame_cell(m.frame, op->b);
         cell += 4)
        cell[0].tag = cell[1].tag = cell[2].tag = cell[3].tag = KIND_UNINIT;
    NEXT();

EnterClosure:
    frame_enter_closure(m.frame);
    NEXT();

EnterDefaults:
    op = displaced(op, op->x.table->values[m.frame->argc].integer);
    DISPATCH();

Return:
    RETURN(SHAPE_ANY)

Return_cells:
    RETURN(SHAPE_CELLS)

    /* The value is `b`, and with OPTION_KEEPS the key is `c`. */
Yield : {
    Value key = VALUE_UNINIT, value;
    if (!cell_has_value(input_cell(&m, op, SHAPE_ANY, FIELD_B)) ||
        ((op->options & OPTION_KEEPS) && !take_input(&m, op, SHAPE_ANY, FIELD_C, &key)))
        goto run_slowly;
    take_input(&m, op, SHAPE_ANY, FIELD_B, &value);
    save_position(&m, op);
    if (!generator_yield_take(m.vm, m.frame, &m.frame->function->code->steps[op->step], key, value))
        goto threw;
    return VALUE_NULL;
}

Steps:
run_slowly:
    op = run_steps(m.vm, m.frame, op->step - op->lead, &left_with);
    if (LIKELY(op))
        DISPATCH();
    if (left_with.tag == KIND_UNINIT)
        goto unwind;
    if (vm_threw(m.vm))
        goto threw_while_leaving;
    DELIVER(value_load(&left_with));

poll:
    if (op->a <= 0 && !(op->options & OPTION_NO_POLL)) {
        save_position(&m, op);
        vm_serve_interrupts(m.vm);
        if (vm_threw(m.vm))
            goto unwind;
    }
    op = displaced(op, op->a);
    DISPATCH();

threw_while_leaving:
    m.vm->frame = m.frame->caller;
    bool was_entry = m.frame->flags & FRAME_ENTRY;
    m.frame = m.frame->caller;
    value_release(m.vm->cx, left_with);
    if (was_entry)
        return VALUE_NULL;
    goto unwind;

threw:
    m.frame->position = op;
unwind:
    frame = m.frame;
    op = unwind(m.vm, &frame);
    if (!op)
        return VALUE_NULL;
    m.frame = frame;
    DISPATCH();
}

HandlerTable *interpreter_handlers(void)
{
    return (HandlerTable *)interpret(NULL, NULL, NULL).header;
}
