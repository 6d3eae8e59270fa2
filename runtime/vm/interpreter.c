/* runtime/vm/interpreter.c: threaded dispatch over register code, and the transfers of control between frames. */
#include "runtime/vm/interpreter.h"

#include <stdlib.h>

#include "bytecode/trailer.h"
#include "runtime/vm/compiled/observe.h"
#include "runtime/vm/register/all.h"
#include "runtime/vm/register/fallbacks.h"
#include "runtime/vm/stack.h"
#include "runtime/vm/step/run.h"
#include "runtime/vm/stitch/stitch.h"
#include "runtime/vm/unwind.h"

#ifndef __clang__
/* Either would merge the handlers' indirect jumps, which are predicted far better apart. */
#pragma GCC optimize("no-gcse", "no-crossjumping")
#endif

enum {
    MAIN_STACK_SIZE = 512 << 20,
    DEFAULT_LOWER_AFTER = 1
};

void interpreter_start(Vm *vm)
{
    stack_init(&vm->stack, MAIN_STACK_SIZE);
    vm->image = vm->options.repo ? *repo_image(vm->options.repo) : NULL;
    vm->lower_after = DEFAULT_LOWER_AFTER;
    vm->stitch_after = stitch_is_possible() && !vm->options.only_interprets ? DEFAULT_STITCH_AFTER : 0;
}

void interpreter_stop(Vm *vm)
{
    stack_free(vm, &vm->stack);
    free(vm->member_cache);
}

/* The Heat of the function's latest register code, at the same place. */
static const Op *latest_heat(const Frame *frame, const Op *op)
{
    const Op *latest = frame->function->code->steps[op->step].op;
    return latest->kind == R_Heat ? latest : op;
}

/* Hands the frame to machine code at a Heat, if there is or can now be some. */
static NOINLINE Resumption run_hot_frame(Vm *vm, Frame *frame, const Op *op)
{
    uint32_t entry_flag = frame->flags & FRAME_ENTRY;
    Frame *caller = frame->caller;
    Resumption resumption = op->options & OPTION_CANDIDATE ? compiled_enter_at(vm, frame, op) : goes_on_at(NULL);

    if (is_refusal(resumption)) {
        if (!latest_heat(frame, op)->machine_code && --frame->function->code->heat <= 0)
            stitch_function(vm, frame->function);
        op = latest_heat(frame, op);
        if (!stitched_may_run(vm, op))
            return goes_on_at(op + 1);
        resumption = stitched_enter(vm, frame, vm->machine_code + op->machine_code);
    }
    if (resumption.tag != TAG_GOES_ON) {
        vm->frame = caller;
        frame->flags = (frame->flags & ~(uint32_t)FRAME_ENTRY) | entry_flag;
    }
    return resumption;
}

/* A computed goto does not end the life of a handler's variables, so each would get stack of its own: 16 KiB in all.
 * The compiler copies the one at `dispatch` back into each handler. */
#define DISPATCH() goto dispatch
#define NEXT()                                                                                                         \
    do {                                                                                                               \
        op++;                                                                                                          \
        DISPATCH();                                                                                                    \
    } while (0)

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
    op = op_displaced(op, op->a);                                                                                      \
    DISPATCH()

/* The handlers of each form. */
#define HANDLER_VALUE(label, function)                                                                                 \
    label : {                                                                                                          \
        const Fields fields = fields_of(op);                                                                           \
        Value result = VALUE_NULL;                                                                                     \
        Outcome outcome = function(&m, &fields, &result);                                                              \
        LEAVE_UNLESS_DONE(outcome);                                                                                    \
        PUT_AND_GO_ON(result);                                                                                         \
    }
#define HANDLER_THEN(label, function, then)                                                                            \
    label : {                                                                                                          \
        const Fields fields = fields_of(op);                                                                           \
        Outcome outcome = function(&m, &fields);                                                                       \
        LEAVE_UNLESS_DONE(outcome);                                                                                    \
        then;                                                                                                          \
    }
#define HANDLER_EFFECT(label, function) HANDLER_THEN(label, function, NEXT())
#define HANDLER_YIELD(label, function) HANDLER_THEN(label, function, return VALUE_NULL)
#define HANDLER_BRANCH(label, function)                                                                                \
    HANDLER_THEN(label, function, if ((outcome == OUTCOME_TRUE) != (op->variant == VARIANT_IF)) NEXT(); TAKE_BRANCH())
#define HANDLER_TEST(label, function)                                                                                  \
    HANDLER_BRANCH(label##_branch, function)                                                                           \
    HANDLER_THEN(label, function, PUT_AND_GO_ON(value_bool(outcome != (Outcome) !!(op->options & OPTION_NEGATES))))
#define HANDLER_CALL(label, function)                                                                                  \
    label : {                                                                                                          \
        const Fields fields = fields_of(op);                                                                           \
        const Function *called = function(&m, &fields);                                                                \
        Frame *callee = record_at(&m, op->b);                                                                          \
        if (!frame_may_start_at_entry(m.vm, callee))                                                                   \
            goto call_indirectly;                                                                                      \
        m.frame = callee;                                                                                              \
        op = (op->options & OPTION_CHECKED) && callee->argc + 1 == called->direct_min + called->direct_span            \
                 ? called->code->checked_entry                                                                         \
                 : called->entry;                                                                                      \
        DISPATCH();                                                                                                    \
    }
#define HANDLER_RETURN(label, function)                                                                                \
    label : {                                                                                                          \
        const Fields fields = fields_of(op);                                                                           \
        Outcome outcome = function(&m, &fields, &returned);                                                            \
        if (UNLIKELY(outcome == OUTCOME_SLOW))                                                                         \
            goto run_slowly;                                                                                           \
        if (UNLIKELY(outcome == OUTCOME_THREW))                                                                        \
            goto threw_while_leaving;                                                                                  \
        goto deliver;                                                                                                  \
    }
#define HANDLER_SWITCH(label, function)                                                                                \
    label : {                                                                                                          \
        const Fields fields = fields_of(op);                                                                           \
        op = function(&m, &fields);                                                                                    \
        DISPATCH();                                                                                                    \
    }
#define HANDLER_OWN(label, function)

/* The entries of each form in the HandlerTable. */
#define ENTRY_VALUE(label) &&label
#define ENTRY_TEST(label) &&label, &&label##_branch
#define ENTRY_BRANCH(label) NULL, &&label
#define ENTRY_EFFECT ENTRY_VALUE
#define ENTRY_CALL ENTRY_VALUE
#define ENTRY_RETURN ENTRY_VALUE
#define ENTRY_YIELD ENTRY_VALUE
#define ENTRY_SWITCH ENTRY_VALUE
#define ENTRY_OWN ENTRY_VALUE

/* Labels exist only inside their function, so without a Vm it returns the HandlerTable instead. */
// NOLINTNEXTLINE(readability-function-size): a dispatch loop
Value interpret(Vm *vm, Frame *frame, const Op *op)
{
    static HandlerTable handlers = {
#define REGISTER_OP(name, form, ...) [R_##name] = {ENTRY_##form(name)},
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP
    };
    Machine m = {vm, frame, NULL};
    Value returned;

    if (UNLIKELY(!vm))
        return (Value){.header = (Header *)&handlers};
    if (UNLIKELY(!op))
        goto unwind;
dispatch:
    goto * op->handler;

#define REGISTER_OP(name, form, function, ...) HANDLER_##form(name, function)
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP

Jump:
    TAKE_BRANCH();

Observe:
    observe_op(m.vm, m.frame, op);
    goto *handlers[op->kind][op->variant != VARIANT_PLAIN];

Heat:
    if (!(op->options & OPTION_CANDIDATE) && !op->machine_code && LIKELY(--m.frame->function->code->heat > 0))
        NEXT();
    returned = run_hot_frame(m.vm, m.frame, op);
    if (returned.tag == TAG_GOES_ON) {
        op = resumption_op(returned);
        DISPATCH();
    }
    if (vm_threw(m.vm))
        goto threw_while_leaving;

    /* The frame is over, and has released what it held. */
deliver:
    if (UNLIKELY(m.frame->flags & FRAME_ENTRY)) {
        m.vm->frame = m.frame->caller;
        return returned;
    }
    m.frame = m.frame->caller;
    op = m.frame->position;
finish_call:
    PUT_AND_GO_ON(returned);

call_indirectly:
    if (is_called_directly_from_c(record_at(&m, op->b)->function))
        goto call_native;
CallSlowly:
    if (!call_prepare_at(m.vm, m.frame, op))
        goto threw;
    if (record_at(&m, op->b)->function->native)
        goto call_native;
    m.frame = record_at(&m, op->b);
enter_slowly:
    op = frame_enter(m.vm, m.frame);
    if (!op)
        goto unwind;
    DISPATCH();

call_native:
    returned = native_invoke(m.vm, record_at(&m, op->b));
    if (vm_threw(m.vm))
        goto threw;
    goto finish_call;

Steps:
run_slowly:
    if (UNLIKELY(m.vm->observer))
        observe_giving_up(m.vm, m.frame, op);
    if (UNLIKELY(op_is_in_prologue(op)))
        goto enter_slowly;
    if (op_prepare_retry(m.vm, m.frame, op))
        DISPATCH();
    const Op *given_up = op;
    op = op_fall_back(m.vm, m.frame, given_up);
    if (UNLIKELY(!op))
        goto unwind;
    if (op != given_up)
        DISPATCH();
    Value left_with;
    op = run_steps(m.vm, m.frame, op->step - op->lead, &left_with);
    if (LIKELY(op))
        DISPATCH();
    if (left_with.tag == KIND_UNINIT)
        goto unwind;
    returned = value_load(&left_with);
    if (vm_threw(m.vm))
        goto threw_while_leaving;
    goto deliver;

poll:
    if (op_polls(op) && !stitched_poll(m.vm, m.frame, op))
        goto unwind;
    op = op_displaced(op, op->a);
    DISPATCH();

threw_while_leaving:
    m.vm->frame = m.frame->caller;
    bool was_entry = m.frame->flags & FRAME_ENTRY;
    m.frame = m.frame->caller;
    value_release(m.vm->cx, returned);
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
