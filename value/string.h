/* value/string.h: PHP strings, which are counted runs of bytes.
 *
 * Invariant: a NUL byte follows the last one, and a shared string is never written. A static string has its hash.
 */
#pragma once

#include <stdarg.h>

#include "base/hash.h"
#include "value/context.h"

/* Asking for more is a fatal error. */
#define STRING_MAX_LENGTH ((size_t)INT32_MAX)

struct String {
    Header header;
    uint32_t length;
    uint32_t hash; /* hash_text, or zero until something needs it */
    char data[];
};

enum {
    STRING_VALID_UTF8 = HEADER_FIRST_OWN_FLAG /* known to be valid; any write clears it */
};

/* The static strings of no bytes and of one. */
typedef struct ShortString {
    Header header;
    uint32_t length, hash;
    char data[16];
} ShortString;
extern const ShortString short_strings[257];

ALWAYS_INLINE String *string_of_byte(uint8_t byte)
{
    return (String *)&short_strings[byte];
}

/* The inverse. */
ALWAYS_INLINE uint8_t byte_of_string(const String *string)
{
    return (uint8_t)(((uintptr_t)string - (uintptr_t)short_strings) / sizeof(ShortString));
}

ALWAYS_INLINE String *string_empty(void)
{
    return (String *)&short_strings[256];
}

ALWAYS_INLINE Slice string_slice(const String *string)
{
    return (Slice){string->data, string->length};
}

_Noreturn void string_too_long(Context *cx, size_t length);

/* A new counted string whose bytes the caller fills in. */
ALWAYS_INLINE String *string_alloc(Context *cx, size_t length)
{
    if (UNLIKELY(length > STRING_MAX_LENGTH))
        string_too_long(cx, length);
    SizeClass size_class = heap_class(sizeof(String) + length + 1);
    String *string = heap_alloc_class(&cx->heap, size_class);
    string->header = (Header){1, KIND_STRING, 0, size_class};
    string->length = (uint32_t)length;
    string->hash = 0;
    string->data[length] = '\0';
    return string;
}

/* How many bytes a counted string can hold without moving. */
ALWAYS_INLINE size_t string_capacity(const String *string)
{
    return heap_class_size(string->header.size_class) - sizeof(String) - 1;
}

ALWAYS_INLINE String *string_dup(const String *string)
{
    return value_dup(value_string(string)).string;
}

ALWAYS_INLINE void string_release(Context *cx, String *string)
{
    if (!(string->header.flags & HEADER_STATIC) && --string->header.count == 0)
        heap_free_class(&cx->heap, string, string->header.size_class);
}

uint32_t string_compute_hash(const String *string);

ALWAYS_INLINE uint32_t string_hash(const String *string)
{
    return LIKELY(string->hash) ? string->hash : string_compute_hash(string);
}

/* The block of any string is whole words, so a word that starts at or before its NUL can be read. */
ALWAYS_INLINE uint64_t string_word(const String *string, size_t at)
{
    uint64_t word;
    memcpy(&word, string->data + at, sizeof word);
    return word;
}

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first bytes of a word are the low ones");

/* For strings that are likely to be short and equal. It makes no call, so its caller need save no register. */
ALWAYS_INLINE bool string_equal_by_words(const String *a, const String *b)
{
    size_t at = 0, length = a->length;

    if (length != b->length)
        return false;
    for (; at + sizeof(uint64_t) <= length; at += sizeof(uint64_t)) {
        if (string_word(a, at) != string_word(b, at))
            return false;
    }
    return !((string_word(a, at) ^ string_word(b, at)) << 8 * (7 - length % 8));
}

ALWAYS_INLINE bool string_equal(const String *a, const String *b)
{
    /* The first byte settles most cases; an empty string has its NUL there. */
    return a == b || (a->length == b->length && a->data[0] == b->data[0] &&
                      (a->length < 32 ? string_equal_by_words(a, b) : memcmp(a->data, b->data, a->length) == 0));
}

/* These may return a static string, so their results are not for writing. */
String *string_new(Context *cx, Slice text);
String *string_from_int(Context *cx, int64_t integer);
String *string_format(Context *cx, const char *format, ...) PRINTF_LIKE(2, 3);
String *string_vformat(Context *cx, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
String *string_concat(Context *cx, const String *a, const String *b);
String *string_substring(Context *cx, const String *string, size_t start, size_t length);
String *string_lower(Context *cx, const String *string);
String *string_upper(Context *cx, const String *string);

/* An unshared string of `length` bytes that starts with those of `string`, and has no hash. In place where it can. */
String *string_resize_take(Context *cx, String *string, size_t length);

/* In place when the string is unshared, with room to spare so that appends are linear. `text` may lie inside it. */
String *string_append_take(Context *cx, String *string, Slice text);

/* By bytes, then by length: -1, 0 or 1. */
int slice_compare(Slice a, Slice b);

static inline Value value_text(Context *cx, Slice text)
{
    return value_string(string_new(cx, text));
}
