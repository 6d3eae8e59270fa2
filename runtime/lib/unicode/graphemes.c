/* runtime/lib/unicode/graphemes.c: UTF-8 text as a row of graphemes, which are what a reader takes for characters. */
#include <unigbrk.h>
#include <unistr.h>

#include "runtime/vm/native.h"

enum {
    EXTRACT_COUNT,
    EXTRACT_MAX_BYTES,
    EXTRACT_MAX_CHARACTERS,
    MAX_SPLIT_LENGTH = INT32_MAX / 2,
    FIRST_WINDOW = 16
};

static bool is_valid(Slice text)
{
    return !u8_check((const uint8_t *)text.data, text.length);
}

/* Where the grapheme that starts at `start` ends. The rules for flags and emoji need more than a pair of characters,
 * so it looks at a window, which grows until it holds a break that no cut character can have caused. */
static size_t grapheme_end(Vm *vm, Slice text, size_t start)
{
    const uint8_t *bytes = (const uint8_t *)text.data + start;
    size_t rest = text.length - start;

    if (rest == 1 || (bytes[0] | bytes[1]) < 0x80)
        return start + 1 + (rest > 1 && bytes[0] == '\r' && bytes[1] == '\n');
    for (size_t window = FIRST_WINDOW;; window *= 2) {
        size_t size = MIN(window, rest), end = 1;
        while (size < rest && size < window + 3 && (bytes[size] & 0xC0) == 0x80)
            size++;

        String *breaks = string_new(vm->cx, (Slice){(const char *)bytes, size});
        u8_grapheme_breaks(bytes, size, breaks->data);
        while (end < size && !breaks->data[end])
            end++;
        string_release(vm->cx, breaks);
        if (end < size || size == rest)
            return start + end;
    }
}

static size_t skip_graphemes(Vm *vm, Slice text, size_t at, int64_t count)
{
    for (; count > 0 && at < text.length; count--)
        at = grapheme_end(vm, text, at);
    return at;
}

static int64_t count_graphemes(Vm *vm, Slice text)
{
    int64_t count = 0;

    for (size_t at = 0; at < text.length; count++)
        at = grapheme_end(vm, text, at);
    return count;
}

static Value text_between(Vm *vm, Slice text, size_t start, size_t end)
{
    return value_text(vm->cx, (Slice){text.data + start, end - start});
}

static bool refuses_large(Vm *vm, const Value *args, uint32_t index)
{
    if (args[index].tag == KIND_INT && args[index].integer != (int32_t)args[index].integer)
        throw_argument_error(vm, "ValueError", index, "is too large");
    return vm_threw(vm);
}

NATIVE(grapheme_strlen)
{
    Slice text = string_slice(args[0].string);
    return is_valid(text) ? value_int(count_graphemes(vm, text)) : VALUE_NULL;
}

NATIVE(grapheme_substr)
{
    Slice text = string_slice(args[0].string);

    if (refuses_large(vm, args, 1) || refuses_large(vm, args, 2) || !is_valid(text))
        return VALUE_FALSE;

    int64_t offset = args[1].integer, length = args[2].tag == KIND_INT ? args[2].integer : INT64_MAX;
    int64_t total = offset < 0 || length < 0 ? count_graphemes(vm, text) : 0;
    if (offset < 0)
        offset = MAX(total + offset, 0);

    size_t start = skip_graphemes(vm, text, 0, offset);
    return text_between(vm, text, start,
                        skip_graphemes(vm, text, start, length < 0 ? total + length - offset : length));
}

NATIVE(grapheme_str_split)
{
    Slice text = string_slice(args[0].string);

    if (args[1].integer <= 0 || args[1].integer > MAX_SPLIT_LENGTH)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than 0 and less than or equal to %d",
                                    MAX_SPLIT_LENGTH);

    Array *parts = array_new(vm->cx, 0);
    for (size_t start = 0, end; start < text.length; start = end) {
        end = skip_graphemes(vm, text, start, args[1].integer);
        array_append_take(vm->cx, parts, text_between(vm, text, start, end));
    }
    return value_array(parts);
}

static size_t extracted_end(Vm *vm, Slice text, size_t at, int64_t size, int64_t unit)
{
    while (at < text.length) {
        size_t end = grapheme_end(vm, text, at);
        if (unit == EXTRACT_MAX_CHARACTERS)
            size -= (int64_t)u8_mbsnlen((const uint8_t *)text.data + at, end - at);
        else
            size -= unit == EXTRACT_MAX_BYTES ? (int64_t)(end - at) : 1;
        if (size < 0)
            break;
        at = end;
    }
    return at;
}

NATIVE(grapheme_extract)
{
    Slice text = string_slice(args[0].string);
    int64_t size = args[1].integer, unit = args[2].integer, offset = args[3].integer;

    if (offset < 0)
        offset += (int64_t)text.length;
    native_assign_take(vm, args[4], value_int(offset));
    if (unit < EXTRACT_COUNT || unit > EXTRACT_MAX_CHARACTERS)
        return throw_argument_error(
            vm, "ValueError", 2,
            "must be one of GRAPHEME_EXTR_COUNT, GRAPHEME_EXTR_MAXBYTES, or GRAPHEME_EXTR_MAXCHARS");
    if (offset < 0 || (size_t)offset >= text.length)
        return VALUE_FALSE;
    if (size < 0)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than or equal to 0");
    if (refuses_large(vm, args, 1))
        return VALUE_FALSE;

    size_t start = (size_t)offset;
    while (size && start < text.length && (text.data[start] & 0xC0) == 0x80)
        start++;
    if (start == text.length)
        return VALUE_FALSE;

    size_t end = extracted_end(vm, text, start, size, unit);
    native_assign_take(vm, args[4], value_int((int64_t)end));
    return text_between(vm, text, start, end);
}
