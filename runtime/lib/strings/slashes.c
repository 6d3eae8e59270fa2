/* runtime/lib/strings/slashes.c: adding and removing backslashes. */
#include "runtime/lib/strings/bytes.h"

/* The escapes of the bytes from '\a' to '\r'. */
static const char control_letters[] = "abtnvfr";

/* A NUL byte becomes "\0". */
ALWAYS_INLINE Value escape_members(Vm *vm, const String *string, Slice members)
{
    Slice text = string_slice(string);
    size_t first = text_span(text, members, false), count = 0;

    if (first == text.length)
        return value_dup(value_string(string));
    for (size_t i = 0; i < members.length; i++)
        count += text_count_byte(slice_from(text, first), members.data[i]);
    String *result = string_alloc(vm->cx, text.length + count);
    char *out = write_slice(result->data, (Slice){text.data, first});
    for (text = slice_from(text, first); text.length; text = slice_from(text, first)) {
        *out++ = '\\';
        *out++ = (char)(*text.data ? *text.data : '0');
        text = slice_from(text, 1);
        first = text_span(text, members, false);
        out = write_slice(out, (Slice){text.data, first});
    }
    return value_string(result);
}

NATIVE(addslashes)
{
    return escape_members(vm, args[0].string, SLICE("'\"\\\0"));
}

NATIVE(quotemeta)
{
    return escape_members(vm, args[0].string, SLICE(".\\+*?[^$()]"));
}

/* Writes what follows the backslash. */
static char *write_unprintable(char *out, uint8_t byte)
{
    if (byte >= '\a' && byte <= '\r') {
        *out++ = control_letters[byte - '\a'];
        return out;
    }
    for (int shift = 6; shift >= 0; shift -= 3)
        *out++ = (char)('0' + (byte >> shift & 7));
    return out;
}

NATIVE(addcslashes)
{
    enum {
        PIECE = 256,
        LONGEST_ESCAPE = 4
    };
    Slice text = string_slice(args[0].string);
    size_t first = 0;
    ByteSet set;

    if (!text.length)
        return value_dup(args[0]);
    byte_set_init_ranges(vm, &set, string_slice(args[1].string));
    while (first < text.length && !byte_set_has(&set, text.data[first]))
        first++;
    if (first == text.length)
        return value_dup(args[0]);

    StringBuilder result = {.cx = vm->cx};
    builder_append(&result, (Slice){text.data, first});
    for (size_t at = first; at < text.length;) {
        size_t end = MIN(at + PIECE, text.length);
        char *start = builder_extend(&result, LONGEST_ESCAPE * (end - at)), *out = start;
        result.length -= LONGEST_ESCAPE * (end - at);
        for (; at < end; at++) {
            char byte = text.data[at];

            if (LIKELY(!byte_set_has(&set, byte))) {
                *out++ = byte;
                continue;
            }
            *out++ = '\\';
            if (byte >= ' ' && byte <= '~')
                *out++ = byte;
            else
                out = write_unprintable(out, (uint8_t)byte);
        }
        result.length += (size_t)(out - start);
    }
    return value_string(builder_finish(&result));
}

/* Reads what follows a backslash. The text ends in a NUL byte, which is no digit. */
static char read_c_escape(const char **cursor)
{
    const char *at = *cursor, *letter = memchr(control_letters, *at, sizeof control_letters - 1);
    int value = 0;

    if (*at == 'x' && byte_hex_value(at[1]) >= 0) {
        for (at++; at < *cursor + 3 && byte_hex_value(*at) >= 0; at++)
            value = value * 16 + byte_hex_value(*at);
    } else {
        for (; at < *cursor + 3 && *at >= '0' && *at <= '7'; at++)
            value = value * 8 + *at - '0';
    }
    if (at == *cursor) {
        value = letter ? '\a' + (int)(letter - control_letters) : (uint8_t)*at;
        at++;
    }
    *cursor = at;
    return (char)value;
}

ALWAYS_INLINE Value unescape(Vm *vm, const String *string, bool is_c)
{
    const char *at = string->data, *end = at + string->length, *slash = memchr(at, '\\', string->length);

    if (!slash)
        return value_dup(value_string(string));
    String *result = string_alloc(vm->cx, string->length);
    char *out = result->data;
    for (; slash && slash + 1 < end; slash = memchr(at, '\\', (size_t)(end - at))) {
        out = write_slice(out, slice_between(at, slash));
        at = slash + (is_c ? 1 : 2);
        *out++ = (char)(is_c ? read_c_escape(&at) : slash[1] == '0' ? '\0' : slash[1]);
    }
    /* Only stripcslashes keeps a backslash that ends the text. */
    return value_written_take(vm, result, write_slice(out, slice_between(at, slash && !is_c ? slash : end)));
}

NATIVE(stripslashes)
{
    return unescape(vm, args[0].string, false);
}

NATIVE(stripcslashes)
{
    return unescape(vm, args[0].string, true);
}
