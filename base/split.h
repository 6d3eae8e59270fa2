/* base/split.h: cutting a slice at a separator. */
#pragma once

#include "base/slice.h"

/* Takes the text up to the next separator. `rest->data` is NULL once the last part is taken. */
static inline Slice slice_take_part(Slice *rest, char separator)
{
    const char *end = memchr(rest->data, separator, rest->length);
    Slice part = {rest->data, end ? (size_t)(end - rest->data) : rest->length};

    *rest = end ? slice_from(*rest, part.length + 1) : (Slice){0};
    return part;
}

/* All of the text if it has no separator. */
static inline Slice slice_after_last(Slice text, char separator)
{
    const char *found = memrchr(text.data, separator, text.length);
    return found ? slice_from(text, (size_t)(found + 1 - text.data)) : text;
}
