/* runtime/vm/register/op_calls.h: register operations that begin and make calls.
 *
 * A push fills in the activation record at `a`. A call has its record at `b`, `c` arguments, and the frame flags `d`.
 */
#pragma once

#include "runtime/vm/closure.h"
#include "runtime/vm/enter.h"
#include "runtime/vm/register/op_objects.h"
#include "runtime/vm/register/op_values.h"

ALWAYS_INLINE Frame *record_at(const Machine *m, intptr_t offset)
{
    return (Frame *)frame_cell(FRAME(m), offset);
}

enum {
    CHOICE_COUNTED_DEFAULTS = 1
};

/* Of the plain class `x`, which has `b` slots. */
ALWAYS_INLINE Object *new_instance(const Machine *m, const Fields *op)
{
    save_position(m, op);
    return object_new_sized(VM(m), DATUM_X(op).class, (uint32_t)op->b, op->choice == CHOICE_COUNTED_DEFAULTS);
}

/* For a class that has no constructor. */
ALWAYS_INLINE Outcome run_new(Machine *m, const Fields *op, Value *result)
{
    *result = value_object(new_instance(m, op));
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_clone(Machine *m, const Fields *op, Value *result)
{
    Value original = raw_input(m, op, FIELD_B);

    if (!settle_as(&original, KIND_OBJECT))
        return OUTCOME_SLOW;
    const Class *class = original.object->class;
    if (UNLIKELY(!class->is_plain || class->magic[MAGIC_CLONE] || (class->traits & IS_NOT_CLONEABLE) ||
                 (original.object->flags & OBJECT_LAZY)))
        return OUTCOME_SLOW;
    save_position(m, op);
    *result = value_object(object_copy(VM(m), original.object));
    return result_unless_thrown(m, consume(m, op, FIELD_B), *result);
}

/* Of `list->function`. NULL, with nothing done, if it would warn. */
Object *capture_inputs(Vm *vm, Frame *frame, const InputList *list);

ALWAYS_INLINE Outcome run_new_closure(Machine *m, const Fields *op, Value *result)
{
    save_position(m, op);
    *result = value_object(capture_inputs(VM(m), FRAME(m), DATUM_X(op).list));
    return done_if(result->object);
}

ALWAYS_INLINE Outcome push_constructor(const Machine *m, const Fields *op, Object *object, Function *constructor)
{
    Frame *record = record_at(m, op->a);

    value_store(&record->self - 1, value_object(object));
    value_store(&record->self, (Value){.object = object, .tag = KIND_OBJECT});
    record->function = constructor;
    return OUTCOME_DONE;
}

/* The constructor is `y`. */
ALWAYS_INLINE Outcome run_push_new(Machine *m, const Fields *op)
{
    return push_constructor(m, op, new_instance(m, op), DATUM_Y(op).function);
}

ALWAYS_INLINE bool may_call(const Fields *op, const Function *function)
{
    return LIKELY(!function->takes_refs) || (op->options & OPTION_CAUTIOUS);
}

ALWAYS_INLINE Outcome run_push_new_static(Machine *m, const Fields *op)
{
    Class *class = frame_static_class(FRAME(m));
    Function *constructor = class && class->is_plain ? class->magic[MAGIC_CONSTRUCT] : NULL;

    if (!constructor || !may_call(op, constructor) ||
        !((constructor->modifiers & MOD_PUBLIC) || constructor->scope == FRAME(m)->function->scope))
        return OUTCOME_SLOW;
    save_position(m, op);
    return push_constructor(m, op, object_new_plain(VM(m), class), constructor);
}

/* Makes the object in `b` the record's `self`. The frame's own $this is only borrowed. */
ALWAYS_INLINE void begin_call_on(const Machine *m, const Fields *op, Object *object, Function *function)
{
    Frame *record = record_at(m, op->a);
    bool is_borrowed = may_be_self(op, FIELD_B) && !field_offset(op, FIELD_B);

    if (is_temp(op, FIELD_B))
        unset_if_moved(m, op, FIELD_B);
    else if (!IS_FRAMELESS)
        object->header.count += !is_borrowed;
    value_store(&record->self, (Value){.object = object, .tag = is_borrowed ? KIND_OBJECT : TAG_OBJECT});
    record->function = function;
}

/* The object is not needed, so it must not be one that releasing would destroy. */
ALWAYS_INLINE Outcome begin_static_call_on(const Machine *m, const Fields *op, Object *object, Function *method)
{
    Frame *record = record_at(m, op->a);

    if (is_temp(op, FIELD_B) && object->header.count == 1)
        return OUTCOME_SLOW;
    consume(m, op, FIELD_B);
    value_store(&record->self, value_class(object->class));
    record->function = method;
    return OUTCOME_DONE;
}

/* `x` and `y` cache a class and its method, which is not static. */
ALWAYS_INLINE Outcome run_push_method(Machine *m, const Fields *op)
{
    Value receiver = raw_input(m, op, FIELD_B);
    Function *method = DATUM_Y(op).function;

    if (!settle_as(&receiver, KIND_OBJECT))
        return OUTCOME_SLOW;
    if (IS_POLYMORPHIC(op) || UNLIKELY(receiver.object->class != DATUM_X(op).class)) {
        const MemberEntry *entry = recall_inline(m, op, receiver.object->class);
        if (LIKELY(entry))
            method = (Function *)entry->answer;
        else if (!(method = cache_method(VM(m), FRAME_FOR_CACHE(m), AT(op), receiver.object->class)))
            return OUTCOME_SLOW;
        if (UNLIKELY(method->modifiers & MOD_STATIC))
            return begin_static_call_on(m, op, receiver.object, method);
    }
    begin_call_on(m, op, receiver.object, method);
    return OUTCOME_DONE;
}

/* The whole call of a method that only returns a property. `x` and `c` cache a class and the offset of that slot. */
ALWAYS_INLINE Outcome run_call_getter(Machine *m, const Fields *op, Value *result)
{
    Value receiver = raw_input(m, op, FIELD_B);
    intptr_t offset = op->c;

    if (!settle_as(&receiver, KIND_OBJECT))
        return OUTCOME_SLOW;
    const MemberEntry *entry = recall_inline(m, op, receiver.object->class);
    if (entry)
        offset = entry->offset;
    else if (UNLIKELY(receiver.object->class != DATUM_X(op).class) &&
             !(offset = cache_getter(VM(m), FRAME_FOR_CACHE(m), AT(op), receiver.object->class)))
        return OUTCOME_SLOW;
    *result = value_load(object_cell(receiver.object, offset));
    if (!settle_result(op, result))
        return OUTCOME_SLOW;
    hold(*result);
    return result_unless_thrown(m, consume(m, op, FIELD_B), *result);
}

/* The name is `c`. */
ALWAYS_INLINE Outcome run_push_named_method(Machine *m, const Fields *op)
{
    Value receiver = raw_input(m, op, FIELD_B), name = raw_input(m, op, FIELD_C);
    Function *method;

    if (!settle_as(&receiver, KIND_OBJECT) || !settle_as(&name, KIND_STRING) ||
        !(method = cache_named_method(VM(m), FRAME(m), AT(op), receiver.object->class, name.string)) ||
        UNLIKELY(method->modifiers & MOD_STATIC))
        return OUTCOME_SLOW;
    consume(m, op, FIELD_C);
    begin_call_on(m, op, receiver.object, method);
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_push_closure(Machine *m, const Fields *op)
{
    Value callee = raw_input(m, op, FIELD_B);

    if (!settle_as(&callee, KIND_OBJECT) || UNLIKELY(!object_is_closure(VM(m), callee.object)))
        return OUTCOME_SLOW;

    Function *function = closure_of(callee.object)->function;
    if (UNLIKELY(!(function->info->flags & FUNC_CLOSURE)) || !may_call(op, function))
        return OUTCOME_SLOW;
    begin_call_on(m, op, callee.object, function);
    return OUTCOME_DONE;
}

/* Whether the callee in the record at `c` takes argument `d` by reference. */
ALWAYS_INLINE bool wants_reference(const Machine *m, const Fields *op)
{
    const ParamInfo *param = function_param_at(record_at(m, op->c)->function->info, (uint32_t)op->d);
    return param && (param->flags & PARAM_BY_REF);
}

/* The local is `b`. */
ALWAYS_INLINE Outcome run_pass_local(Machine *m, const Fields *op, Value *result)
{
    if (!wants_reference(m, op))
        return run_copy(m, op, result);
    return IS_FRAMELESS ? OUTCOME_SLOW : run_box(m, op, result);
}

/* Also gives up if the cell `b` holds a reference. With OPTION_CHECKED that is all there is to test. */
ALWAYS_INLINE Outcome run_expect_by_value(Machine *m, const Fields *op)
{
    return done_if(((op->options & OPTION_CHECKED) || !wants_reference(m, op)) &&
                   frame_cell(FRAME(m), op->b)->tag != TAG_REF);
}

ALWAYS_INLINE Frame *complete_record(const Machine *m, const Fields *op, uint32_t argc, uint32_t flags)
{
    Frame *callee = record_at(m, op->b);

    callee->caller = IS_FRAMELESS ? NULL : FRAME(m);
    callee->argc = argc;
    callee->flags = flags;
    FRAME(m)->position = AT(op);
    return callee;
}

/* Each of these completes the record, and gives its function. */

ALWAYS_INLINE Function *run_call(Machine *m, const Fields *op)
{
    return complete_record(m, op, (uint32_t)op->c, (uint32_t)op->d)->function;
}

ALWAYS_INLINE Function *call_bound(Machine *m, const Fields *op, Function *function, Value self)
{
    Frame *callee = complete_record(m, op, (uint32_t)op->c, (uint32_t)op->d);

    value_store(&callee->self, self);
    return callee->function = function;
}

/* The function is `x`. */
ALWAYS_INLINE Function *run_call_function(Machine *m, const Fields *op)
{
    Frame *callee = complete_record(m, op, (uint32_t)op->c, (uint32_t)op->d);

    callee->self.tag = KIND_UNINIT;
    return callee->function = DATUM_X(op).function;
}

/* The site is `x`. */
ALWAYS_INLINE Function *run_call_fixed(Machine *m, const Fields *op)
{
    return call_bound(m, op, DATUM_X(op).site->function, value_class(DATUM_X(op).site->self.class));
}

enum {
    /* `x` is a slot of the vtable, rather than the function. */
    CHOICE_VIRTUAL = 1
};

ALWAYS_INLINE Function *own_method(const Fields *op, const Class *class)
{
    return op->choice == CHOICE_VIRTUAL ? class->vtable[DATUM_X(op).integer] : DATUM_X(op).function;
}

ALWAYS_INLINE Function *run_call_on_this(Machine *m, const Fields *op)
{
    Object *self = FRAME(m)->self.object;
    return call_bound(m, op, own_method(op, self->class), (Value){.object = self, .tag = KIND_OBJECT});
}

ALWAYS_INLINE Function *run_call_on_static(Machine *m, const Fields *op)
{
    Class *class = FRAME(m)->self.tag == KIND_CLASS ? FRAME(m)->self.class : FRAME(m)->self.object->class;
    return call_bound(m, op, own_method(op, class), value_class(class));
}

/* Makes a call whose record is complete but which cannot start at `entry`, up to frame_enter. False if that threw. */
bool call_prepare_at(Vm *vm, Frame *frame, const Op *op);

static inline bool is_called_directly_from_c(const Function *function)
{
    return function->native && !function->forwards_to && !(function->info->flags & FUNC_NO_DISCARD);
}

/* Builtins */

/* The function is `x`. */
ALWAYS_INLINE Outcome run_call_native(Machine *m, const Fields *op, Value *result)
{
    run_call_function(m, op);
    *result = native_invoke(VM(m), record_at(m, op->b));
    return done_unless_thrown(!vm_threw(VM(m)));
}

/* The `choice` of a CallBuiltin has these two bits for each of the first few arguments. With more, all are set. */
enum {
    ARGUMENT_MAY_NOT_FIT = 1,
    ARGUMENT_MAY_BE_COUNTED = 2,
    ARGUMENT_BITS = 2,
    CHOSEN_ARGUMENTS = 3,
    /* `c` and `d` each have the kinds of three arguments. No argument is unset, so the masks overlap in that bit. */
    ARGUMENT_KIND_BITS = 10,
    ARGUMENTS_PER_FIELD = 3
};

ALWAYS_INLINE bool argument_has(const Fields *op, int argc, int position, int bit)
{
    return argc > CHOSEN_ARGUMENTS || (op->choice >> position * ARGUMENT_BITS & bit);
}

void destroy_argument(Vm *vm, Frame *callee, Header *header);

/* The function is `x`, and needs no more than its arguments checked: `c` and `d` have the kinds for each. The cells of
 * the omitted ones have their defaults, none of which is counted. */
ALWAYS_INLINE Outcome call_builtin(Machine *m, const Fields *op, int argc, Value *result)
{
    Frame *callee = complete_record(m, op, (uint32_t)argc, 0);
    bool fits = true;

    callee->self.tag = KIND_UNINIT;
    callee->function = DATUM_X(op).function;
#pragma GCC unroll 5
    for (int i = 0; i < argc; i++) {
        KindMask kinds =
            (KindMask)(i < ARGUMENTS_PER_FIELD ? op->c : op->d) >> i % ARGUMENTS_PER_FIELD * ARGUMENT_KIND_BITS;
        if (argument_has(op, argc, i, ARGUMENT_MAY_NOT_FIT))
            fits =
                fits && (LIKELY(value_is(callee->cells[i], kinds)) || value_is(value_deref(callee->cells[i]), kinds));
    }
    if (UNLIKELY(!fits)) {
        *result = native_invoke(VM(m), callee);
        return done_unless_thrown(!vm_threw(VM(m)));
    }
    callee->position = NULL;
    VM(m)->frame = callee;
    *result = DATUM_X(op).function->native(VM(m), callee->cells);
#pragma GCC unroll 5
    for (int i = 0; i < argc; i++) {
        if (argument_has(op, argc, i, ARGUMENT_MAY_BE_COUNTED) && LIKELY(value_is_counted(callee->cells[i])) &&
            UNLIKELY(--callee->cells[i].header->count == 0))
            destroy_argument(VM(m), callee, callee->cells[i].header);
    }
    if (!vm_threw(VM(m)))
        return OUTCOME_DONE;
    save_position(m, op);
    return result_unless_thrown(m, false, *result);
}

ALWAYS_INLINE Outcome run_call_builtin_1(Machine *m, const Fields *op, Value *result)
{
    return call_builtin(m, op, 1, result);
}

ALWAYS_INLINE Outcome run_call_builtin_2(Machine *m, const Fields *op, Value *result)
{
    return call_builtin(m, op, 2, result);
}

ALWAYS_INLINE Outcome run_call_builtin_3(Machine *m, const Fields *op, Value *result)
{
    return call_builtin(m, op, 3, result);
}

ALWAYS_INLINE Outcome run_call_builtin_4(Machine *m, const Fields *op, Value *result)
{
    return call_builtin(m, op, 4, result);
}

ALWAYS_INLINE Outcome run_call_builtin_5(Machine *m, const Fields *op, Value *result)
{
    return call_builtin(m, op, 5, result);
}
