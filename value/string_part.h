/* value/string_part.h: selecting a part of a string, and making a value of it. */
#pragma once

#include "value/string.h"

/* The part of a string that a result is: the string itself if that is all of it. */
ALWAYS_INLINE Value value_part(Context *cx, const String *string, Slice part)
{
    if (part.length == string->length)
        return value_dup(value_string(string));
    if (part.length <= 1)
        return (Value){.string = part.length ? string_of_byte((uint8_t)part.data[0]) : string_empty(),
                       .tag = KIND_STRING};
    String *copy = string_alloc(cx, part.length);
    copy_bytes(copy->data, part.data, part.length);
    return (Value){.string = copy, .tag = TAG_STRING};
}

/* What substr selects: a negative offset counts from the end, and a negative length leaves that many bytes off. */
ALWAYS_INLINE Slice slice_select(Slice text, int64_t offset, int64_t length)
{
    int64_t size = (int64_t)text.length;
    int64_t start = offset < 0 ? MAX(size + offset, 0) : MIN(offset, size), rest = size - start;
    return (Slice){text.data + start, (size_t)(length < 0 ? MAX(rest + length, 0) : MIN(length, rest))};
}

/* Of a `?int` length, where null means all that there is. */
ALWAYS_INLINE int64_t length_or_all(Value length)
{
    return length.tag == KIND_INT ? length.integer : INT64_MAX;
}
