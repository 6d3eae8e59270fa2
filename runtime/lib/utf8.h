/* runtime/lib/utf8.h: reading, writing and checking UTF-8. Surrogates and overlong forms are malformed. */
#pragma once

#include "value/string_builder.h"

enum {
    UNICODE_LAST = 0x10ffff,
    UNICODE_REPLACEMENT = 0xfffd
};

/* What a decoder gives for malformed input. */
#define BAD_CHARACTER UINT32_MAX

static inline bool unicode_is_surrogate(uint32_t character)
{
    return character - 0xd800 < 0x800;
}

static inline uint32_t unicode_from_surrogates(uint32_t high, uint32_t low)
{
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

static inline uint32_t unicode_high_surrogate(uint32_t character)
{
    return 0xd800 | (character - 0x10000) >> 10;
}

static inline uint32_t unicode_low_surrogate(uint32_t character)
{
    return 0xdc00 | (character & 0x3ff);
}

static inline bool utf8_is_continuation(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

uint32_t utf8_read_sequence(const char **at, const char *end);

/* Reads one character before `end`. A malformed one takes the longest run of bytes that could begin a valid one. */
ALWAYS_INLINE uint32_t utf8_read(const char **at, const char *end)
{
    return (uint8_t) * *at < 0x80 ? (uint8_t) * (*at)++ : utf8_read_sequence(at, end);
}

void utf8_append(StringBuilder *out, uint32_t character);

/* How many bytes at the start are ASCII. */
size_t text_ascii_span(Slice text);
bool text_is_utf8(Slice text);

/* The number of characters in valid text. */
size_t utf8_count(Slice text);

/* The size of the first `count` characters of valid text, or of all if it has fewer. */
size_t utf8_span(Slice text, size_t count);

/* As slice_select, but in characters of valid text. */
Slice utf8_select(Slice text, int64_t offset, int64_t length);

/* For a string that is known to be valid. */
static inline String *string_mark_utf8(String *string)
{
    if (!(string->header.flags & HEADER_STATIC))
        string->header.flags |= STRING_VALID_UTF8;
    return string;
}

/* A counted string remembers that it was valid. */
static inline bool string_is_utf8(String *string)
{
    if (string->header.flags & STRING_VALID_UTF8)
        return true;
    if (!text_is_utf8(string_slice(string)))
        return false;
    string_mark_utf8(string);
    return true;
}
