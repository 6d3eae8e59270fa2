/* value/array_storage.h: the room for an array's values. */
#pragma once

#include "value/array.h"

enum {
    /* `values` starts some way into a block of its own, and the slot just before it says how many slots. */
    ARRAY_HAS_FRONT_ROOM = ARRAY_VALUES_APART << 1
};

ALWAYS_INLINE uint32_t array_front_room(const Array *array)
{
    return array->header.flags & ARRAY_HAS_FRONT_ROOM ? (uint32_t)array->values[-1].integer : 0;
}

/* Points `values` to the start of its block again. It moves no value. */
ALWAYS_INLINE void array_forget_front_room(Array *array)
{
    uint32_t room = array_front_room(array);

    array->values -= room;
    array->capacity += room;
    array->header.flags &= (uint8_t)~ARRAY_HAS_FRONT_ROOM;
}

/* A fatal error if `count` is more than an array can hold. */
void array_check_size(Context *cx, size_t count);

/* Gives the array room for at least `capacity` values and holes, which is more than it has. Positions stay. */
void array_grow(Context *cx, Array *array, size_t capacity);

/* The key that an append would use, or INT64_MIN if the array never had an integer key. */
ALWAYS_INLINE int64_t array_next_index(const Array *array)
{
    return !array->keys && array->used ? MAX(array->next_index, (int64_t)array->used) : array->next_index;
}
