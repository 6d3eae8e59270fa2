/* value/array.h: PHP arrays, which are ordered maps with value semantics.
 *
 * The values of every array lie side by side in order, with KIND_UNINIT where one was removed. A *list* has no `keys`:
 * each value's key is its position. A *map* points to Keys, whose entry i is the key of value i.
 *
 * Arrays share Keys. A copy copies the values alone, and all records made by one literal use that literal's Keys.
 * An array owns only the first `used` entries and ignores the rest, so a sharer whose next key is already there just
 * takes it, and one that has them all may add to them in place.
 *
 * Invariant: a shared array is never written. Functions that take a non-const Array need it unshared, which
 * place_writable_array ensures. A replaced or removed value is released last, as its destructor may read the array.
 */
#pragma once

#include "value/string.h"

/* Asking for more is a fatal error. */
#define ARRAY_MAX_COUNT ((uint32_t)1 << 30)

typedef struct KeyEntry {
    union {
        String *string; /* where `hash` has HASH_TEXT_BIT */
        int64_t index;
    };
    uint32_t hash;
    uint32_t next; /* the next older entry in the bucket, or NO_INDEX */
} KeyEntry;

/* The `mask + 1` bucket heads lie just before this structure, last first. */
typedef struct Keys {
    uint32_t sharers; /* zero in static Keys */
    uint32_t count, capacity;
    uint32_t mask; /* zero in salted Keys */
    KeyEntry entries[];
} Keys;

struct Array {
    Header header;
    Value *values; /* just after this structure, until the array outgrows its block */
    Keys *keys;
    uint32_t used;  /* values and holes; the last one is not a hole */
    uint32_t count; /* values */
    uint32_t capacity;
    uint32_t position;  /* the internal pointer: current() is the first value from here on */
    int64_t next_index; /* for an append. A map has INT64_MIN before any integer key; a list uses `used` if larger */
};

enum {
    ARRAY_HAS_CURSORS = HEADER_FIRST_OWN_FLAG,
    ARRAY_VALUES_APART = HEADER_FIRST_OWN_FLAG << 1 /* `values` is a block of its own */
};

/* A string if `string` is set, and otherwise an integer. It borrows the string. */
typedef struct Key {
    String *string;
    int64_t index;
} Key;

extern const Array empty_array;

ALWAYS_INLINE Array *array_empty(void)
{
    return (Array *)&empty_array;
}

ALWAYS_INLINE Array *array_dup(const Array *array)
{
    return value_dup(value_array(array)).array;
}

ALWAYS_INLINE void array_release(Context *cx, Array *array)
{
    value_release(cx, value_array(array));
}

/* Keys */

bool text_is_index_slowly(Slice text, int64_t *index);

ALWAYS_INLINE bool string_may_be_index(const String *string)
{
    return UNLIKELY((uint8_t)(string->data[0] - '-') <= '9' - '-');
}

/* Whether PHP turns the text into an integer key, as it does "12" and not "012". */
ALWAYS_INLINE bool string_is_index(const String *string, int64_t *index)
{
    return string_may_be_index(string) && text_is_index_slowly(string_slice(string), index);
}

ALWAYS_INLINE Key key_index(int64_t index)
{
    return (Key){NULL, index};
}

/* Exactly this string, as for a property or variable name. */
ALWAYS_INLINE Key key_name(const String *string)
{
    return (Key){(String *)string, 0};
}

/* What `$array[$string]` means. */
ALWAYS_INLINE Key key_text(const String *string)
{
    int64_t index;
    return string_is_index(string, &index) ? key_index(index) : key_name(string);
}

/* Borrowed. */
ALWAYS_INLINE Value key_value(Key key)
{
    return key.string ? value_string(key.string) : value_int(key.index);
}

ALWAYS_INLINE uint32_t index_hash(int64_t index)
{
    return (uint32_t)(((uint64_t)index * 0x9e3779b97f4a7c15U) >> 33);
}

ALWAYS_INLINE uint32_t *keys_bucket(const Keys *keys, uint32_t hash)
{
    return (uint32_t *)keys - 1 - (hash & keys->mask);
}

/* Keys that were found to collide get other buckets (value/keys_salted.c). Their one plain bucket is never empty, and
 * a search that gets to the end of its chain must go on with one of the functions below. */
ALWAYS_INLINE bool keys_are_salted(const Keys *keys)
{
    return UNLIKELY(!keys->mask);
}

Value *array_find_salted_index(const Array *array, int64_t index);
Value *array_find_salted_name(const Array *array, Slice name);

/* Reading. A found value may be a reference. */

ALWAYS_INLINE bool array_has_position(const Array *array, uint64_t position)
{
    return position < array->used && array->values[position].tag != KIND_UNINIT;
}

ALWAYS_INLINE Value *array_find_index(const Array *array, int64_t index)
{
    const Keys *keys = array->keys;
    if (LIKELY(!keys))
        return LIKELY(array_has_position(array, (uint64_t)index)) ? &array->values[index] : NULL;

    uint32_t hash = index_hash(index);
    for (uint32_t at = *keys_bucket(keys, hash); at != NO_INDEX; at = keys->entries[at].next) {
        if (keys->entries[at].index == index && keys->entries[at].hash == hash && array_has_position(array, at))
            return &array->values[at];
    }
    return keys_are_salted(keys) ? array_find_salted_index(array, index) : NULL;
}

ALWAYS_INLINE Value *array_find_name(const Array *array, const String *name)
{
    const Keys *keys = array->keys;
    if (UNLIKELY(!keys))
        return NULL;

    uint32_t hash = string_hash(name);
    for (uint32_t at = *keys_bucket(keys, hash); at != NO_INDEX; at = keys->entries[at].next) {
        if (keys->entries[at].hash == hash &&
            LIKELY(keys->entries[at].string == name || string_equal_by_words(keys->entries[at].string, name)) &&
            LIKELY(array_has_position(array, at)))
            return &array->values[at];
    }
    return keys_are_salted(keys) ? array_find_salted_name(array, string_slice(name)) : NULL;
}

Value *array_find(const Array *array, Key key);

/* By exactly this text, for callers that have no String. */
Value *array_find_slice(const Array *array, Slice name);

ALWAYS_INLINE Key array_key_at(const Array *array, uint32_t position)
{
    if (!array->keys)
        return key_index(position);
    const KeyEntry *entry = &array->keys->entries[position];
    return entry->hash & HASH_TEXT_BIT ? key_name(entry->string) : key_index(entry->index);
}

/* The first position from `position` on that holds a value; at least `used` if there is none.
 * A hole's payload counts further holes known to follow it, so that the front of a queue is found at once. */
ALWAYS_INLINE uint32_t array_skip_holes(const Array *array, uint32_t position)
{
    while (position < array->used && UNLIKELY(array->values[position].tag == KIND_UNINIT))
        position += 1 + (uint32_t)array->values[position].integer;
    return position;
}

/* Loops with `position` at each value in order. */
#define ARRAY_EACH(position, array)                                                                                    \
    for (uint32_t position = array_skip_holes(array, 0); (position) < (array)->used;                                   \
         (position) = array_skip_holes(array, (position) + 1))

/* Whether `values` holds exactly the elements 0 to count - 1. A map may still be a list to PHP: see array_is_list. */
ALWAYS_INLINE bool array_is_packed(const Array *array)
{
    return !array->keys && array->used == array->count;
}

bool array_is_list(const Array *array);

/* Making. A capacity only saves growing later; either kind of array turns into the other as needed. */

Array *array_new(Context *cx, size_t capacity);
Array *array_new_map(Context *cx, size_t capacity);

/* An array with the keys of `model`, which has no holes. The caller stores all `count` values before anything else. */
Array *array_new_like(Context *cx, const Array *model);

/* An unshared copy, with the same positions. */
Array *array_copy(Context *cx, const Array *array);

Array *place_separate_array(Context *cx, Value *place);

/* `place` holds an array. Swaps in a copy if that one is shared. It runs no PHP code. */
ALWAYS_INLINE Array *place_writable_array(Context *cx, Value *place)
{
    return LIKELY(place->array->header.count == 1) ? place->array : place_separate_array(cx, place);
}

/* Writing */

/* Adds a key that the array lacks, with a null value, and returns its place. */
Value *array_add(Context *cx, Array *array, Key key);

/* The place of a key, added with null if it is missing. */
Value *array_place(Context *cx, Array *array, Key key);

/* Replaces the element, even a reference, rather than assigning through it. */
void array_set_take(Context *cx, Array *array, Key key, Value value);

/* For builtins that fill in named fields. */
void array_set_field_take(Context *cx, Array *array, const char *name, Value value);

/* Adds a null at the next index. When none is left it throws PHP's error and returns NULL. */
Value *array_append_place(Context *cx, Array *array);
void array_append_slowly_take(Context *cx, Array *array, Value value);

ALWAYS_INLINE bool array_can_append_quickly(const Array *array)
{
    return !array->keys && array->used < array->capacity && array->next_index <= array->used;
}

ALWAYS_INLINE void array_append_take(Context *cx, Array *array, Value value)
{
    if (LIKELY(array_can_append_quickly(array))) {
        value_store(&array->values[array->used++], value);
        array->count++;
    } else {
        array_append_slowly_take(cx, array, value);
    }
}

/* Makes room for `extra` more elements. */
void array_reserve(Context *cx, Array *array, size_t extra);

/* Moves each value of an array without holes to its place in `positions`, which increase. With `as_list`, those are
 * the keys. */
void array_open_holes(Context *cx, Array *array, const uint32_t *positions, bool as_list);

/* Removes the value at a position that has one, and hands it to the caller. */
Value array_extract_at(Context *cx, Array *array, uint32_t position);
bool array_remove(Context *cx, Array *array, Key key);

/* Frees an array whose count has reached zero. */
void array_destroy(Context *cx, Array *array);
