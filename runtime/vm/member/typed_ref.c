/* runtime/vm/member/typed_ref.c: see the header. Coercion runs PHP code, so no list of sources is kept across it. */
#include "runtime/vm/member/typed_ref.h"

#include "runtime/vm/member/lookup.h"

static size_t sources_size(uint32_t capacity)
{
    return sizeof(RefSources) + capacity * sizeof(Property *);
}

void typed_ref_attach(Vm *vm, Ref *ref, const Property *property)
{
    RefSources *sources = ref->sources;

    if (!property_is_typed(property))
        return;
    if (!sources) {
        sources = heap_alloc(&vm->cx->heap, sources_size(1));
        *sources = (RefSources){.capacity = 1};
    } else if (sources->count == sources->capacity) {
        sources = heap_resize(&vm->cx->heap, sources, sources_size(sources->count), sources_size(sources->count * 2));
        sources->capacity *= 2;
    }
    sources->items[sources->count++] = property;
    ref->sources = sources;
}

void typed_ref_detach(Vm *vm, Ref *ref, const Property *property)
{
    RefSources *sources = ref->sources;

    for (uint32_t i = 0; sources && i < sources->count; i++) {
        if (sources->items[i] != property)
            continue;
        sources->items[i] = sources->items[--sources->count];
        if (sources->count == 0) {
            heap_free(&vm->cx->heap, sources, sources_size(sources->capacity));
            ref->sources = NULL;
        }
        return;
    }
}

const Property *typed_ref_find_refusing(const Ref *ref, KindMask kinds)
{
    for (uint32_t i = 0; ref->sources && i < ref->sources->count; i++) {
        if (!(ref->sources->items[i]->info->constraint.kinds & kinds))
            return ref->sources->items[i];
    }
    return NULL;
}

static bool try_coerce(Vm *vm, const Property *property, Value *value, bool strict)
{
    return constraint_coerce(vm, &property->info->constraint, value, property->owner, NULL, strict);
}

bool property_coerce(Vm *vm, const Property *property, Value *value, bool strict)
{
    if (LIKELY(value_is(*value, property->info->constraint.kinds)) || try_coerce(vm, property, value, strict))
        return true;
    if (!vm_threw(vm)) {
        throw_error(vm->cx, "TypeError", "Cannot assign %s to property %s::$%s of type %s", value_name(vm->cx, *value),
                    TYPED_PROPERTY_ARGS(property));
    }
    return false;
}

/* `value` as one of the reference's properties takes it; KIND_UNINIT after throwing. */
static Value coerce_for_source(Vm *vm, const Property *property, Value value)
{
    Value coerced = value_dup(value);

    if (try_coerce(vm, property, &coerced, vm_is_strict(vm)))
        return coerced;
    if (!vm_threw(vm)) {
        throw_error(vm->cx, "TypeError", "Cannot assign %s to reference held by property %s::$%s of type %s",
                    value_name(vm->cx, value), TYPED_PROPERTY_ARGS(property));
    }
    value_release(vm->cx, coerced);
    return VALUE_UNINIT;
}

/* Whether two coercions of `original` agree. One that keeps the kind keeps the value. */
static bool coercions_agree(Vm *vm, Value original, Value a, Value b)
{
    return value_kind(a) == value_kind(b) && (value_kind(a) == value_kind(original) || value_same(vm->cx, a, b));
}

bool typed_ref_coerce(Vm *vm, const Ref *ref, Value *value)
{
    const Property *first = ref->sources->items[0];
    Value agreed = coerce_for_source(vm, first, *value);
    bool fits = agreed.tag != KIND_UNINIT;

    for (uint32_t i = 1; fits && ref->sources && i < ref->sources->count; i++) {
        const Property *other = ref->sources->items[i];
        Value coerced = coerce_for_source(vm, other, *value);

        fits = coercions_agree(vm, *value, agreed, coerced);
        if (!fits && coerced.tag != KIND_UNINIT) {
            throw_error(vm->cx, "TypeError",
                        "Cannot assign %s to reference held by property %s::$%s of type %s and property %s::$%s of "
                        "type %s, as this would result in an inconsistent type conversion",
                        value_name(vm->cx, *value), TYPED_PROPERTY_ARGS(first), TYPED_PROPERTY_ARGS(other));
        }
        value_release(vm->cx, coerced);
    }
    if (fits)
        value_replace_take(vm->cx, value, agreed);
    else
        value_release(vm->cx, agreed);
    return fits;
}

bool typed_ref_assign_take(Vm *vm, Ref *ref, Value value)
{
    Value held = value_dup(value_ref(ref));
    bool fits = typed_ref_coerce(vm, ref, &value);

    if (fits)
        value_replace_take(vm->cx, &ref->value, value);
    else
        value_release(vm->cx, value);
    value_release(vm->cx, held);
    return fits;
}

bool typed_ref_admit(Vm *vm, Ref *ref, const Property *property, bool strict)
{
    if (constraint_admits(vm, &property->info->constraint, ref->value, property->owner, NULL))
        return true;

    Value value = value_dup(value_load(&ref->value));
    bool fits = property_coerce(vm, property, &value, strict);
    if (fits && !ref->sources) {
        value_replace_take(vm->cx, &ref->value, value);
        return true;
    }
    if (fits) {
        throw_error(vm->cx, "TypeError",
                    "Reference with value of type %s held by property %s::$%s of type %s is not compatible with "
                    "property %s::$%s of type %s",
                    value_type_name(vm->cx, ref->value), TYPED_PROPERTY_ARGS(ref->sources->items[0]),
                    TYPED_PROPERTY_ARGS(property));
    }
    value_release(vm->cx, value);
    return false;
}
