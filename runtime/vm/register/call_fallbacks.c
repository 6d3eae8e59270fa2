#include "runtime/vm/register/call_fallbacks.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/arguments.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/method.h"
#include "runtime/vm/register/attempt.h"
#include "runtime/vm/register/op_calls.h"
#include "runtime/vm/step/run.h"

/* The callee's `self` is borrowed. Its function is NULL for a value that needs a closer look. */
ALWAYS_INLINE Callable plain_callee(Vm *vm, const Frame *frame, const Op *op, Value value)
{
    Function *method = NULL;
    Value name;

    if (value_kind(value) == KIND_STRING)
        return (Callable){function_named(vm, value.string), VALUE_UNINIT};
    if (value_kind(value) == KIND_OBJECT && object_is_closure(vm, value.object))
        return closure_callable_peek(value.object);
    if (value_kind(value) == KIND_OBJECT) {
        method = value.object->class->magic[MAGIC_INVOKE];
    } else if (value_kind(value) == KIND_ARRAY && array_is_packed(value.array) && value.array->count == 2 &&
               !frame->function->is_builtin) {
        name = value_load(&value.array->values[1]);
        value = value_load(&value.array->values[0]);
        if (value.tag == TAG_OBJECT && value_kind(name) == KIND_STRING)
            method = cache_named_method(vm, frame, op, value.object->class, name.string);
    }
    if (!method)
        return (Callable){0};
    return (Callable){method,
                      method->modifiers & MOD_STATIC ? value_class(value.object->class) : value_object(value.object)};
}

const Op *push_callable_at(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);

    save_position(&at.m, &at.fields);
    const Callable callee = plain_callee(vm, frame, op, peek(&at, FIELD_B));
    if (!callee.function || !may_call(&at.fields, callee.function))
        return op;
    value_dup(callee.self);
    if (!consume(&at.m, &at.fields, FIELD_B)) {
        value_release(vm->cx, callee.self);
        return NULL;
    }
    Frame *record = record_at(&at.m, op->a);
    value_store(&record->self, callee.self);
    record->function = callee.function;
    return op + 1;
}

/* NULL if it is not declared, or if letting go of the input would destroy an object. */
ALWAYS_INLINE Class *class_of_input(const Attempt *at)
{
    Value value = value_deref(raw_input(&at->m, &at->fields, FIELD_B));

    if (value.tag == TAG_OBJECT)
        return is_temp(&at->fields, FIELD_B) && value.object->header.count == 1 ? NULL : value.object->class;
    if (value_kind(value) == KIND_STRING)
        return class_find_spelled(at->m.vm, value.string);
    return value.tag == KIND_CLASS && at->fields.b ? value.class : NULL;
}

/* A static method, or the stand-in of one, that the scope calls without any diagnostic; or NULL. */
static Function *plain_static_method(Vm *vm, const Frame *frame, const Class *class, Slice name)
{
    const Class *scope = frame->function->scope;
    Function *method = method_find(class, name, scope);

    if (!method && !slice_equal_folded(name, SLICE("__construct")))
        method = method_static_stand_in(vm, class, name, NULL);
    return method && (method->modifiers & (MOD_STATIC | MOD_ABSTRACT)) == MOD_STATIC &&
                   method_is_visible(method, scope) && method->scope->kind != CLASS_TRAIT
               ? method
               : NULL;
}

Value routine_push_static(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    StaticCall *call = op->y.static_call;
    bool is_keyword = call->class_kind >= OPERAND_SELF;
    Class *late = is_keyword ? frame_static_class(frame) : class_of_input(&at);
    const Class *class = call->class_kind == OPERAND_SELF ? frame->function->scope : late;

    if (!late || !class)
        return VALUE_UNINIT;
    if (UNLIKELY(class != call->class)) {
        call->class = class;
        call->method = plain_static_method(vm, frame, class, string_slice(call->name));
    }
    /* With a $this, __call may come before __callStatic. */
    if (!call->method || !may_call(&at.fields, call->method) ||
        (call->method->forwards_to && class->magic[MAGIC_CALL] && frame_this(frame)))
        return VALUE_UNINIT;
    if (!is_keyword)
        consume(&at.m, &at.fields, FIELD_B);
    Frame *record = record_at(&at.m, call->record);
    value_store(&record->self, value_class(late));
    record->function = call->method;
    return VALUE_NULL;
}

Value routine_spread_arguments(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    const CallSite *site = frame->function->code->steps[op->step].site;
    Value before = peek(&at, FIELD_B), source = peek(&at, FIELD_C);

    if (value_is_counted(before) || (before.tag == KIND_ARRAY && before.array->count) ||
        value_kind(source) != KIND_ARRAY ||
        !arguments_spread_as_they_are(
            site->binding == BINDING_FIXED ? site->function : step_pending_record(frame, site)->function, source.array))
        return VALUE_UNINIT;
    return take(&at, FIELD_C);
}

Function *plain_constructor(Vm *vm, const Class *class, const Class *scope)
{
    Function *constructor = class->magic[MAGIC_CONSTRUCT];

    if (!class->is_prepared || class->kind != CLASS_PLAIN || (class->modifiers & MOD_ABSTRACT) ||
        (class->native && class->native->refusal))
        return NULL;
    if (!constructor)
        return empty_constructor(vm);
    return !constructor->takes_refs && method_is_plainly_callable(constructor, scope) ? constructor : NULL;
}

Value routine_push_new(Vm *vm, Frame *frame, const Op *op)
{
    const StaticCall *call = op->y.static_call;
    Class *class = (Class *)call->class;
    Object *object = class->is_plain ? object_new_plain(vm, class) : object_new_unchecked(vm, class, 0);
    Frame *record = (Frame *)frame_cell(frame, call->record);

    value_store(&record->self, (Value){.object = object, .tag = KIND_OBJECT});
    record->function = call->method;
    return value_object(object);
}

Value routine_push_new_of(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    StaticCall *call = op->y.static_call;
    const Class *class = class_of_input(&at);

    if (class && (class != call->class || !call->method)) {
        call->class = class;
        call->method = plain_constructor(vm, class, frame->function->scope);
    }
    if (!class || !call->method)
        return VALUE_UNINIT;
    consume(&at.m, &at.fields, FIELD_B);
    return routine_push_new(vm, frame, op);
}

Value routine_anonymous_class(UNUSED Vm *vm, Frame *frame, const Op *op)
{
    Class *class = frame->function->unit->classes[op->c];
    return class ? value_class(class) : VALUE_UNINIT;
}

/* Letting go of the input is all that is left to do, and runs no code. */
ALWAYS_INLINE Value give_member(const Attempt *at, const Value *found)
{
    if (!found || found->tag == KIND_UNINIT)
        return VALUE_UNINIT;
    consume(&at->m, &at->fields, FIELD_B);
    return value_dup(value_deref(value_load(found)));
}

Value routine_class_constant(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    StaticMember *member = op->y.static_member;
    const Class *class = class_of_input(&at);

    if (class && (class != member->class || !member->value)) {
        member->class = class;
        member->value =
            class->kind == CLASS_TRAIT ? NULL : class_constant_find(class, member->name, frame->function->scope);
    }
    return class ? give_member(&at, member->value) : VALUE_UNINIT;
}

Value routine_get_static(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    StaticMember *member = op->y.static_member;
    const Class *class = member->is_late ? frame_static_class(frame) : class_of_input(&at);

    if (!class || !class->is_prepared)
        return VALUE_UNINIT;
    if (class != member->class) {
        const Property *property = static_property_find_accessible(class, member->name, frame->function->scope);
        member->class = class;
        member->value = property ? &property->static_value : NULL;
    }
    return give_member(&at, member->value);
}

Value routine_isset_static(Vm *vm, Frame *frame, const Op *op)
{
    Value value = routine_get_static(vm, frame, op);

    value_release(vm->cx, value);
    return value.tag == KIND_UNINIT ? value : value_bool(value.tag != KIND_NULL);
}
