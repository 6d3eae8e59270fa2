/* runtime/vm/register/op_arrays.h: register operations on the array `b`. The key is `c`; a *field* is the literal key
 * `x`, which is a string that is not an index. A stored value is `d`.
 *
 * A Peek gives its result without owning it, for the next Op of its group. A Place points Machine.place to it.
 */
#pragma once

#include "runtime/vm/generator.h"
#include "runtime/vm/iterate.h"
#include "runtime/vm/member/element.h"
#include "runtime/vm/register/listed.h"

/* Takes the inputs, as a list or under `list->keys`. NULL, with nothing done, if one has no value. */
Array *collect_inputs(Vm *vm, Frame *frame, const InputList *list);

/* Out of line, as lookups are long and most of their time is spent waiting for memory. */
Value *array_find_text(const Array *array, const String *text);

ALWAYS_INLINE Outcome run_new_array(Machine *m, const Fields *op, Value *result)
{
    const Listed inputs = {DATUM_X(op).list, KNOWN_PLACES(op)};

    save_position(m, op);
    *result = (Value){.array = inputs.places ? collect_listed(VM(m), FRAME(m), inputs)
                                             : collect_inputs(VM(m), FRAME(m), inputs.list),
                      .tag = TAG_ARRAY};
    return LIKELY(result->array) ? OUTCOME_DONE : OUTCOME_SLOW;
}

enum {
    CHOICE_INT_KEY,
    CHOICE_STRING_KEY,
    CHOICE_STRING_OFFSET
};

Value *array_find_index_slowly(const Array *array, int64_t index);
Value *array_find_name_slowly(const Array *array, const String *name);

/* False for a key that is neither an int nor a string. */
ALWAYS_INLINE bool find_element(const Fields *op, const Array *array, Value key, Value **element)
{
    if (__builtin_expect(key.tag == KIND_INT, !expects(op, CHOICE_STRING_KEY)) ||
        (UNLIKELY(key.tag == TAG_REF) && (key = value_load(&key.ref->value)).tag == KIND_INT))
        *element =
            LIKELY(!array->keys) ? array_find_index(array, key.integer) : array_find_index_slowly(array, key.integer);
    else if (LIKELY(value_kind(key) == KIND_STRING))
        *element = array_find_text(array, key.string);
    else
        return false;
    return true;
}

/* Mostly the key is the first in its bucket and the very same string, or the bucket is empty. Its hash is `c`. */
ALWAYS_INLINE const Value *find_field(const Fields *op, const Array *array)
{
    const Keys *keys = array->keys;
    uint32_t at = LIKELY(keys) ? *keys_bucket(keys, (uint32_t)op->c) : NO_INDEX;

    if (at == NO_INDEX)
        return NULL;
    if (LIKELY(keys->entries[at].string == DATUM_X(op).string) && LIKELY(keys->entries[at].hash == (uint32_t)op->c) &&
        LIKELY(array_has_position(array, at)))
        return &array->values[at];
    return array_find_name_slowly(array, DATUM_X(op).string);
}

ALWAYS_INLINE bool read_found(const Fields *op, bool is_quiet, const Value *element, Value *result)
{
    if (EXPECTED_KINDS(op))
        return LIKELY(element) && (*result = value_load(element), settle_result(op, result));
    *result = LIKELY(element) ? value_deref(value_load(element)) : VALUE_NULL;
    return LIKELY(element) || is_quiet;
}

/* Reading quietly from null, or from an unset local, gives null. */
ALWAYS_INLINE bool read_nothing(const Fields *op, bool is_quiet, Value base, Value *result)
{
    *result = VALUE_NULL;
    return is_quiet && (base.tag == KIND_NULL || (base.tag == KIND_UNINIT && is_local(op, FIELD_B)));
}

ALWAYS_INLINE bool read_byte(const Fields *op, const String *string, Value key, bool is_quiet, Value *result)
{
    if (!settle_as(&key, KIND_INT))
        return false;

    uint64_t at = (uint64_t)key.integer;
    if (UNLIKELY(at >= string->length) && (key.integer >= 0 || (at += string->length) >= string->length))
        return read_found(op, is_quiet, NULL, result);
    *result = (Value){.string = string_of_byte((uint8_t)string->data[at]), .tag = KIND_STRING};
    return settle_result(op, result);
}

ALWAYS_INLINE bool read_element(const Machine *m, const Fields *op, bool is_quiet, Value *result)
{
    Value base = raw_input(m, op, FIELD_B), key = raw_input(m, op, FIELD_C);
    const ListView *view = VIEW_OF(op);
    Value *element;

    if (view && LIKELY(key.tag == KIND_INT) && LIKELY((uint64_t)key.integer < view->length)) {
        *result = value_load(&view->values[key.integer]);
        if (LIKELY(settle_result(op, result)))
            return true;
    }
    if (EXPECTED_KINDS(op) && key.tag == KIND_INT && !expects(op, CHOICE_STRING_OFFSET) &&
        settle_as(&base, KIND_ARRAY) && LIKELY(!base.array->keys))
        return LIKELY((uint64_t)key.integer < base.array->used) &&
               (*result = value_load(&base.array->values[key.integer]), settle_result(op, result));
    if (expects(op, CHOICE_STRING_OFFSET) && LIKELY(value_kind(base) == KIND_STRING))
        return read_byte(op, base.string, key, is_quiet, result);
    if (settle_as(&base, KIND_ARRAY)) {
        note_choice(op, value_kind(key) == KIND_STRING ? CHOICE_STRING_KEY : CHOICE_INT_KEY);
        return find_element(op, base.array, key, &element) && read_found(op, is_quiet, element, result);
    }
    if (value_kind(base) == KIND_STRING) {
        note_choice(op, CHOICE_STRING_OFFSET);
        return read_byte(op, base.string, key, is_quiet, result);
    }
    if (value_kind(base) == KIND_OBJECT) {
        const Value *stored = offset_peek(VM(m), base.object, key);
        return stored && read_found(op, is_quiet, stored, result);
    }
    return value_is(key, MAY_BE_INT | MAY_BE_STRING) && read_nothing(op, is_quiet, base, result);
}

ALWAYS_INLINE bool read_field(const Machine *m, const Fields *op, bool is_quiet, Value *result)
{
    Value base = raw_input(m, op, FIELD_B);

    if (!settle_as(&base, KIND_ARRAY))
        return read_nothing(op, is_quiet, base, result);
    return read_found(op, is_quiet, find_field(op, base.array), result);
}

ALWAYS_INLINE Outcome run_peek_element(Machine *m, const Fields *op, Value *result)
{
    return done_if(read_element(m, op, op->options & OPTION_QUIET, result));
}

ALWAYS_INLINE Outcome run_peek_field(Machine *m, const Fields *op, Value *result)
{
    return done_if(read_field(m, op, op->options & OPTION_QUIET, result));
}

ALWAYS_INLINE Outcome run_get_element(Machine *m, const Fields *op, Value *result)
{
    if (!read_element(m, op, op->options & OPTION_QUIET, result))
        return OUTCOME_SLOW;
    hold(*result);
    return result_unless_thrown(m, consume_both(m, op), *result);
}

ALWAYS_INLINE Outcome run_get_field(Machine *m, const Fields *op, Value *result)
{
    if (!read_field(m, op, op->options & OPTION_QUIET, result))
        return OUTCOME_SLOW;
    hold(*result);
    return result_unless_thrown(m, consume(m, op, FIELD_B), *result);
}

/* Destructuring, in which a string has no elements. */
ALWAYS_INLINE Outcome run_list_get(Machine *m, const Fields *op, Value *result)
{
    return value_kind(*frame_cell(FRAME(m), op->b)) == KIND_ARRAY ? run_get_element(m, op, result) : OUTCOME_SLOW;
}

ALWAYS_INLINE Outcome run_isset_element(Machine *m, const Fields *op)
{
    Value element;

    if (!read_element(m, op, true, &element))
        return OUTCOME_SLOW;
    return truth_unless_thrown(consume_both(m, op), element.tag != KIND_NULL);
}

ALWAYS_INLINE Outcome run_isset_field(Machine *m, const Fields *op)
{
    Value element;

    if (!read_field(m, op, true, &element))
        return OUTCOME_SLOW;
    return truth_unless_thrown(consume(m, op, FIELD_B), element.tag != KIND_NULL);
}

/* The place that holds the array `b`, or NULL if it is not one. */
ALWAYS_INLINE Value *array_holder(const Machine *m, const Fields *op)
{
    Value *holder = written_cell(m, op);

    if (LIKELY(value_kind(*holder) == KIND_ARRAY))
        return holder;
    return holder->tag == TAG_REF && value_kind(holder->ref->value) == KIND_ARRAY ? &holder->ref->value : NULL;
}

ALWAYS_INLINE Array *writable_array(const Machine *m, const Fields *op, Value *holder)
{
    if (LIKELY(holder->array->header.count == 1))
        return holder->array;
    save_position(m, op);
    return place_separate_array(VM(m)->cx, holder);
}

/* Adds the missing `key` with an empty array, if the Op is a part of an assignment, which would do so. Otherwise NULL.
 */
Value *place_new_array_at(Vm *vm, Frame *frame, const Op *op, Array *array, Value key);

/* The element that a native object has already, if it lends it for a change in place. Otherwise NULL. */
Value *place_native_element_at(Vm *vm, Frame *frame, const Op *op, const Value *holder, Value key);

/* Separating the array is not something that a program can see. */
ALWAYS_INLINE Outcome run_place_element(Machine *m, const Fields *op)
{
    Value *holder = array_holder(m, op), *element;

    if (UNLIKELY(!holder))
        element = place_native_element_at(VM(m), FRAME(m), AT(op), written_cell(m, op), raw_input(m, op, FIELD_C));
    else if (!find_element(op, writable_array(m, op, holder), raw_input(m, op, FIELD_C), &element))
        return OUTCOME_SLOW;
    else if (UNLIKELY(!element))
        element = place_new_array_at(VM(m), FRAME(m), AT(op), holder->array, raw_input(m, op, FIELD_C));
    PLACE(m) = element;
    return done_if(element);
}

/* Ends a store that has given `value` away, and has released what it replaced. */
ALWAYS_INLINE Outcome finish_store(const Machine *m, const Fields *op, Value value, bool released)
{
    if (UNLIKELY(op->options & OPTION_KEEPS)) {
        value_store(frame_cell(FRAME(m), op->a), value);
        return result_unless_thrown(m, released, value);
    }
    return done_unless_thrown(released);
}

/* The value is taken before its container is separated, as it may be that very array. */
ALWAYS_INLINE bool take_stored_value(const Machine *m, const Fields *op, Value *value)
{
    if (!take_input(m, op, FIELD_D, value))
        return false;
    if (UNLIKELY(op->options & OPTION_KEEPS))
        hold(*value);
    return true;
}

/* Where the native object `b` keeps the element that is about to be assigned, or NULL. */
ALWAYS_INLINE Value *native_element(const Machine *m, const Fields *op, Value key)
{
    Value base = value_deref(value_load(written_cell(m, op))), value;

    if (value_kind(base) != KIND_OBJECT || !read_input(m, op, FIELD_D, &value))
        return NULL;
    save_position(m, op);
    return offset_peek_for_write(VM(m), base.object, key);
}

/* Does the whole of a SetElement, if that replaces one byte of an unshared string. */
bool store_byte_at(Vm *vm, Frame *frame, const Op *op, Value *place);

/* The whole of a SetElement, if that puts the number `d` over one of its kind in an unshared list. */
ALWAYS_INLINE bool replace_number(const Machine *m, const Fields *op, Array *array)
{
    Value key = raw_input(m, op, FIELD_C), value = raw_input(m, op, FIELD_D);

    if ((op->options & OPTION_KEEPS) || key.tag != KIND_INT || UNLIKELY(array->header.count != 1) ||
        UNLIKELY(array->keys) || UNLIKELY((uint64_t)key.integer >= array->used) ||
        UNLIKELY(array->values[key.integer].tag != value.tag))
        return false;
    array->values[key.integer].integer = value.integer;
    consume(m, op, FIELD_C);
    consume(m, op, FIELD_D);
    return true;
}

/* It gives up on an element that is a reference, which may have a type. */
ALWAYS_INLINE Outcome run_set_element(Machine *m, const Fields *op)
{
    Value *holder = array_holder(m, op), *element;
    bool stores_number = KNOWN_KINDS(op, FIELD_D) == MAY_BE_INT || KNOWN_KINDS(op, FIELD_D) == MAY_BE_DOUBLE;

    if (stores_number && LIKELY(holder) && LIKELY(replace_number(m, op, holder->array)))
        return OUTCOME_DONE;
    if (UNLIKELY(!holder) && !stores_number && store_byte_at(VM(m), FRAME(m), AT(op), written_cell(m, op)))
        return OUTCOME_DONE;

    Value key = value_deref(raw_input(m, op, FIELD_C)), value;
    bool is_found = LIKELY(holder) ? find_element(op, holder->array, key, &element)
                                   : (element = native_element(m, op, key)) != NULL;

    if (!is_found || (element && UNLIKELY(element->tag == TAG_REF)) || !take_stored_value(m, op, &value))
        return OUTCOME_SLOW;

    if (LIKELY(element && holder) && UNLIKELY(holder->array->header.count != 1)) {
        ptrdiff_t position = element - holder->array->values;
        element = &writable_array(m, op, holder)->values[position];
    } else if (!element) {
        save_position(m, op);
        element = array_add(VM(m)->cx, writable_array(m, op, holder),
                            key.tag == KIND_INT ? key_index(key.integer) : key_text(key.string));
    }
    Value old = value_load(element);
    value_store(element, value);
    consume(m, op, FIELD_C);
    return finish_store(m, op, value, drop(m, op, old));
}

ALWAYS_INLINE Outcome run_append(Machine *m, const Fields *op)
{
    Value *holder = array_holder(m, op), value;

    if (!holder || !take_stored_value(m, op, &value))
        return OUTCOME_SLOW;
    Array *array = writable_array(m, op, holder);
    if (LIKELY(array_can_append_quickly(array))) {
        array_append_take(VM(m)->cx, array, value);
        return finish_store(m, op, value, true);
    }
    save_position(m, op);
    array_append_slowly_take(VM(m)->cx, array, value);
    return finish_store(m, op, value, !vm_threw(VM(m)));
}

ALWAYS_INLINE Outcome run_unset_element(Machine *m, const Fields *op)
{
    Value *holder = array_holder(m, op), *element, old = VALUE_NULL;

    if (!holder || !find_element(op, holder->array, raw_input(m, op, FIELD_C), &element))
        return OUTCOME_SLOW;
    if (element) {
        uint32_t position = (uint32_t)(element - holder->array->values);
        save_position(m, op);
        old = array_extract_at(VM(m)->cx, writable_array(m, op, holder), position);
    }
    consume(m, op, FIELD_C);
    return done_unless_thrown(drop(m, op, old));
}

/* The whole of an IterInit over an object, or over a reference to an array or an object. */
Outcome start_iterator_at(Vm *vm, Frame *frame, const Op *op);

/* The iterator is `a`. */
ALWAYS_INLINE Outcome run_iter_init(Machine *m, const Fields *op)
{
    Iterator *iterator = (Iterator *)frame_cell(FRAME(m), op->a);
    Value source = raw_input(m, op, FIELD_B);

    if ((op->options & OPTION_BY_REF) || !settle_as(&source, KIND_ARRAY))
        return IS_FRAMELESS ? OUTCOME_SLOW : start_iterator_at(VM(m), FRAME(m), AT(op));
    take_input(m, op, FIELD_B, &source);
    value_store(&iterator->source, source);
    iterator->position = 0;
    iterator->kind = ITERATOR_ARRAY;
    return OUTCOME_DONE;
}

/* To the local that a field names. */
ALWAYS_INLINE bool assign_known(const Machine *m, const Fields *op, Field field, Value value)
{
    Value *local = frame_cell(FRAME(m), field == FIELD_C ? op->c : op->d);
    return assign_over(m, op, local, value_with_kinds(value_load(local), KNOWN_KINDS(op, field)), value);
}

/* The iterator is `b`, the value's local `c`, and with OPTION_HAS_KEY the key's `d`. With OPTION_CHECKED it is
 * known to run over an array. */
ALWAYS_INLINE Outcome run_iter_next(Machine *m, const Fields *op)
{
    bool has_key = op->options & OPTION_HAS_KEY;
    Iterator *iterator = (Iterator *)frame_cell(FRAME(m), op->b);
    Value *key_local = has_key ? frame_cell(FRAME(m), op->d) : NULL;

    if (!IS_FRAMELESS && !(op->options & OPTION_CHECKED) && UNLIKELY(iterator->kind != ITERATOR_ARRAY)) {
        if (EXPECTED_KINDS(op))
            return OUTCOME_SLOW;
        save_position(m, op);
        Value *value_local = frame_cell(FRAME(m), op->c);
        bool has_more = iterator->kind == ITERATOR_GENERATOR && !iterator->by_ref
                            ? generator_advance(VM(m), iterator, key_local, value_local)
                            : iterator_advance(VM(m), iterator, key_local, value_local);
        return truth_unless_thrown(!vm_threw(VM(m)), has_more);
    }
    const Array *array = iterator->source.array;
    uint32_t at = array_skip_holes(array, iterator->position);
    if (UNLIKELY(at >= array->used)) {
        iterator->kind = ITERATOR_ENDED;
        Value source = value_load(&iterator->source);
        iterator->source.tag = KIND_NULL;
        return truth_unless_thrown(drop(m, op, source), false);
    }
    Value element;
    if (!read_found(op, false, &array->values[at], &element) ||
        (EXPECTED_KEY(op) && UNLIKELY(array_key_at(array, at).string)))
        return OUTCOME_SLOW;
    iterator->position = at + 1;
    bool assigned = assign_known(m, op, FIELD_C, hold(element));
    if (has_key && LIKELY(assigned))
        assigned = assign_known(m, op, FIELD_D,
                                EXPECTED_KEY(op) ? value_int(array_key_at(array, at).index)
                                                 : hold(key_value(array_key_at(array, at))));
    return truth_unless_thrown(assigned, true);
}

/* The iterator is `b`. */
ALWAYS_INLINE Outcome run_iter_free(Machine *m, const Fields *op)
{
    if (IS_FRAMELESS)
        return OUTCOME_DONE;
    save_position(m, op);
    iterator_end(VM(m), (Iterator *)frame_cell(FRAME(m), op->b));
    return done_unless_thrown(!vm_threw(VM(m)));
}
