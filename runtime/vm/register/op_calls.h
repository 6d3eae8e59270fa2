/* runtime/vm/register/op_calls.h: register operations that begin, make and end calls.
 *
 * A push fills in the activation record at `a`. A call has its record at `b`, `c` arguments, and the frame flags `d`.
 */
#pragma once

#include "runtime/vm/closure.h"
#include "runtime/vm/enter.h"
#include "runtime/vm/register/op_objects.h"

enum {
    /* A direct call unsets this many cells after the arguments, which is all that most functions need. */
    CELLS_CLEARED_BY_CALL = 4
};

ALWAYS_INLINE Frame *record_at(const Machine *m, int32_t offset)
{
    return (Frame *)frame_cell(m->frame, offset);
}

/* Whether the call may go on at the function's `entry`. */
ALWAYS_INLINE bool frame_enter_directly(const Vm *vm, Frame *callee, const Function *function, uint32_t argc)
{
    if (UNLIKELY(argc - function->direct_min >= function->direct_span || (char *)callee >= vm->stack.limit))
        return false;
#pragma GCC unroll 4
    for (size_t i = 0; i < CELLS_CLEARED_BY_CALL; i++)
        callee->cells[argc + i].tag = KIND_UNINIT;
    return true;
}

/* An instance of the plain class `x`, which has no constructor. */
ALWAYS_INLINE Outcome run_new(Machine *m, const Op *op, UNUSED Shape shape, Value *result)
{
    save_position(m, op);
    *result = value_object(object_new_plain(m->vm, op->x.class));
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome push_constructor(const Machine *m, const Op *op, Class *class, Function *constructor)
{
    Frame *record = record_at(m, op->a);

    save_position(m, op);
    Object *object = object_new_plain(m->vm, class);
    value_store(&record->self - 1, value_object(object));
    value_store(&record->self, (Value){.object = object, .tag = KIND_OBJECT});
    record->function = constructor;
    return OUTCOME_DONE;
}

/* The plain class is `x`, and its constructor `method`. */
ALWAYS_INLINE Outcome run_push_new(Machine *m, const Op *op, UNUSED Shape shape)
{
    return push_constructor(m, op, op->x.class, op->method);
}

ALWAYS_INLINE bool may_call(const Op *op, const Function *function)
{
    return LIKELY(!function->takes_refs) || (op->options & OPTION_CAUTIOUS);
}

ALWAYS_INLINE Outcome run_push_new_static(Machine *m, const Op *op, UNUSED Shape shape)
{
    Class *class = frame_static_class(m->frame);
    Function *constructor = class && class->is_plain ? class->magic[MAGIC_CONSTRUCT] : NULL;

    if (!constructor || !may_call(op, constructor) ||
        !((constructor->modifiers & MOD_PUBLIC) || constructor->scope == m->frame->function->scope))
        return OUTCOME_SLOW;
    return push_constructor(m, op, class, constructor);
}

/* Makes the object in `b` the record's `self`. The frame's own $this is only borrowed. */
ALWAYS_INLINE void take_receiver(const Machine *m, const Op *op, Object *object, Frame *record)
{
    uint64_t tag = op->b ? TAG_OBJECT : KIND_OBJECT;

    if (is_temp(op, FIELD_B))
        frame_cell(m->frame, op->b)->tag = KIND_UNINIT;
    else
        object->header.count += tag == TAG_OBJECT;
    value_store(&record->self, (Value){.object = object, .tag = tag});
}

/* `x` and `method` cache a class and its method. */
ALWAYS_INLINE Outcome run_push_method(Machine *m, const Op *op, Shape shape)
{
    Value receiver = raw_input(m, op, shape, FIELD_B);

    if (!settle_as(&receiver, KIND_OBJECT) || (UNLIKELY(receiver.object->class != op->x.class) &&
                                               !cache_method(m->vm, m->frame, (Op *)op, receiver.object->class)))
        return OUTCOME_SLOW;
    take_receiver(m, op, receiver.object, record_at(m, op->a));
    record_at(m, op->a)->function = op->method;
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_push_closure(Machine *m, const Op *op, Shape shape)
{
    Value callee = raw_input(m, op, shape, FIELD_B);

    if (!settle_as(&callee, KIND_OBJECT) || !object_is_closure(m->vm, callee.object))
        return OUTCOME_SLOW;

    Function *function = closure_of(callee.object)->function;
    if (!(function->info->flags & FUNC_CLOSURE) || !may_call(op, function))
        return OUTCOME_SLOW;
    take_receiver(m, op, callee.object, record_at(m, op->a));
    record_at(m, op->a)->function = function;
    return OUTCOME_DONE;
}

/* Gives up if the callee in the record at `b` takes argument `c` by reference. */
ALWAYS_INLINE Outcome run_expect_by_value(Machine *m, const Op *op, UNUSED Shape shape)
{
    const ParamInfo *param = function_param_at(record_at(m, op->b)->function->info, (uint32_t)op->c);
    return param && (param->flags & PARAM_BY_REF) ? OUTCOME_SLOW : OUTCOME_DONE;
}

ALWAYS_INLINE Frame *complete_record(const Machine *m, const Op *op)
{
    Frame *callee = record_at(m, op->b);

    callee->caller = m->frame;
    callee->argc = (uint32_t)op->c;
    callee->flags = (uint32_t)op->d;
    m->frame->position = op;
    return callee;
}

/* The function is `x`. */
ALWAYS_INLINE Outcome run_call_native(Machine *m, const Op *op, UNUSED Shape shape, Value *result)
{
    Frame *callee = complete_record(m, op);

    callee->self.tag = KIND_UNINIT;
    callee->function = op->x.function;
    *result = native_invoke(m->vm, callee);
    return vm_threw(m->vm) ? OUTCOME_THREW : OUTCOME_DONE;
}

/* Whether a value meets a parameter's or the return type as it is. `d` has its kinds and `x` caches a class. */
ALWAYS_INLINE bool meets_constraint(const Machine *m, const Op *op, Value value, const ParamInfo *param)
{
    return LIKELY(value_is(value, (KindMask)op->d)) || has_admitted_class(value, op->x.admitted) ||
           cache_frame_admits(m->vm, m->frame, (Op *)op, param, value);
}

/* Checks `b` against the return type. */
ALWAYS_INLINE Outcome run_check_value(Machine *m, const Op *op, UNUSED Shape shape)
{
    return meets_constraint(m, op, value_load(frame_cell(m->frame, op->b)), NULL) ? OUTCOME_DONE : OUTCOME_SLOW;
}

/* The three parameters from `a` on have the kinds `b`, `c` and `d`. Those past the last admit any tag. */
ALWAYS_INLINE bool parameters_have_kinds(const Machine *m, const Op *op)
{
    const Value *cells = frame_cell(m->frame, op->a);
    return ((uint32_t)op->b >> (cells[0].tag & 31)) & ((uint32_t)op->c >> (cells[1].tag & 31)) &
           ((uint32_t)op->d >> (cells[2].tag & 31)) & 1;
}

/* Releases a cell of a frame that is returning. False if a destructor threw. */
ALWAYS_INLINE bool release_on_return(const Machine *m, const Op *op, Value value)
{
    if (!value_is_counted(value) || LIKELY(--value.header->count))
        return true;
    m->frame->flags |= FRAME_LEAVING;
    return destroy_at(m->vm, m->frame, op, value.header);
}

/* Gives `b`, and releases the cells from `a` up to `c` and the frame's `self`. Even if that throws there is a result.
 */
ALWAYS_INLINE Outcome run_return(Machine *m, const Op *op, Shape shape, Value *result)
{
    Value *cell = input_cell(m, op, shape, FIELD_B);

    if (UNLIKELY(m->frame->flags > (FRAME_KEEPS_REF | FRAME_DYNAMIC | FRAME_ENTRY)) ||
        !meets_constraint(m, op, value_load(cell), NULL) || !take_cell(cell, is_temp(op, FIELD_B), result))
        return OUTCOME_SLOW;

    bool released = true;
    for (intptr_t offset = op->a; offset < op->c; offset += sizeof(Value))
        released &= release_on_return(m, op, value_load(frame_cell(m->frame, offset)));
    released &= release_on_return(m, op, value_load(&m->frame->self));
    return done_unless_thrown(released);
}
