/* runtime/vm/register/op_arrays.h: register operations on the array `b`. The key is `c`; a *field* is the literal key
 * `x`, which is a string that is not an index. A stored value is `d`.
 *
 * A Peek gives its result without owning it, for the next Op of its group. A Place points Machine.place to it.
 */
#pragma once

#include "runtime/vm/iterate.h"
#include "runtime/vm/member/element.h"
#include "runtime/vm/register/machine.h"

/* Takes the inputs, as a list or under `list->keys`. NULL, with nothing done, if one has no value. */
Array *collect_inputs(Vm *vm, Frame *frame, const InputList *list);

/* Out of line, as lookups are long and most of their time is spent waiting for memory. */
Value *array_find_text(const Array *array, const String *text);

ALWAYS_INLINE Outcome run_new_array(Machine *m, const Op *op, UNUSED Shape shape, Value *result)
{
    save_position(m, op);
    *result = (Value){.array = collect_inputs(m->vm, m->frame, op->x.list), .tag = TAG_ARRAY};
    return LIKELY(result->array) ? OUTCOME_DONE : OUTCOME_SLOW;
}

/* False for a key that is neither an int nor a string. */
ALWAYS_INLINE bool find_element(const Array *array, Value key, Value **element)
{
    if (UNLIKELY(key.tag == TAG_REF))
        key = value_load(&key.ref->value);
    if (key.tag == KIND_INT)
        *element = array_find_index(array, key.integer);
    else if (LIKELY(value_kind(key) == KIND_STRING))
        *element = array_find_text(array, key.string);
    else
        return false;
    return true;
}

ALWAYS_INLINE bool read_found(const Op *op, const Value *element, Value *result)
{
    *result = LIKELY(element) ? value_deref(value_load(element)) : VALUE_NULL;
    return LIKELY(element) || (op->options & OPTION_QUIET);
}

/* Reading quietly from null, or from an unset local, gives null. */
ALWAYS_INLINE bool read_nothing(const Op *op, Value base, Value *result)
{
    *result = VALUE_NULL;
    return (op->options & OPTION_QUIET) &&
           (base.tag == KIND_NULL || (base.tag == KIND_UNINIT && op_source(op, FIELD_B) == SOURCE_CELL && op->b));
}

ALWAYS_INLINE bool read_element(const Machine *m, const Op *op, Shape shape, Value *result)
{
    Value base = raw_input(m, op, shape, FIELD_B), key = raw_input(m, op, shape, FIELD_C);
    Value *element;

    if (settle_as(&base, KIND_ARRAY))
        return find_element(base.array, key, &element) && read_found(op, element, result);
    if (UNLIKELY(value_kind(base) == KIND_OBJECT)) {
        const Value *stored = offset_peek(m->vm, base.object, key);
        return stored && read_found(op, stored, result);
    }
    if (value_kind(base) != KIND_STRING)
        return value_is(key, MAY_BE_INT | MAY_BE_STRING) && read_nothing(op, base, result);
    if (UNLIKELY(key.tag != KIND_INT))
        return false;

    uint64_t at = key.integer < 0 ? (uint64_t)key.integer + base.string->length : (uint64_t)key.integer;
    if (UNLIKELY(at >= base.string->length))
        return read_found(op, NULL, result);
    *result = (Value){.string = string_of_byte((uint8_t)base.string->data[at]), .tag = KIND_STRING};
    return true;
}

ALWAYS_INLINE bool read_field(const Machine *m, const Op *op, Shape shape, Value *result)
{
    Value base = raw_input(m, op, shape, FIELD_B);

    if (!settle_as(&base, KIND_ARRAY))
        return read_nothing(op, base, result);
    return read_found(op, array_find_name(base.array, op->x.string), result);
}

ALWAYS_INLINE Outcome run_peek_element(Machine *m, const Op *op, Shape shape, Value *result)
{
    return read_element(m, op, shape, result) ? OUTCOME_DONE : OUTCOME_SLOW;
}

ALWAYS_INLINE Outcome run_peek_field(Machine *m, const Op *op, Shape shape, Value *result)
{
    return read_field(m, op, shape, result) ? OUTCOME_DONE : OUTCOME_SLOW;
}

ALWAYS_INLINE bool has_temps(const Op *op)
{
    /* A field is a temporary where its low bit is set and its high bit is not. */
    return op->sources & ~(op->sources >> 1) & 0x15;
}

ALWAYS_INLINE Outcome run_get_element(Machine *m, const Op *op, Shape shape, Value *result)
{
    if (!read_element(m, op, shape, result))
        return OUTCOME_SLOW;
    value_dup(*result);
    return has_temps(op) ? result_unless_thrown(m, consume_both(m, op, shape), *result) : OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_get_field(Machine *m, const Op *op, Shape shape, Value *result)
{
    if (!read_field(m, op, shape, result))
        return OUTCOME_SLOW;
    value_dup(*result);
    return result_unless_thrown(m, consume(m, op, shape, FIELD_B), *result);
}

/* Destructuring, in which a string has no elements. */
ALWAYS_INLINE Outcome run_list_get(Machine *m, const Op *op, Shape shape, Value *result)
{
    return value_kind(*frame_cell(m->frame, op->b)) == KIND_ARRAY ? run_get_element(m, op, shape, result)
                                                                  : OUTCOME_SLOW;
}

ALWAYS_INLINE Outcome run_isset_element(Machine *m, const Op *op, Shape shape)
{
    Value element;

    if (!read_element(m, op, shape, &element))
        return OUTCOME_SLOW;
    return truth_unless_thrown(!has_temps(op) || consume_both(m, op, shape), element.tag != KIND_NULL);
}

ALWAYS_INLINE Outcome run_isset_field(Machine *m, const Op *op, Shape shape)
{
    Value element;

    if (!read_field(m, op, shape, &element))
        return OUTCOME_SLOW;
    return truth_unless_thrown(consume(m, op, shape, FIELD_B), element.tag != KIND_NULL);
}

/* The place that holds the array `b`, or NULL if it is not one. */
ALWAYS_INLINE Value *array_holder(const Machine *m, const Op *op, Shape shape)
{
    Value *holder = written_cell(m, op, shape);

    if (LIKELY(value_kind(*holder) == KIND_ARRAY))
        return holder;
    return holder->tag == TAG_REF && value_kind(holder->ref->value) == KIND_ARRAY ? &holder->ref->value : NULL;
}

ALWAYS_INLINE Array *writable_array(const Machine *m, const Op *op, Value *holder)
{
    if (LIKELY(holder->array->header.count == 1))
        return holder->array;
    save_position(m, op);
    return place_separate_array(m->vm->cx, holder);
}

/* Only of an element that exists. Separating the array is not something that a program can see. */
ALWAYS_INLINE Outcome run_place_element(Machine *m, const Op *op, Shape shape)
{
    Value *holder = array_holder(m, op, shape), *element;

    if (!holder || !find_element(writable_array(m, op, holder), raw_input(m, op, shape, FIELD_C), &element) || !element)
        return OUTCOME_SLOW;
    m->place = element;
    return OUTCOME_DONE;
}

/* Ends a store that has given `value` away, and has released what it replaced. */
ALWAYS_INLINE Outcome finish_store(const Machine *m, const Op *op, Value value, bool released)
{
    if (UNLIKELY(op->options & OPTION_KEEPS)) {
        value_store(frame_cell(m->frame, op->a), value);
        return result_unless_thrown(m, released, value);
    }
    return done_unless_thrown(released);
}

/* The value is taken before its container is separated, as it may be that very array. */
ALWAYS_INLINE bool take_stored_value(const Machine *m, const Op *op, Shape shape, Value *value)
{
    if (!take_input(m, op, shape, FIELD_D, value))
        return false;
    if (UNLIKELY(op->options & OPTION_KEEPS))
        value_dup(*value);
    return true;
}

/* Where the native object `b` keeps the element that is about to be assigned, or NULL. */
ALWAYS_INLINE Value *native_element(const Machine *m, const Op *op, Shape shape, Value key)
{
    Value base = value_deref(value_load(written_cell(m, op, shape)));

    if (value_kind(base) != KIND_OBJECT || !cell_has_value(input_cell(m, op, shape, FIELD_D)))
        return NULL;
    save_position(m, op);
    return offset_peek_for_write(m->vm, base.object, key);
}

/* It gives up on an element that is a reference, which may have a type. */
ALWAYS_INLINE Outcome run_set_element(Machine *m, const Op *op, Shape shape)
{
    Value *holder = array_holder(m, op, shape), *element;
    Value key = value_deref(raw_input(m, op, shape, FIELD_C)), value;
    bool is_found = LIKELY(holder) ? find_element(holder->array, key, &element)
                                   : (element = native_element(m, op, shape, key)) != NULL;

    if (!is_found || (element && UNLIKELY(element->tag == TAG_REF)) || !take_stored_value(m, op, shape, &value))
        return OUTCOME_SLOW;

    if (LIKELY(element && holder) && UNLIKELY(holder->array->header.count != 1)) {
        ptrdiff_t position = element - holder->array->values;
        element = &writable_array(m, op, holder)->values[position];
    } else if (!element) {
        save_position(m, op);
        element = array_add(m->vm->cx, writable_array(m, op, holder),
                            key.tag == KIND_INT ? key_index(key.integer) : key_text(key.string));
    }
    Value old = value_load(element);
    value_store(element, value);
    if (value_is_counted(key))
        consume(m, op, shape, FIELD_C);
    return finish_store(m, op, value, drop(m, op, old));
}

ALWAYS_INLINE Outcome run_append(Machine *m, const Op *op, Shape shape)
{
    Value *holder = array_holder(m, op, shape), value;

    if (!holder || !take_stored_value(m, op, shape, &value))
        return OUTCOME_SLOW;
    Array *array = writable_array(m, op, holder);
    if (LIKELY(array_can_append_quickly(array))) {
        array_append_take(m->vm->cx, array, value);
        return finish_store(m, op, value, true);
    }
    save_position(m, op);
    array_append_slowly_take(m->vm->cx, array, value);
    return finish_store(m, op, value, !vm_threw(m->vm));
}

ALWAYS_INLINE Outcome run_unset_element(Machine *m, const Op *op, Shape shape)
{
    Value *holder = array_holder(m, op, shape), *element, old = VALUE_NULL;

    if (!holder || !find_element(holder->array, raw_input(m, op, shape, FIELD_C), &element))
        return OUTCOME_SLOW;
    if (element) {
        uint32_t position = (uint32_t)(element - holder->array->values);
        save_position(m, op);
        old = array_extract_at(m->vm->cx, writable_array(m, op, holder), position);
    }
    consume(m, op, shape, FIELD_C);
    return done_unless_thrown(drop(m, op, old));
}

/* The iterator is `a`. */
ALWAYS_INLINE Outcome run_iter_init(Machine *m, const Op *op, Shape shape)
{
    Iterator *iterator = (Iterator *)frame_cell(m->frame, op->a);
    Value source = raw_input(m, op, shape, FIELD_B);

    if (!settle_as(&source, KIND_ARRAY) || !take_input(m, op, shape, FIELD_B, &source))
        return OUTCOME_SLOW;
    value_store(&iterator->source, source);
    iterator->position = 0;
    iterator->kind = ITERATOR_ARRAY;
    return OUTCOME_DONE;
}

/* The iterator is `b`, the value's local `c`, and the key's `d`. */
ALWAYS_INLINE Outcome advance_iterator(const Machine *m, const Op *op, bool has_key)
{
    Iterator *iterator = (Iterator *)frame_cell(m->frame, op->b);
    Value *key_local = has_key ? frame_cell(m->frame, op->d) : NULL;

    if (UNLIKELY(iterator->kind != ITERATOR_ARRAY)) {
        save_position(m, op);
        bool has_more = iterator_advance(m->vm, iterator, key_local, frame_cell(m->frame, op->c));
        return truth_unless_thrown(!vm_threw(m->vm), has_more);
    }
    const Array *array = iterator->source.array;
    uint32_t at = array_skip_holes(array, iterator->position);
    if (at >= array->used) {
        iterator->kind = ITERATOR_ENDED;
        Value source = value_load(&iterator->source);
        iterator->source.tag = KIND_NULL;
        return truth_unless_thrown(drop(m, op, source), false);
    }
    iterator->position = at + 1;
    bool assigned = assign(m, op, frame_cell(m->frame, op->c), value_dup(value_deref(value_load(&array->values[at]))));
    if (has_key && LIKELY(assigned))
        assigned = assign(m, op, key_local, value_dup(key_value(array_key_at(array, at))));
    return truth_unless_thrown(assigned, true);
}

ALWAYS_INLINE Outcome run_iter_next(Machine *m, const Op *op, UNUSED Shape shape)
{
    return advance_iterator(m, op, false);
}

ALWAYS_INLINE Outcome run_iter_next_pair(Machine *m, const Op *op, UNUSED Shape shape)
{
    return advance_iterator(m, op, true);
}

/* The iterator is `b`. */
ALWAYS_INLINE Outcome run_iter_free(Machine *m, const Op *op, UNUSED Shape shape)
{
    save_position(m, op);
    iterator_end(m->vm, (Iterator *)frame_cell(m->frame, op->b));
    return done_unless_thrown(!vm_threw(m->vm));
}
