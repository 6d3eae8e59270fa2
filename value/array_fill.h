/* value/array_fill.h: array_add and array_set_take for loops that fill an array, without a call for each element. */
#pragma once

#include "value/keys.h"

/* Whether a map has room for one more element, and Keys of its own that end where it does. */
ALWAYS_INLINE bool map_has_room(const Array *array)
{
    const Keys *keys = array->keys;
    return keys && keys->sharers == 1 && keys->count == array->used && array->used < keys->capacity &&
           array->used < array->capacity;
}

/* The map has room, and lacks the key. */
ALWAYS_INLINE void map_push_take(Array *array, KeyEntry entry, Value value)
{
    Keys *keys = array->keys;
    Value *place = &array->values[array->used];

    if (!(entry.hash & HASH_TEXT_BIT) && entry.index >= array->next_index)
        array->next_index = entry.index + (entry.index < INT64_MAX);
    array->used++;
    array->count++;
    keys_append_take(keys, entry_dup(entry));
    value_store(place, value);
}

/* Adds a key that the array lacks. */
ALWAYS_INLINE void array_fill_take(Context *cx, Array *array, Key key, Value value)
{
    if (map_has_room(array))
        map_push_take(array, entry_of(key), value);
    else if (!key.string && key.index == array->used && array_can_append_quickly(array))
        array_append_take(cx, array, value);
    else
        value_store(array_add(cx, array, key), value);
}

ALWAYS_INLINE Value *array_find_inline(const Array *array, Key key)
{
    return key.string ? array_find_name(array, key.string) : array_find_index(array, key.index);
}

ALWAYS_INLINE void array_fill_or_replace_take(Context *cx, Array *array, Key key, Value value)
{
    Value *place = array_find_inline(array, key);

    if (UNLIKELY(place))
        value_replace_take(cx, place, value);
    else
        array_fill_take(cx, array, key, value);
}
