/* value/string_join.h: making a string out of pieces, with few branches on their lengths.
 *
 * The pieces are copied last first, in whole blocks that end where the piece does. The first block of each takes along
 * what lies before it, and the next piece, or finally the header, overwrites that.
 */
#pragma once

#include "value/string.h"

enum {
    /* A piece is *led* if this many bytes before it can be read, as they can before any part of a String. */
    TEXT_LEAD = 16,
    LONGEST_BLOCKWISE_COPY = 4 * TEXT_LEAD
};

static_assert(sizeof(String) >= TEXT_LEAD, "the header is the lead");

ALWAYS_INLINE void copy_led_text(char *to, Slice text)
{
    ptrdiff_t at = (ptrdiff_t)text.length;

    if (UNLIKELY(at > LONGEST_BLOCKWISE_COPY)) {
        memcpy(to, text.data, text.length);
        return;
    }
    do {
        at -= TEXT_LEAD;
        memcpy(to + at, text.data + at, TEXT_LEAD);
    } while (at > 0);
}

/* A new counted string. `length` is that of all the pieces, which are led. */
ALWAYS_INLINE String *string_join_led(Context *cx, const Slice *pieces, size_t count, size_t length)
{
    if (UNLIKELY(length > STRING_MAX_LENGTH))
        string_too_long(cx, length);
    SizeClass size_class = heap_class(sizeof(String) + length + 1);
    char *block = heap_alloc_class(&cx->heap, size_class), *end = block + sizeof(String) + length;

    *end = '\0';
    while (count--)
        copy_led_text(end -= pieces[count].length, pieces[count]);
    *(String *)block = (String){{1, KIND_STRING, 0, size_class}, (uint32_t)length, 0};
    return (String *)block;
}
