/* runtime/lib/strings/compare.c: comparing strings. Programs see the difference of the first bytes that differ. */
#include "runtime/lib/strings/compare.h"

#include "runtime/lib/strings/bytes.h"
#include "value/wide.h"

static int order_of(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

/* Skips whole chunks that are equal. */
ALWAYS_INLINE size_t skip_equal(const char *a, const char *b, size_t at, size_t length)
{
    for (; at + sizeof(Chunk) <= length; at += sizeof(Chunk)) {
        size_t first = chunk_first(chunk_load(a + at) ^ chunk_load(b + at));
        if (first < sizeof(Chunk))
            return at + first;
    }
    return at;
}

ALWAYS_INLINE int compare(Slice a, Slice b, bool folds)
{
    size_t common = MIN(a.length, b.length);

    if (common >= 2 * WIDE_BLOCK && !memcmp(a.data, b.data, common))
        return order_of(a.length, b.length);
    size_t start = common >= 2 * WIDE_BLOCK ? wide_skip_equal(a.data, b.data, common) : 0;

    for (size_t at = skip_equal(a.data, b.data, start, common); at < common; at++) {
        char left = a.data[at], right = b.data[at];
        if (left == right)
            continue;
        int difference =
            folds ? (uint8_t)ascii_lower(left) - (uint8_t)ascii_lower(right) : (uint8_t)left - (uint8_t)right;
        if (difference)
            return difference;
    }
    return order_of(a.length, b.length);
}

int text_compare_folded(Slice a, Slice b)
{
    return compare(a, b, true);
}

NATIVE(strcmp)
{
    return value_int(compare(string_slice(args[0].string), string_slice(args[1].string), false));
}

NATIVE(strcasecmp)
{
    return value_int(compare(string_slice(args[0].string), string_slice(args[1].string), true));
}

ALWAYS_INLINE Value compare_starts(Vm *vm, Slice a, Slice b, int64_t length, uint32_t length_index, bool folds)
{
    if (length < 0)
        return throw_argument_error(vm, "ValueError", length_index, "must be greater than or equal to 0");
    a.length = MIN(a.length, (size_t)length);
    b.length = MIN(b.length, (size_t)length);
    return value_int(compare(a, b, folds));
}

NATIVE(strncmp)
{
    return compare_starts(vm, string_slice(args[0].string), string_slice(args[1].string), args[2].integer, 2, false);
}

NATIVE(strncasecmp)
{
    return compare_starts(vm, string_slice(args[0].string), string_slice(args[1].string), args[2].integer, 2, true);
}

NATIVE(substr_compare)
{
    Slice haystack = string_slice(args[0].string);
    int64_t offset = args[2].integer, length = length_or_all(args[3]);

    if (length > 0 && offset > (int64_t)haystack.length)
        return throw_argument_error(vm, "ValueError", 2, "must be contained in argument #1 ($haystack)");
    return compare_starts(vm, slice_select(haystack, offset, INT64_MAX), string_slice(args[1].string), length, 3,
                          args[4].tag == KIND_TRUE);
}

static char first_byte(Slice text)
{
    return (char)(text.length ? text.data[0] : '\0');
}

static Slice take_digits(Slice *text)
{
    Slice digits = {text->data, 0};

    while (digits.length < text->length && byte_is_digit(digits.data[digits.length]))
        digits.length++;
    *text = slice_from(*text, digits.length);
    return digits;
}

static Slice skip_leading_zeros(Slice text)
{
    while (text.length > 1 && text.data[0] == '0' && byte_is_digit(text.data[1]))
        text = slice_from(text, 1);
    return text;
}

/* Digits that start with a zero are ordered like a fraction. */
static int compare_numbers(Slice a, Slice b)
{
    bool is_fraction = a.data[0] == '0' || b.data[0] == '0';
    return is_fraction || a.length == b.length ? slice_compare(a, b) : order_of(a.length, b.length);
}

int text_compare_naturally(Slice a, Slice b, bool folds)
{
    a = skip_leading_zeros(a);
    b = skip_leading_zeros(b);
    while (a.length && b.length) {
        a = text_skip_spaces(a);
        b = text_skip_spaces(b);
        if (byte_is_digit(first_byte(a)) && byte_is_digit(first_byte(b))) {
            int order = compare_numbers(take_digits(&a), take_digits(&b));
            if (order)
                return order;
            if (!a.length || !b.length)
                break;
        }
        char left = first_byte(a), right = first_byte(b);
        int order = folds ? order_of((uint8_t)ascii_upper(left), (uint8_t)ascii_upper(right))
                          : order_of((uint8_t)left, (uint8_t)right);
        if (order)
            return order;
        a = slice_from(a, a.length != 0);
        b = slice_from(b, b.length != 0);
    }
    return order_of(a.length, b.length);
}

NATIVE(strnatcmp)
{
    return value_int(text_compare_naturally(string_slice(args[0].string), string_slice(args[1].string), false));
}

NATIVE(strnatcasecmp)
{
    return value_int(text_compare_naturally(string_slice(args[0].string), string_slice(args[1].string), true));
}
