/* runtime/lib/strings/bytes.h: what the string builtins share: classes and sets of bytes, and searching. */
#pragma once

#include "runtime/vm/native.h"
#include "value/string_builder.h"
#include "value/string_part.h"

/* These go by ASCII, whatever the locale. */
static inline bool byte_is_digit(char byte)
{
    return (uint8_t)(byte - '0') <= 9;
}

static inline bool byte_is_letter(char byte)
{
    return (uint8_t)((byte | 0x20) - 'a') < 26;
}

static inline bool byte_is_alphanumeric(char byte)
{
    return byte_is_digit(byte) || byte_is_letter(byte);
}

static inline bool byte_is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline Slice text_skip_spaces(Slice text)
{
    while (text.length && byte_is_space(text.data[0]))
        text = slice_from(text, 1);
    return text;
}

/* Negative for what is no hexadecimal digit. */
static inline int byte_hex_value(char byte)
{
    if (byte_is_digit(byte))
        return byte - '0';
    return (uint8_t)((byte | 0x20) - 'a') < 6 ? (byte | 0x20) - 'a' + 10 : -1;
}

/* The byte that two hexadecimal digits spell, or a negative number. The second is read only after a valid first. */
static inline int hex_pair_value(const char *digits)
{
    int high = byte_hex_value(digits[0]), low = high < 0 ? -1 : byte_hex_value(digits[1]);
    return low < 0 ? -1 : high << 4 | low;
}

/* Writes `mark` and the byte's two hexadecimal digits, and returns the end. */
static inline char *write_hex_escape(char *out, char mark, char byte)
{
    out[0] = mark;
    out[1] = "0123456789ABCDEF"[(uint8_t)byte >> 4];
    out[2] = "0123456789ABCDEF"[byte & 15];
    return out + 3;
}

typedef struct ByteSet {
    bool has[256];
} ByteSet;

ALWAYS_INLINE bool byte_set_has(const ByteSet *set, char byte)
{
    return set->has[(uint8_t)byte];
}

ALWAYS_INLINE void byte_set_add(ByteSet *set, char byte)
{
    set->has[(uint8_t)byte] = true;
}

/* Left to itself, gcc would use an instruction that takes longer to start than most scans take. */
ALWAYS_INLINE void byte_set_clear(ByteSet *set)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < sizeof set->has; i += sizeof set->has / 4)
        memset(set->has + i, 0, sizeof set->has / 4);
}

ALWAYS_INLINE void byte_set_init(ByteSet *set, Slice members)
{
    byte_set_clear(set);
    for (size_t i = 0; i < members.length; i++)
        byte_set_add(set, members.data[i]);
}

/* Reads "a..z" as a range, with the running builtin's warning for a malformed one. */
void byte_set_init_ranges(Vm *vm, ByteSet *set, Slice members);

/* How many bytes at the start of `text` are members, or with `are_members` false, are not. */
size_t text_span(Slice text, Slice members, bool are_members);

size_t text_count_byte(Slice text, char byte);

/* Each gives the start of the first or last occurrence, or NULL. An empty needle occurs everywhere. */
const char *text_find_run(Slice haystack, Slice needle);
const char *text_find_last(Slice haystack, Slice needle);

ALWAYS_INLINE const char *text_find(Slice haystack, Slice needle)
{
    return needle.length == 1 ? memchr(haystack.data, needle.data[0], haystack.length)
                              : text_find_run(haystack, needle);
}

/* Of occurrences that do not overlap. The needle is not empty. */
size_t text_count(Slice haystack, Slice needle);

ALWAYS_INLINE Slice slice_between(const char *start, const char *end)
{
    return (Slice){start, (size_t)(end - start)};
}

/* Returns the end of the copy. */
ALWAYS_INLINE char *write_slice(char *out, Slice text)
{
    copy_bytes(out, text.data, text.length);
    return out + text.length;
}

/* Copies the text with one byte in place of another. */
void write_swapping(char *out, Slice text, char from, char to);

/* Sixteen bytes that are compared at once. A comparison gives all ones in each byte where it holds. */
typedef uint8_t Chunk __attribute__((vector_size(16)));

ALWAYS_INLINE Chunk chunk_load(const char *bytes)
{
    Chunk chunk;
    memcpy(&chunk, bytes, sizeof chunk);
    return chunk;
}

/* The position of the first byte that is not zero, or the size of a chunk. */
ALWAYS_INLINE size_t chunk_first(Chunk chunk)
{
    uint64_t words[2];
    memcpy(words, &chunk, sizeof chunk);
    if (!(words[0] | words[1]))
        return sizeof chunk;
    return (size_t)(words[0] ? __builtin_ctzll(words[0]) : 64 + __builtin_ctzll(words[1])) / 8;
}

/* Ends a result from string_alloc that was written up to `end`. */
static inline Value value_written_take(Vm *vm, String *string, const char *end)
{
    return value_string(string_resize_take(vm->cx, string, (size_t)(end - string->data)));
}

/* An array's element or a variadic argument as a string. It may warn, call __toString and throw. */
ALWAYS_INLINE String *element_to_string(Vm *vm, Value element)
{
    return LIKELY(value_kind(element) == KIND_STRING) ? value_dup(element).string
                                                      : value_to_string(vm->cx, value_deref(element));
}
