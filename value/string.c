/* value/string.c: making and changing strings. A result of at most one byte is static wherever it may be shared. */
#include "value/string.h"

#include <stdio.h>

#include "value/number_text.h"
#include "value/string_join.h"
#include "value/wide.h"

/* clang-format off */
#define BYTE(n) {{STATIC_COUNT, KIND_STRING, HEADER_STATIC, 0}, 1, HASH_OF_BYTE(n), {(char)(n)}}
#define BYTES(n) \
    BYTE(n), BYTE((n) + 1), BYTE((n) + 2), BYTE((n) + 3), BYTE((n) + 4), BYTE((n) + 5), BYTE((n) + 6), BYTE((n) + 7), \
    BYTE((n) + 8), BYTE((n) + 9), BYTE((n) + 10), BYTE((n) + 11), BYTE((n) + 12), BYTE((n) + 13), BYTE((n) + 14), \
    BYTE((n) + 15)

const ShortString short_strings[257] __attribute__((aligned(32))) = {
    BYTES(0x00), BYTES(0x10), BYTES(0x20), BYTES(0x30), BYTES(0x40), BYTES(0x50), BYTES(0x60), BYTES(0x70),
    BYTES(0x80), BYTES(0x90), BYTES(0xa0), BYTES(0xb0), BYTES(0xc0), BYTES(0xd0), BYTES(0xe0), BYTES(0xf0),
    {{STATIC_COUNT, KIND_STRING, HEADER_STATIC, 0}, 0, HASH_OF_EMPTY, {0}}
};
/* clang-format on */

/* For most pieces of text a call to memcpy costs more than two moves that overlap. */
ALWAYS_INLINE void copy_text(char *to, Slice text)
{
    const char *from = text.data;
    size_t length = text.length;

    if (length > 32) {
        memcpy(to, from, length);
    } else if (length >= 16) {
        memcpy(to, from, 16);
        memcpy(to + length - 16, from + length - 16, 16);
    } else if (length >= 8) {
        memcpy(to, from, 8);
        memcpy(to + length - 8, from + length - 8, 8);
    } else if (length >= 4) {
        memcpy(to, from, 4);
        memcpy(to + length - 4, from + length - 4, 4);
    } else if (length) {
        to[0] = from[0];
        to[length / 2] = from[length / 2];
        to[length - 1] = from[length - 1];
    }
}

_Noreturn void string_too_long(Context *cx, size_t length)
{
    /* PHP would meet its memory limit first. */
    if (length > cx->heap.limit)
        cx->heap.exhausted(&cx->heap, length);
    fatal_error(cx, "String size overflow: %zu bytes are more than the limit of %zu", length, STRING_MAX_LENGTH);
}

uint32_t string_compute_hash(const String *string)
{
    return ((String *)string)->hash = hash_text(string_slice(string));
}

String *string_new(Context *cx, Slice text)
{
    if (text.length <= 1)
        return text.length ? string_of_byte((uint8_t)text.data[0]) : string_empty();
    String *string = string_alloc(cx, text.length);
    copy_text(string->data, text);
    return string;
}

String *string_from_int(Context *cx, int64_t integer)
{
    char buffer[INT_TEXT_SIZE];
    return string_new(cx, int_to_text(buffer, integer));
}

/* The text of the conversion after a "%", which `*format` is moved past. Its data is NULL for an uncommon one. */
static Slice convert_plainly(const char **format, va_list *arguments, char digits[INT_TEXT_SIZE])
{
    const char *text;

    switch (*(*format)++) {
    case 's': return (text = va_arg(*arguments, const char *)) ? slice_of(text) : (Slice){0};
    case '.':
        if (strncmp(*format, "*s", 2) != 0)
            return (Slice){0};
        *format += 2;
        int most = va_arg(*arguments, int);
        return (text = va_arg(*arguments, const char *)) ? (Slice){text, strnlen(text, (size_t)most)} : (Slice){0};
    case 'd': return int_to_text(digits, va_arg(*arguments, int));
    case 'u': return int_to_text(digits, va_arg(*arguments, unsigned));
    case 'l': return *(*format)++ == 'd' ? int_to_text(digits, va_arg(*arguments, long)) : (Slice){0};
    default: return (Slice){0};
    }
}

/* Most messages need little of printf, which is slow to start. SIZE_MAX for the others, and for long ones. */
static size_t format_plainly(char *buffer, size_t size, const char *format, va_list *arguments)
{
    size_t length = 0;

    while (*format) {
        char digits[INT_TEXT_SIZE];
        Slice piece = {format, (size_t)(strchrnul(format, '%') - format)};
        format += MAX(piece.length, 1);
        if (!piece.length)
            piece = convert_plainly(&format, arguments, digits);
        if (!piece.data || piece.length >= size - length)
            return SIZE_MAX;
        copy_text(buffer + length, piece);
        length += piece.length;
    }
    return length;
}

String *string_vformat(Context *cx, const char *format, va_list arguments)
{
    char buffer[256];
    va_list again;
    va_copy(again, arguments);
    size_t length = format_plainly(buffer, sizeof buffer, format, &again);
    va_end(again);
    if (length == SIZE_MAX) {
        va_copy(again, arguments);
        length = (size_t)vsnprintf(buffer, sizeof buffer, format, again);
        va_end(again);
    }
    if (length < sizeof buffer)
        return string_new(cx, (Slice){buffer, length});
    String *string = string_alloc(cx, length);
    vsnprintf(string->data, length + 1, format, arguments);
    return string;
}

String *string_format(Context *cx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    String *string = string_vformat(cx, format, arguments);
    va_end(arguments);
    return string;
}

ALWAYS_INLINE String *join(Context *cx, Slice first, Slice second)
{
    String *string = string_alloc(cx, first.length + second.length);
    copy_text(string->data, first);
    copy_text(string->data + first.length, second);
    return string;
}

String *string_concat(Context *cx, const String *a, const String *b)
{
    if (!a->length || !b->length)
        return string_dup(a->length ? a : b);
    return string_join_led(cx, (Slice[]){string_slice(a), string_slice(b)}, 2, (size_t)a->length + b->length);
}

String *string_substring(Context *cx, const String *string, size_t start, size_t length)
{
    if (length == string->length)
        return string_dup(string);
    if (length <= 1)
        return length ? string_of_byte((uint8_t)string->data[start]) : string_empty();
    return string_join_led(cx, &(Slice){string->data + start, length}, 1, length);
}

/* The bit that tells the cases apart, in each byte that is one of the 26 letters from `first_letter` on. */
ALWAYS_INLINE uint64_t case_bits(uint64_t bytes, uint8_t first_letter)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t low = bytes & ones * 0x7f;
    uint64_t from_first = low + ones * (0x80U - first_letter), past_last = low + ones * (0x80U - 26 - first_letter);
    return (from_first & ~past_last & ~bytes & ones * 0x80) >> 2;
}

/* The word that starts `at` bytes into a string, with zeros for what lies past the end. */
ALWAYS_INLINE uint64_t word_at(const String *string, size_t at)
{
    uint64_t word = string_word(string, at);
    size_t left = string->length - at;
    return left < sizeof word ? word & (((uint64_t)1 << 8 * left) - 1) : word;
}

ALWAYS_INLINE String *flip_case(Context *cx, const String *string, uint8_t first_letter)
{
    size_t length = string->length, at = 0;
    while (at < length && !case_bits(word_at(string, at), first_letter))
        at += sizeof(uint64_t);
    if (at >= length)
        return string_dup(string);
    if (length == 1)
        return string_of_byte((uint8_t)string->data[0] ^ ('a' - 'A'));

    String *flipped = string_alloc(cx, length);
    at = length >= WIDE_BLOCK ? wide_flip_case(flipped->data, string_slice(string), first_letter) : 0;
    for (; at < length; at += sizeof(uint64_t)) {
        uint64_t word = word_at(string, at);
        word ^= case_bits(word, first_letter);
        memcpy(flipped->data + at, &word, sizeof word);
    }
    return flipped;
}

String *string_lower(Context *cx, const String *string)
{
    return flip_case(cx, string, 'A');
}

String *string_upper(Context *cx, const String *string)
{
    return flip_case(cx, string, 'a');
}

ALWAYS_INLINE String *set_length(String *string, size_t length)
{
    string->header.flags &= (uint8_t)~STRING_VALID_UTF8;
    string->length = (uint32_t)length;
    string->hash = 0;
    string->data[length] = '\0';
    return string;
}

/* Moves an unshared string to a block that holds `capacity` bytes. */
static String *set_capacity(Context *cx, String *string, size_t capacity)
{
    SizeClass size_class = heap_class(sizeof(String) + capacity + 1);
    string =
        heap_resize_class(&cx->heap, string, string->header.size_class, size_class, sizeof(String) + string->length);
    string->header.size_class = size_class;
    return string;
}

String *string_resize_take(Context *cx, String *string, size_t length)
{
    enum {
        TOLERATED_WASTE = 64
    };

    if (string->header.count != 1) {
        String *copy = string_alloc(cx, length);
        memcpy(copy->data, string->data, MIN(length, string->length));
        string_release(cx, string);
        return copy;
    }
    if (UNLIKELY(length > STRING_MAX_LENGTH))
        string_too_long(cx, length);
    size_t capacity = string_capacity(string);
    if (length > capacity || capacity - length > length + TOLERATED_WASTE)
        string = set_capacity(cx, string, length);
    return set_length(string, length);
}

static NOINLINE String *append_elsewhere_take(Context *cx, String *string, Slice text)
{
    if (string->header.count != 1) {
        if (!text.length)
            return string;
        String *joined = join(cx, string_slice(string), text);
        string_release(cx, string);
        return joined;
    }
    size_t old_length = string->length, length = old_length + text.length;
    if (UNLIKELY(length > STRING_MAX_LENGTH))
        string_too_long(cx, length);

    /* A long string grows more gently, to stay within the memory limit. */
    size_t spare = old_length < (size_t)1024 * 1024 ? old_length : old_length / 4;
    size_t offset = (uintptr_t)text.data - (uintptr_t)string->data;
    string = set_capacity(cx, string, MIN(length + spare, STRING_MAX_LENGTH));
    memcpy(string->data + old_length, offset < old_length ? string->data + offset : text.data, text.length);
    return set_length(string, length);
}

String *string_append_take(Context *cx, String *string, Slice text)
{
    size_t length = string->length + text.length;
    if (UNLIKELY(string->header.count != 1 || length > string_capacity(string) || length > STRING_MAX_LENGTH))
        return append_elsewhere_take(cx, string, text);
    copy_text(string->data + string->length, text);
    return set_length(string, length);
}

int slice_compare(Slice a, Slice b)
{
    size_t common = MIN(a.length, b.length);
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? (order > 0) - (order < 0) : (a.length > b.length) - (a.length < b.length);
}
