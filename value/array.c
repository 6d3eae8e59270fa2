/* value/array.c: making, copying, searching and freeing arrays. Changes are in array_write.c.
 *
 * Invariant: `capacity` and the front room are all that the block of the values holds, so they name its size class.
 */
#include "value/array.h"

#include "value/array_allocate.h"
#include "value/array_cursor.h"
#include "value/array_storage.h"
#include "value/keys.h"

enum {
    SCANNED_AT_ONCE = 8,
    FIRST_CAPACITY = 5, /* of the copy of an empty array, which is about to gain elements */
    COPY_SLACK = 2      /* as a small copy often is too */
};

const Array empty_array = {
    .header = {STATIC_COUNT, KIND_ARRAY, HEADER_STATIC, 0},
    .values = (Value *)(&empty_array + 1),
    .next_index = INT64_MIN,
};

bool text_is_index_slowly(Slice text, int64_t *index)
{
    enum {
        MOST_DIGITS = 19
    };
    bool negative = text.length && text.data[0] == '-';
    Slice digits = slice_from(text, negative);
    if (!digits.length || digits.length > MOST_DIGITS || (digits.data[0] == '0' && text.length > 1))
        return false;

    uint64_t magnitude = 0;
    for (size_t at = 0; at < digits.length; at++) {
        unsigned digit = (unsigned)(digits.data[at] - '0');
        if (digit > 9)
            return false;
        magnitude = magnitude * 10 + digit;
    }
    if (magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *index = (int64_t)(negative ? -magnitude : magnitude);
    return true;
}

Value *array_find(const Array *array, Key key)
{
    return key.string ? array_find_name(array, key.string) : array_find_index(array, key.index);
}

Value *array_find_slice(const Array *array, Slice name)
{
    const Keys *keys = array->keys;
    if (!keys)
        return NULL;

    uint32_t hash = hash_text(name);
    for (uint32_t at = *keys_bucket(keys, hash); at != NO_INDEX; at = keys->entries[at].next) {
        if (keys->entries[at].hash == hash && slice_equal(string_slice(keys->entries[at].string), name) &&
            array_has_position(array, at))
            return &array->values[at];
    }
    return keys_are_salted(keys) ? array_find_salted_name(array, name) : NULL;
}

bool array_is_list(const Array *array)
{
    if (!array->keys)
        return array->used == array->count;
    int64_t expected = 0;
    ARRAY_EACH (position, array) {
        Key key = array_key_at(array, position);
        if (key.string || key.index != expected++)
            return false;
    }
    return true;
}

void array_check_size(Context *cx, size_t count)
{
    if (LIKELY(count <= ARRAY_MAX_COUNT))
        return;
    fatal_error(cx, "Possible integer overflow in memory allocation (%zu * %zu + %zu)", count, sizeof(Value),
                sizeof(Array));
}

void array_grow(Context *cx, Array *array, size_t capacity)
{
    array_check_size(cx, capacity);
    if (array->header.flags & ARRAY_HAS_FRONT_ROOM) {
        const Value *values = array->values;
        array_forget_front_room(array);
        memmove(array->values, values, array->used * sizeof(Value));
        if (array->capacity >= capacity)
            return;
    }

    SizeClass size_class = heap_class(capacity * sizeof(Value));
    size_t kept = array->used * sizeof(Value);

    if (array->header.flags & ARRAY_VALUES_APART) {
        SizeClass old_class = heap_class(array->capacity * sizeof(Value));
        array->values = heap_resize_class(&cx->heap, array->values, old_class, size_class, kept);
    } else {
        array->values = memcpy(heap_alloc_class(&cx->heap, size_class), array->values, kept);
        array->header.flags |= ARRAY_VALUES_APART;
    }
    array->capacity = (uint32_t)MIN(heap_class_size(size_class) / sizeof(Value), ARRAY_MAX_COUNT);
}

Array *array_new(Context *cx, size_t capacity)
{
    return array_allocate(cx, capacity ? capacity : FIRST_CAPACITY);
}

Array *array_new_map(Context *cx, size_t capacity)
{
    Array *array = array_new(cx, capacity);
    array->keys = keys_none();
    return array;
}

Array *array_new_like(Context *cx, const Array *model)
{
    return array_allocate_like(cx, model, model->used);
}

/* How many of the first values are known to be uncounted, and so need no attention one by one. */
ALWAYS_INLINE uint32_t uncounted_prefix(const Array *array)
{
    uint32_t at = 0;

    for (; at + SCANNED_AT_ONCE <= array->used; at += SCANNED_AT_ONCE) {
        uint64_t tags = 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < SCANNED_AT_ONCE; i++)
            tags |= array->values[at + i].tag;
        if (tags & COUNTED)
            break;
    }
    return at;
}

ALWAYS_INLINE Array *copy_array(Context *cx, const Array *array)
{
    uint32_t used = array->used;
    Array *copy = array_allocate_like(cx, array, used ? MIN(used + COPY_SLACK, ARRAY_MAX_COUNT) : FIRST_CAPACITY);
    const Value *from = array->values;
    Value *to = copy->values;
    uint32_t plain = uncounted_prefix(array);

    copy->position = array->position;
    if (plain)
        memcpy(to, from, plain * sizeof(Value));
    for (uint32_t at = plain; at < used; at++) {
        Value value = value_load(&from[at]);
        if (value_is_counted(value)) {
            /* PHP keeps even an unshared reference if it leads back to the array itself. */
            bool is_loop =
                UNLIKELY(value.tag == TAG_REF) && value.ref->value.tag == TAG_ARRAY && value.ref->value.array == array;
            value = is_loop ? value_dup(value) : value_dup_element(value);
        }
        value_store(&to[at], value);
    }
    if (UNLIKELY(array->header.flags & ARRAY_HAS_CURSORS))
        array_cursors_copy(cx, array, copy);
    return copy;
}

Array *array_copy(Context *cx, const Array *array)
{
    return copy_array(cx, array);
}

Array *place_separate_array(Context *cx, Value *place)
{
    Array *shared = place->array;
    if (UNLIKELY(shared->header.count == 1))
        return shared;
    Array *copy = copy_array(cx, shared);
    if (value_is_counted(*place))
        shared->header.count--;
    value_store(place, (Value){.array = copy, .tag = TAG_ARRAY});
    return copy;
}

void array_destroy(Context *cx, Array *array)
{
    if (UNLIKELY(array->header.flags & ARRAY_HAS_CURSORS))
        array_cursors_forget(cx, array);
    for (const Value *value = array->values + uncounted_prefix(array), *end = array->values + array->used; value < end;
         value++) {
        if (!value_is_counted(*value) || --value->header->count)
            continue;
        if (value->tag == TAG_STRING)
            heap_free_class(&cx->heap, value->header, value->header->size_class);
        else
            value_destroy(cx, value->header);
    }
    keys_release(cx, array->keys);
    if (array->header.flags & ARRAY_VALUES_APART) {
        array_forget_front_room(array);
        heap_free(&cx->heap, array->values, array->capacity * sizeof(Value));
    }
    heap_free_class(&cx->heap, array, array->header.size_class);
}
