/* runtime/vm/register/routines.c: the Routines of fallbacks.h, each of which is the whole of a rare operation. */
#include "runtime/vm/errors.h"
#include "runtime/vm/member/shortcut.h"
#include "runtime/vm/register/attempt.h"
#include "runtime/vm/register/fallbacks.h"
#include "runtime/vm/spread.h"
#include "runtime/vm/variables.h"
#include "value/array_splice.h"

Value routine_get_variable(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Value name = peek(&at, FIELD_B);
    const Value *variable = value_kind(name) == KIND_STRING && (frame->flags & FRAME_VARIABLES)
                                ? variable_find_plainly(vm, frame_extras(frame)->variables, name.string)
                                : NULL;

    if (!variable)
        return VALUE_UNINIT;
    Value value = value_dup(value_deref(value_load(variable)));
    consume(&at.m, &at.fields, FIELD_B);
    return value;
}

Value routine_argument_count(UNUSED Vm *vm, Frame *frame, UNUSED const Op *op)
{
    return value_int(frame->argc);
}

Value routine_class_name(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Value object = peek(&at, FIELD_B);

    if (value_kind(object) != KIND_OBJECT)
        return VALUE_UNINIT;
    Value name = value_dup(value_string(object.object->class->name));
    consume(&at.m, &at.fields, FIELD_B);
    return name;
}

Value routine_bind_local(Vm *vm, Frame *frame, const Op *op)
{
    Value source = value_load(frame_cell(frame, op->c));

    if (source.tag != TAG_REF)
        return VALUE_UNINIT;
    value_replace_take(vm->cx, frame_cell(frame, op->b), source);
    return VALUE_NULL;
}

Value routine_set_global(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);

    if (peek(&at, FIELD_D).tag == KIND_UNINIT)
        return VALUE_UNINIT;
    Value value = take(&at, FIELD_D);
    String *name = peek(&at, FIELD_B).string;
    Value *place = variable_find_plainly(vm, &vm->globals, name) ?: variable_place(vm, &vm->globals, name);
    place_assign_untyped(vm, place, &value);
    return value;
}

/* The slot of a declared property that has a value, if whoever sees it may do anything to it. Otherwise NULL. */
ALWAYS_INLINE Value *unprotected_slot(const Member *member)
{
    const Property *property = member->property;

    if (!property || property->slot == NO_INDEX || property_is_hooked(property) ||
        (property->modifiers & (MOD_READONLY | MOD_SET_VISIBILITY)))
        return NULL;
    Value *slot = &member->object->slots[property->slot];
    return slot->tag == KIND_UNINIT ? NULL : slot;
}

Value routine_unset_property(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Member member;

    if (!open_member(&at, op, read_name(op), &member))
        return VALUE_UNINIT;
    Value *slot = unprotected_slot(&member);
    if (slot && slot->tag != TAG_REF)
        value_replace_take(vm->cx, slot, (Value){.integer = SLOT_UNSET, .tag = KIND_UNINIT});
    else
        member_unset(&member);
    object_release(vm, member.object);
    return VALUE_NULL;
}

Value routine_spread_elements(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Value built = peek(&at, FIELD_B), source = peek(&at, FIELD_C);

    if (value_kind(built) != KIND_ARRAY || value_kind(source) != KIND_ARRAY)
        return VALUE_UNINIT;
    built = take(&at, FIELD_B);
    spread_into_literal(vm, &built, source.array);
    consume(&at.m, &at.fields, FIELD_C);
    return built;
}

Value routine_begin_silence(Vm *vm, UNUSED Frame *frame, UNUSED const Op *op)
{
    return value_int(silence_begin(vm));
}

Value routine_end_silence(Vm *vm, Frame *frame, const Op *op)
{
    const Value *saved = frame_cell(frame, op->b);

    if (saved->tag == KIND_INT)
        silence_end(vm, (int)saved->integer);
    return VALUE_NULL;
}

ALWAYS_INLINE bool is_property_of_object(const Attempt *at)
{
    return value_kind(peek(at, FIELD_B)) == KIND_OBJECT && value_kind(peek(at, FIELD_C)) == KIND_STRING;
}

/* An Isset or a Get that may need an accessor. */
static NOINLINE Value access_member(Vm *vm, Frame *frame, const Op *op, bool is_test)
{
    const Attempt at = attempt_at(vm, frame, op);
    Value object = take(&at, FIELD_B), name = take(&at, FIELD_C), result = VALUE_NULL;
    Member member;

    if (member_open(&member, vm, object.object, name.string, frame->function->scope, is_test ? MAGIC_ISSET : MAGIC_GET))
        result = is_test ? value_bool(member_test(&member, false)) : member_read(&member, false);
    value_release(vm->cx, name);
    value_release(vm->cx, object);
    return result;
}

ALWAYS_INLINE Value read_by_name(Vm *vm, Frame *frame, const Op *op, bool is_test)
{
    const Attempt at = attempt_at(vm, frame, op);
    Value object = peek(&at, FIELD_B), name = peek(&at, FIELD_C), found = VALUE_UNINIT;

    if (value_kind(name) != KIND_STRING || (is_test ? object.tag == KIND_UNINIT : value_kind(object) != KIND_OBJECT))
        return VALUE_UNINIT;
    if (value_kind(object) == KIND_OBJECT &&
        (!shortcut_peek_property(frame->function->scope, object.object, name.string, &found) ||
         (!is_test && found.tag == KIND_UNINIT)))
        return access_member(vm, frame, op, is_test);
    found = is_test ? value_bool(value_kind(found) > KIND_NULL) : value_dup(found);
    consume_both(&at.m, &at.fields);
    return found;
}

Value routine_get_by_name(Vm *vm, Frame *frame, const Op *op)
{
    return read_by_name(vm, frame, op, false);
}

Value routine_isset_by_name(Vm *vm, Frame *frame, const Op *op)
{
    return read_by_name(vm, frame, op, true);
}

Value routine_box_by_name(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Ref *ref =
        is_property_of_object(&at)
            ? shortcut_share_property(vm, frame->function->scope, peek(&at, FIELD_B).object, peek(&at, FIELD_C).string)
            : NULL;

    if (!ref)
        return VALUE_UNINIT;
    consume_both(&at.m, &at.fields);
    return value_ref(ref);
}

Value routine_returned_reference(Vm *vm, Frame *frame, const Op *op)
{
    Value result = value_load(frame_cell(frame, op->b));

    /* The Return must not give up after this. */
    if (result.tag != TAG_REF || frame->flags > (FRAME_KEEPS_REF | FRAME_DYNAMIC | FRAME_ENTRY))
        return VALUE_UNINIT;
    return frame->flags & FRAME_KEEPS_REF ? result : value_unbox_take(vm->cx, result);
}

Value routine_set_by_name(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Value value = peek(&at, FIELD_D);

    if (!is_property_of_object(&at) || value.tag == KIND_UNINIT)
        return VALUE_UNINIT;
    Value *place = shortcut_property_place(vm, frame->function->scope, peek(&at, FIELD_B).object,
                                           peek(&at, FIELD_C).string, value);
    if (!place)
        return VALUE_UNINIT;
    value = take(&at, FIELD_D);
    value_replace_take(vm->cx, place, value_dup(value));
    consume_both(&at.m, &at.fields);
    return value;
}

ALWAYS_INLINE Value cast_input(Vm *vm, Frame *frame, const Op *op, bool to_object)
{
    const Attempt at = attempt_at(vm, frame, op);

    if (peek(&at, FIELD_B).tag == KIND_UNINIT)
        return VALUE_UNINIT;
    Value value = take(&at, FIELD_B);
    Value result = to_object ? value_object(value_to_object(vm, value)) : value_array(value_to_array(vm->cx, value));
    value_release(vm->cx, value);
    return result;
}

Value routine_cast_to_array(Vm *vm, Frame *frame, const Op *op)
{
    return cast_input(vm, frame, op, false);
}

Value routine_cast_to_object(Vm *vm, Frame *frame, const Op *op)
{
    return cast_input(vm, frame, op, true);
}
