/* base/slice.h: borrowed runs of bytes. A slice may hold NUL bytes and need not end in one. */
#pragma once

#include "base/common.h"

typedef struct Slice {
    const char *data;
    size_t length;
} Slice;

#define SLICE(literal) ((Slice){"" literal, sizeof(literal) - 1})
/* The two printf arguments that "%.*s" takes. */
#define SLICE_ARGS(slice) (int)(slice).length, (slice).data

static inline Slice slice_of(const char *text)
{
    return (Slice){text, strlen(text)};
}

static inline bool slice_equal(Slice a, Slice b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool slice_starts_with(Slice text, Slice prefix)
{
    return text.length >= prefix.length && slice_equal((Slice){text.data, prefix.length}, prefix);
}

static inline bool slice_ends_with(Slice text, Slice suffix)
{
    return text.length >= suffix.length &&
           slice_equal((Slice){text.data + text.length - suffix.length, suffix.length}, suffix);
}

static inline Slice slice_from(Slice text, size_t start)
{
    return (Slice){text.data + start, text.length - start};
}

/* memcpy, without the call for the short runs that most strings are. */
ALWAYS_INLINE void copy_bytes(char *to, const char *from, size_t size)
{
    if (size > 16) {
        memcpy(to, from, size);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

/* PHP folds the case of names by ASCII rules, whatever the locale. */
static inline char ascii_lower(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
}

static inline char ascii_upper(char byte)
{
    return (char)(byte >= 'a' && byte <= 'z' ? byte - ('a' - 'A') : byte);
}

static inline bool slice_equal_folded(Slice a, Slice b)
{
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++) {
        if (ascii_lower(a.data[i]) != ascii_lower(b.data[i]))
            return false;
    }
    return true;
}
