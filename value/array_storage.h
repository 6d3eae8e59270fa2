/* value/array_storage.h: the room for an array's values. Private to this layer. */
#pragma once

#include "value/array.h"

/* A fatal error if `count` is more than an array can hold. */
void array_check_size(Context *cx, size_t count);

/* Gives the array room for at least `capacity` values and holes, which is more than it has. Positions stay. */
void array_grow(Context *cx, Array *array, size_t capacity);

/* The key that an append would use, or INT64_MIN if the array never had an integer key. */
ALWAYS_INLINE int64_t array_next_index(const Array *array)
{
    return !array->keys && array->used ? MAX(array->next_index, (int64_t)array->used) : array->next_index;
}
