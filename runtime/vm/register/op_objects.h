/* runtime/vm/register/op_objects.h: register operations on the properties of the object `b`, and on those of classes.
 * A stored value is `d`. An uninitialized slot always takes the slow path, but for a typed property's first write. */
#pragma once

#include "runtime/vm/register/caches.h"
#include "runtime/vm/register/op_arrays.h"

ALWAYS_INLINE Value *object_cell(const Object *object, intptr_t offset)
{
    return (Value *)((char *)object + offset);
}

/* `x` and `c` cache a class and the offset of the slot in it; the literal `d` is the name. */
ALWAYS_INLINE bool read_property(const Machine *m, const Op *op, Shape shape, Value *result)
{
    Value base = raw_input(m, op, shape, FIELD_B);

    if (!settle_as(&base, KIND_OBJECT))
        return read_nothing(op, base, result);

    const Value *slot = object_cell(base.object, op->c);
    if (UNLIKELY(base.object->class != op->x.class) && !(slot = cache_property(m->vm, m->frame, (Op *)op, base.object)))
        return false;
    *result = value_load(slot);
    return settle(result);
}

ALWAYS_INLINE Outcome run_peek_property(Machine *m, const Op *op, Shape shape, Value *result)
{
    return read_property(m, op, shape, result) ? OUTCOME_DONE : OUTCOME_SLOW;
}

ALWAYS_INLINE Outcome run_get_property(Machine *m, const Op *op, Shape shape, Value *result)
{
    if (!read_property(m, op, shape, result))
        return OUTCOME_SLOW;
    value_dup(*result);
    return result_unless_thrown(m, consume(m, op, shape, FIELD_B), *result);
}

/* The slot that the cache `x` describes, or NULL. */
ALWAYS_INLINE Value *writable_slot(const Machine *m, const Op *op, Shape shape)
{
    Value base = raw_input(m, op, shape, FIELD_B);
    PropertyCache *cache = op->x.property;

    if (!settle_as(&base, KIND_OBJECT) || (UNLIKELY(base.object->class != cache->class) &&
                                           !cache_written_property(m->vm, m->frame, cache, base.object->class)))
        return NULL;
    return object_cell(base.object, cache->offset);
}

ALWAYS_INLINE Outcome run_place_property(Machine *m, const Op *op, Shape shape)
{
    Value *slot = writable_slot(m, op, shape);

    if (!slot || op->x.property->replaceable == MAY_BE_UNINIT)
        return OUTCOME_SLOW;
    m->place = slot;
    return OUTCOME_DONE;
}

ALWAYS_INLINE bool has_admitted_class(Value value, const Class *admitted)
{
    return value_kind(value) == KIND_OBJECT && admitted && class_is_a(value.object->class, admitted);
}

ALWAYS_INLINE Outcome store_property(const Machine *m, const Op *op, Shape shape, Value *slot, bool consumes_base)
{
    PropertyCache *cache = op->x.property;
    Value value = raw_input(m, op, shape, FIELD_D), old = value_load(slot);

    if (UNLIKELY(!value_is(value, cache->kinds)) && !has_admitted_class(value, cache->admitted) &&
        !cache_property_admits(m->vm, cache, value))
        return OUTCOME_SLOW;
    if (UNLIKELY(!value_is(old, cache->replaceable)) || (old.tag == KIND_UNINIT && old.integer != SLOT_UNINITIALIZED) ||
        !take_stored_value(m, op, shape, &value))
        return OUTCOME_SLOW;

    value_store(slot, value);
    bool released = drop(m, op, old);
    return finish_store(m, op, value, (!consumes_base || consume(m, op, shape, FIELD_B)) && released);
}

ALWAYS_INLINE Outcome run_set_property(Machine *m, const Op *op, Shape shape)
{
    Value *slot = writable_slot(m, op, shape);
    return slot ? store_property(m, op, shape, slot, true) : OUTCOME_SLOW;
}

/* The slot of $this at offset `c`. */
ALWAYS_INLINE Outcome run_set_own_property(Machine *m, const Op *op, Shape shape)
{
    return store_property(m, op, shape, object_cell(m->frame->self.object, op->c), false);
}

/* A static property's value is at `x`; for a store, its cache is. */
ALWAYS_INLINE Outcome run_peek_static(UNUSED Machine *m, const Op *op, UNUSED Shape shape, Value *result)
{
    *result = value_load(op->x.place);
    return settle(result) ? OUTCOME_DONE : OUTCOME_SLOW;
}

ALWAYS_INLINE Outcome run_get_static(UNUSED Machine *m, const Op *op, UNUSED Shape shape, Value *result)
{
    return take_cell(op->x.place, false, result) ? OUTCOME_DONE : OUTCOME_SLOW;
}

ALWAYS_INLINE Outcome run_place_static(Machine *m, const Op *op, UNUSED Shape shape)
{
    m->place = op->x.place;
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_set_static(Machine *m, const Op *op, Shape shape)
{
    return store_property(m, op, shape, (Value *)&op->x.property->property->static_value, false);
}

/* `static::NAME`. `x` and `constant` cache a class and its value. */
ALWAYS_INLINE Outcome run_late_constant(Machine *m, const Op *op, UNUSED Shape shape, Value *result)
{
    Class *class = frame_static_class(m->frame);

    if (UNLIKELY(!class || (class != op->x.class && !cache_late_constant(m->vm, m->frame, (Op *)op, class))))
        return OUTCOME_SLOW;
    *result = value_dup(value_load(op->constant));
    return OUTCOME_DONE;
}
