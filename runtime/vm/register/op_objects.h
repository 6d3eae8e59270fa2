/* runtime/vm/register/op_objects.h: register operations on the properties of the object `b`, and on those of classes.
 * A stored value is `d`. An uninitialized slot always takes the slow path, but for a typed property's first write. */
#pragma once

#include "runtime/vm/register/caches.h"
#include "runtime/vm/register/op_arrays.h"

ALWAYS_INLINE Value *object_cell(const Object *object, intptr_t offset)
{
    return (Value *)((char *)object + offset);
}

/* What the Vm's table has for the Op and the class, if generated C expects to need that. Otherwise NULL. */
ALWAYS_INLINE const MemberEntry *recall_inline(const Machine *m, const Fields *op, const Class *class)
{
    return IS_POLYMORPHIC(op) ? member_cache_find(VM(m), AT(op), class) : NULL;
}

enum {
    /* The object is proved to be of the class that is cached. */
    CHOICE_FIXED_SLOT = 1
};

/* `x` and `c` cache a class and the offset of the slot in it; the literal `d` is the name. */
ALWAYS_INLINE bool read_property(const Machine *m, const Fields *op, Value *result)
{
    Value base = raw_input(m, op, FIELD_B);

    if (!settle_as(&base, KIND_OBJECT))
        return read_nothing(op, op->options & OPTION_QUIET, base, result);

    const MemberEntry *entry = recall_inline(m, op, base.object->class);
    const Value *slot = object_cell(base.object, entry ? entry->offset : op->c);
    if (!entry && op->choice != CHOICE_FIXED_SLOT && UNLIKELY(base.object->class != DATUM_X(op).class) &&
        !(slot = cache_property(VM(m), FRAME_FOR_CACHE(m), AT(op), base.object, raw_input(m, op, FIELD_D).string,
                                op->options & OPTION_QUIET)))
        return false;
    *result = value_load(slot);
    return settle_result(op, result);
}

ALWAYS_INLINE Outcome run_peek_property(Machine *m, const Fields *op, Value *result)
{
    return read_property(m, op, result) ? OUTCOME_DONE : OUTCOME_SLOW;
}

ALWAYS_INLINE Outcome run_get_property(Machine *m, const Fields *op, Value *result)
{
    if (!read_property(m, op, result))
        return OUTCOME_SLOW;
    hold(*result);
    return result_unless_thrown(m, consume(m, op, FIELD_B), *result);
}

/* The slot that the cache `x` describes, or NULL. */
ALWAYS_INLINE Value *writable_slot(const Machine *m, const Fields *op)
{
    Value base = raw_input(m, op, FIELD_B);
    PropertyCache *cache = DATUM_X(op).property;

    if (!settle_as(&base, KIND_OBJECT))
        return NULL;
    if (UNLIKELY(base.object->class != cache->class))
        return cache_written_property(VM(m), FRAME(m), cache, base.object);
    return object_cell(base.object, cache->offset);
}

ALWAYS_INLINE Outcome run_place_property(Machine *m, const Fields *op)
{
    Value *slot = writable_slot(m, op);

    if (!slot || DATUM_X(op).property->is_readonly)
        return OUTCOME_SLOW;
    PLACE(m) = slot;
    return OUTCOME_DONE;
}

ALWAYS_INLINE bool property_admits(const Machine *m, PropertyCache *cache, Value value)
{
    return LIKELY(value_is(value, cache->kinds)) ||
           (value_kind(value) == KIND_OBJECT && cache->admitted && class_is_a(value.object->class, cache->admitted)) ||
           cache_property_admits(VM(m), cache, value);
}

ALWAYS_INLINE Outcome store_property(const Machine *m, const Fields *op, Value *slot, bool is_readonly,
                                     bool consumes_base)
{
    /* A reference that no typed property is bound to takes any value. */
    if (UNLIKELY(slot->tag == TAG_REF) && !slot->ref->sources)
        slot = &slot->ref->value;

    Value old = value_load(slot), value;
    if (!(op->options & OPTION_CHECKED) && !property_admits(m, DATUM_X(op).property, raw_input(m, op, FIELD_D)))
        return OUTCOME_SLOW;
    if (old.tag == KIND_UNINIT ? UNLIKELY(old.integer != SLOT_UNINITIALIZED)
                               : UNLIKELY(is_readonly || old.tag == TAG_REF))
        return OUTCOME_SLOW;
    if (!take_stored_value(m, op, &value))
        return OUTCOME_SLOW;

    value_store(slot, value);
    bool released = drop(m, op, old);
    return finish_store(m, op, value, (!consumes_base || consume(m, op, FIELD_B)) && released);
}

ALWAYS_INLINE Outcome run_set_property(Machine *m, const Fields *op)
{
    Value *slot = writable_slot(m, op);
    return LIKELY(slot) ? store_property(m, op, slot, DATUM_X(op).property->is_readonly, true) : OUTCOME_SLOW;
}

/* The slot of $this at offset `c`. */
ALWAYS_INLINE Outcome run_set_own_property(Machine *m, const Fields *op)
{
    return store_property(m, op, object_cell(FRAME(m)->self.object, op->c), op->options & OPTION_READONLY, false);
}

/* The slot at offset `c` of the new object in the cell `b`. The analysis has proved that `d` may simply be put there.
 */
ALWAYS_INLINE Outcome run_init_property(Machine *m, const Fields *op)
{
    Value value = VALUE_NULL;

    take_input(m, op, FIELD_D, &value);
    value_store(object_cell(frame_cell(FRAME(m), op->b)->object, op->c), value);
    return OUTCOME_DONE;
}

/* A static property's value is at `x`; for a store, its cache is. */
ALWAYS_INLINE Outcome run_peek_static(UNUSED Machine *m, const Fields *op, Value *result)
{
    *result = value_load(DATUM_X(op).place);
    return settle_result(op, result) ? OUTCOME_DONE : OUTCOME_SLOW;
}

ALWAYS_INLINE Outcome run_get_static(Machine *m, const Fields *op, Value *result)
{
    if (run_peek_static(m, op, result) != OUTCOME_DONE)
        return OUTCOME_SLOW;
    hold(*result);
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_place_static(UNUSED Machine *m, const Fields *op)
{
    PLACE(m) = DATUM_X(op).place;
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_set_static(Machine *m, const Fields *op)
{
    return store_property(m, op, (Value *)&DATUM_X(op).property->property->static_value, false, false);
}

/* `static::NAME`. `x` and `y` cache a class and its value. */
ALWAYS_INLINE Outcome run_late_constant(Machine *m, const Fields *op, Value *result)
{
    Class *class = frame_static_class(FRAME(m));
    const Value *constant = DATUM_Y(op).constant;

    if (UNLIKELY(!class || (class != DATUM_X(op).class &&
                            !(constant = cache_late_constant(VM(m), FRAME_FOR_CACHE(m), AT(op), class)))))
        return OUTCOME_SLOW;
    *result = hold(value_load(constant));
    return OUTCOME_DONE;
}
