/* runtime/lib/date/cursor.h: reading the numbers and words that dates are written with. */
#pragma once

#include "base/slice.h"
#include "runtime/lib/date/calendar.h"
#include "runtime/lib/strings/bytes.h"

typedef struct Cursor {
    const char *at, *end;
} Cursor;

static inline bool is_zone_name_byte(char byte)
{
    return byte_is_alphanumeric(byte) || byte == '/' || byte == '_' || byte == '-' || byte == '+';
}

static inline Cursor cursor_over(Slice text)
{
    return (Cursor){text.data, text.data + text.length};
}

static inline Slice cursor_rest(const Cursor *in)
{
    return (Slice){in->at, (size_t)(in->end - in->at)};
}

static inline Slice cursor_since(const Cursor *in, const char *start)
{
    return (Slice){start, (size_t)(in->at - start)};
}

/* NUL at the end. */
static inline char cursor_peek(const Cursor *in)
{
    return (char)(in->at < in->end ? *in->at : '\0');
}

static inline bool cursor_is_at(const Cursor *in, const char *bytes)
{
    return cursor_peek(in) && strchr(bytes, *in->at);
}

static inline bool cursor_accept(Cursor *in, char byte)
{
    bool is_there = cursor_peek(in) == byte;

    in->at += is_there;
    return is_there;
}

static inline void cursor_skip(Cursor *in, const char *bytes)
{
    while (cursor_is_at(in, bytes))
        in->at++;
}

/* -1 after a minus sign, and otherwise 1. */
static inline int cursor_accept_sign(Cursor *in)
{
    return !cursor_accept(in, '+') && cursor_accept(in, '-') ? -1 : 1;
}

/* Zero if there are none. */
static inline int64_t cursor_digits(Cursor *in, int most)
{
    int64_t number = 0;

    for (; most > 0 && byte_is_digit(cursor_peek(in)); most--)
        number = wrapping_add(wrapping_multiply(number, 10), *in->at++ - '0');
    return number;
}

static inline Slice cursor_letters(Cursor *in)
{
    const char *start = in->at;

    while (byte_is_letter(cursor_peek(in)))
        in->at++;
    return cursor_since(in, start);
}
