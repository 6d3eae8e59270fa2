/* value/array_allocate.h: array_new and array_new_like without a call, for where the capacity is a constant. */
#pragma once

#include "value/array_storage.h"
#include "value/keys.h"

enum {
    ARRAY_INLINE_LIMIT = 29 /* beyond this, the room left behind when an array grows would matter */
};

ALWAYS_INLINE Array *array_allocate(Context *cx, size_t capacity)
{
    uint32_t inside = LIKELY(capacity <= ARRAY_INLINE_LIMIT) ? (uint32_t)capacity : 0;
    SizeClass size_class = heap_class(sizeof(Array) + inside * sizeof(Value));
    Array *array = heap_alloc_class(&cx->heap, size_class);

    array->header = (Header){1, KIND_ARRAY, 0, size_class};
    array->values = (Value *)(array + 1);
    array->keys = NULL;
    array->used = array->count = array->position = 0;
    array->capacity = inside;
    array->next_index = INT64_MIN;
    if (UNLIKELY(capacity > ARRAY_INLINE_LIMIT))
        array_grow(cx, array, capacity);
    return array;
}

ALWAYS_INLINE Array *array_allocate_like(Context *cx, const Array *model, size_t capacity)
{
    Array *array = array_allocate(cx, capacity);
    array->keys = keys_share(model->keys);
    array->used = model->used;
    array->count = model->count;
    array->next_index = model->next_index;
    return array;
}
