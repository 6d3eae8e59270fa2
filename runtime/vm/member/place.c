/* runtime/vm/member/place.c: see the header. */
#include "runtime/vm/member/place.h"

#include "runtime/vm/member/lookup.h"
#include "runtime/vm/member/typed_ref.h"

Place property_place_at(Value *slot, const Property *property)
{
    return (Place){.value = slot, .typed = property_is_typed(property) ? property : NULL};
}

void place_pin(Vm *vm, Place *place, Value *pin)
{
    /* A table cannot be held still, so its value moves to a reference, which nothing else will share. */
    if (place->is_in_table)
        place_box(vm->cx, place->value);
    if (place->value->tag == TAG_REF) {
        *pin = value_dup(value_load(place->value));
        *place = (Place){.value = pin};
    } else {
        *pin = place->array ? value_dup(value_array(place->array)) : VALUE_NULL;
    }
}

static bool is_typed_ref(const Value *value)
{
    return UNLIKELY(value->tag == TAG_REF) && value->ref->sources;
}

bool place_assign(Vm *vm, Place place, Value *value)
{
    return (!place.typed || property_coerce(vm, place.typed, value, vm_is_strict(vm))) &&
           place_assign_untyped(vm, place.value, value);
}

bool place_assign_untyped(Vm *vm, Value *place, Value *value)
{
    if (!is_typed_ref(place)) {
        value_replace_take(vm->cx, place_deref(place), value_dup(value_load(value)));
        return true;
    }

    Value held = value_dup(value_load(place));
    bool fits = typed_ref_coerce(vm, held.ref, value);
    if (fits)
        value_replace_take(vm->cx, &held.ref->value, value_dup(*value));
    value_release(vm->cx, held);
    return fits;
}

/* Whether the operation is sure to run no PHP code. It may still throw. */
static bool is_silent(Operator kind, Value left, Value right)
{
    KindMask kinds = MAY_BE_NULL | MAY_BE_BOOL | MAY_BE_INT;

    if (kind == OPERATOR_CONCAT)
        kinds |= MAY_BE_STRING;
    else if (kind == OPERATOR_ADD || kind == OPERATOR_SUBTRACT || kind == OPERATOR_MULTIPLY || kind == OPERATOR_DIVIDE)
        kinds |= MAY_BE_DOUBLE;
    else if (kind == OPERATOR_POWER)
        return false;
    return value_is(left, kinds) && value_is(right, kinds);
}

/* Whether the result has the kind of the left side, so that no type can refuse it and it can grow in place. */
static bool keeps_kind(Operator kind, Value left)
{
    return (kind == OPERATOR_CONCAT && value_kind(left) == KIND_STRING) ||
           (kind == OPERATOR_ADD && value_kind(left) == KIND_ARRAY);
}

Value place_update(Vm *vm, Place place, Operator kind, Value right)
{
    Value left = value_deref(value_load(place.value)), pin = VALUE_NULL, result;

    if (!is_silent(kind, left, right))
        place_pin(vm, &place, &pin);
    if (keeps_kind(kind, left)) {
        Value *target = place_deref(place.value);
        place_operate(vm->cx, kind, target, right);
        result = target->tag == KIND_UNINIT ? VALUE_NULL : value_dup(value_deref(value_load(target)));
    } else {
        result = value_operate(vm->cx, kind, value_dup(left), right);
        value_release(vm->cx, left);
        if (place.value->tag == TAG_REF)
            place.typed = NULL; /* messages then name the reference */
        /* A power is stored even if the handler of its deprecation threw. */
        if (!vm_threw(vm) || (kind == OPERATOR_POWER && result.tag == KIND_DOUBLE))
            place_assign(vm, place, &result);
    }
    value_release(vm->cx, pin);
    return result;
}

/* A property whose type keeps these kinds out of the place, or NULL. */
static const Property *find_refusing(Place place, KindMask kinds)
{
    if (place.value->tag == TAG_REF)
        return typed_ref_find_refusing(place.value->ref, kinds);
    return place.typed && !(place.typed->info->constraint.kinds & kinds) ? place.typed : NULL;
}

static const char *holder_prefix(Place place)
{
    return place.value->tag == TAG_REF ? "a reference held by " : "";
}

static bool check_overflow_allowed(Vm *vm, Place place, IncDec kind)
{
    const Property *refusing = find_refusing(place, MAY_BE_DOUBLE);
    bool up = step_is_increment(kind);

    if (refusing) {
        throw_error(vm->cx, "TypeError", "Cannot %s %sproperty %s::$%s of type %s past its %s value",
                    up ? "increment" : "decrement", holder_prefix(place), TYPED_PROPERTY_ARGS(refusing),
                    up ? "maximal" : "minimal");
    }
    return !refusing;
}

Value step_result_take(Context *cx, IncDec kind, Value before, Value after)
{
    bool is_postfix = kind == POST_INCREMENT || kind == POST_DECREMENT;

    value_release(cx, is_postfix ? after : before);
    return is_postfix ? before : after;
}

Value place_step(Vm *vm, Place place, IncDec kind)
{
    Value before = value_dup(value_deref(value_load(place.value))), pin = VALUE_NULL;

    if (!value_is(before, MAY_BE_NUMBER))
        place_pin(vm, &place, &pin);

    Value after = value_step(vm->cx, before, kind);
    bool overflows = before.tag == KIND_INT && after.tag == KIND_DOUBLE;
    if (place.value->tag == TAG_REF)
        place.typed = NULL;
    if (!vm_threw(vm) && (!overflows || check_overflow_allowed(vm, place, kind)))
        place_assign(vm, place, &after);
    value_release(vm->cx, pin);
    return step_result_take(vm->cx, kind, before, after);
}

Ref *place_share(Vm *vm, Place place)
{
    if (place.typed && place.value->tag != TAG_REF) {
        if (place.value->tag == KIND_UNINIT && find_refusing(place, MAY_BE_NULL)) {
            throw_error(vm->cx, "Error", "Cannot access uninitialized non-nullable property %s::$%s by reference",
                        PROPERTY_ARGS(place.typed));
            return NULL;
        }
        typed_ref_attach(vm, place_box(vm->cx, place.value), place.typed);
    }
    return value_dup(value_ref(place_box(vm->cx, place.value))).ref;
}

void place_bind(Vm *vm, Place place, Ref *ref)
{
    if (place.typed) {
        if (!typed_ref_admit(vm, ref, place.typed, vm_is_strict(vm)))
            return;
        if (place.value->tag == TAG_REF)
            typed_ref_detach(vm, place.value->ref, place.typed);
        typed_ref_attach(vm, ref, place.typed);
    }
    value_replace_take(vm->cx, place.value, value_dup(value_ref(ref)));
}

bool place_check_array_allowed(Vm *vm, Place place)
{
    /* A property's own type is named before those that share its reference. */
    Value unbound = VALUE_NULL;
    Place own = {.value = &unbound, .typed = place.typed};
    if (find_refusing(own, MAY_BE_ARRAY))
        place = own;

    const Property *refusing = find_refusing(place, MAY_BE_ARRAY);
    if (refusing) {
        throw_error(vm->cx, "TypeError", "Cannot auto-initialize an array inside %sproperty %s::$%s of type %s",
                    holder_prefix(place), TYPED_PROPERTY_ARGS(refusing));
    }
    return !refusing;
}
