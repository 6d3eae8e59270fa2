/* runtime/lib/strings/basic.c: bytes, substrings, trimming, case, repeating and padding. */
#include "runtime/lib/strings/bytes.h"

NATIVE(strlen)
{
    return value_int(args[0].string->length);
}

NATIVE(ord)
{
    const String *string = args[0].string;

    if (UNLIKELY(string->length != 1))
        native_diagnose(vm, E_DEPRECATED, "%s",
                        string->length ? "Providing a string that is not one byte long is deprecated. Use ord($str[0]) "
                                         "instead"
                                       : "Providing an empty string is deprecated");
    return value_int((uint8_t)string->data[0]);
}

NATIVE(chr)
{
    if (UNLIKELY((uint64_t)args[0].integer > UINT8_MAX))
        native_diagnose(vm, E_DEPRECATED,
                        "Providing a value not in-between 0 and 255 is deprecated, this is because a byte value must "
                        "be in the [0, 255] interval. The value used will be constrained using %% 256");
    return value_string(string_of_byte((uint8_t)args[0].integer));
}

NATIVE(substr)
{
    const String *string = args[0].string;
    return value_part(vm->cx, string, slice_select(string_slice(string), args[1].integer, length_or_all(args[2])));
}

ALWAYS_INLINE Value trim(Vm *vm, const Value *args, bool left, bool right)
{
    static const ByteSet blanks = {{['\0'] = 1, ['\t'] = 1, ['\n'] = 1, ['\v'] = 1, ['\r'] = 1, [' '] = 1}};
    const String *string = args[0].string;
    const char *start = string->data, *end = start + string->length;
    const ByteSet *set = &blanks;
    ByteSet given;

    if (native_argc(args) > 1) {
        Slice members = string_slice(args[1].string);
        if (members.length == 1)
            byte_set_init(&given, (Slice){members.data, 1});
        else
            byte_set_init_ranges(vm, &given, members);
        set = &given;
    }
    while (left && start < end && byte_set_has(set, *start))
        start++;
    while (right && start < end && byte_set_has(set, end[-1]))
        end--;
    return value_part(vm->cx, string, slice_between(start, end));
}

NATIVE(trim)
{
    return trim(vm, args, true, true);
}

NATIVE(ltrim)
{
    return trim(vm, args, true, false);
}

NATIVE(rtrim)
{
    return trim(vm, args, false, true);
}

NATIVE(strtolower)
{
    return value_string(string_lower(vm->cx, args[0].string));
}

NATIVE(strtoupper)
{
    return value_string(string_upper(vm->cx, args[0].string));
}

/* Takes the argument, to write in it. That copies it only if it is shared. */
static String *take_writable(Vm *vm, Value *argument)
{
    String *string = argument->string;

    if (string->header.count == 1) {
        *argument = VALUE_NULL;
        return string_resize_take(vm->cx, string, string->length);
    }
    String *copy = string_alloc(vm->cx, string->length);
    write_slice(copy->data, string_slice(string));
    return copy;
}

static Value with_first_byte(Vm *vm, Value *argument, char byte)
{
    if (argument->string->data[0] == byte)
        return value_dup(*argument);
    String *result = take_writable(vm, argument);
    result->data[0] = byte;
    return value_string(result);
}

NATIVE(ucfirst)
{
    return with_first_byte(vm, &args[0], ascii_upper(args[0].string->data[0]));
}

NATIVE(lcfirst)
{
    return with_first_byte(vm, &args[0], ascii_lower(args[0].string->data[0]));
}

NATIVE(ucwords)
{
    ByteSet separators;

    if (!args[0].string->length)
        return value_dup(args[0]);
    byte_set_init_ranges(vm, &separators, string_slice(args[1].string));
    String *result = take_writable(vm, &args[0]);
    for (size_t i = 0, length = result->length; i < length; i++) {
        if (i == 0 || byte_set_has(&separators, result->data[i - 1]))
            result->data[i] = ascii_upper(result->data[i]);
    }
    return value_string(result);
}

NATIVE(strrev)
{
    Slice text = string_slice(args[0].string);
    size_t at = 0;
    uint64_t word;

    if (text.length <= 1)
        return value_dup(args[0]);
    String *result = string_alloc(vm->cx, text.length);
    for (; at + sizeof word <= text.length; at += sizeof word) {
        memcpy(&word, text.data + text.length - at - sizeof word, sizeof word);
        word = __builtin_bswap64(word);
        memcpy(result->data + at, &word, sizeof word);
    }
    for (; at < text.length; at++)
        result->data[at] = text.data[text.length - at - 1];
    return value_string(result);
}

NATIVE(str_rot13)
{
    String *result = take_writable(vm, &args[0]);

    for (char *at = result->data, *end = at + result->length; at < end; at++) {
        if (byte_is_letter(*at))
            *at = (char)(*at + (ascii_lower(*at) < 'n' ? 13 : -13));
    }
    return value_string(result);
}

/* Repeats the pattern for `size` bytes, doubling what is there. Returns the end. */
static char *fill(char *out, size_t size, Slice pattern)
{
    if (pattern.length == 1) {
        memset(out, pattern.data[0], size);
        return out + size;
    }
    size_t done = MIN(size, pattern.length);
    copy_bytes(out, pattern.data, done);
    for (; done < size; done *= 2)
        copy_bytes(out + done, out, MIN(done, size - done));
    return out + size;
}

NATIVE(str_repeat)
{
    Slice pattern = string_slice(args[0].string);
    int64_t times = args[1].integer;
    size_t size;

    if (times < 0)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than or equal to 0");
    if (times == 1 || !pattern.length)
        return value_dup(args[0]);
    if (times == 0)
        return value_string(string_empty());
    if (__builtin_mul_overflow(pattern.length, (size_t)times, &size))
        fatal_error(vm->cx, "Possible integer overflow in memory allocation (%zu * %zu + 32)", pattern.length,
                    (size_t)times);
    String *result = string_alloc(vm->cx, size);
    fill(result->data, size, pattern);
    return value_string(result);
}

NATIVE(str_pad)
{
    enum {
        STR_PAD_LEFT,
        STR_PAD_RIGHT,
        STR_PAD_BOTH
    };
    Slice text = string_slice(args[0].string), pattern = string_slice(args[2].string);
    int64_t length = args[1].integer, side = args[3].integer;

    if (length <= (int64_t)text.length)
        return value_dup(args[0]);
    if (!pattern.length)
        return throw_argument_error(vm, "ValueError", 2, "must not be empty");
    if (side < STR_PAD_LEFT || side > STR_PAD_BOTH)
        return throw_argument_error(vm, "ValueError", 3, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH");
    size_t padding = (size_t)length - text.length;
    size_t left = side == STR_PAD_LEFT ? padding : side == STR_PAD_BOTH ? padding / 2 : 0;
    String *result = string_alloc(vm->cx, (size_t)length);
    fill(write_slice(fill(result->data, left, pattern), text), padding - left, pattern);
    return value_string(result);
}
