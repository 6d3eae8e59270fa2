/* runtime/lib/math/bases.c: numbers written in other bases. */
#include <math.h>

#include "runtime/vm/native.h"

enum {
    LARGEST_BASE = 36
};

static const char digit_names[] = "0123456789abcdefghijklmnopqrstuvwxyz";

static int digit_value(char byte)
{
    if (byte >= '0' && byte <= '9')
        return byte - '0';
    byte |= 0x20;
    return byte >= 'a' && byte <= 'z' ? byte - 'a' + 10 : LARGEST_BASE;
}

static bool is_blank(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* Without blanks around them, and without the prefix of a literal in that base. */
static Slice bare_digits(Slice text, int base)
{
    char marker = base == 16 ? 'x' : base == 8 ? 'o' : 'b';

    while (text.length && is_blank(text.data[0]))
        text = slice_from(text, 1);
    while (text.length && is_blank(text.data[text.length - 1]))
        text.length--;
    if ((base == 16 || base == 8 || base == 2) && text.length >= 2 && text.data[0] == '0' &&
        (text.data[1] | 0x20) == marker)
        return slice_from(text, 2);
    return text;
}

/* It goes on as a double once it overflows. */
static Value read_in_base(Vm *vm, const String *string, int base)
{
    Slice text = bare_digits(string_slice(string), base);
    Value number = value_int(0);
    bool has_strays = false;
    int64_t next;

    for (size_t i = 0; i < text.length; i++) {
        int digit = digit_value(text.data[i]);
        if (digit >= base)
            has_strays = true;
        else if (number.tag == KIND_INT && !__builtin_mul_overflow(number.integer, base, &next) &&
                 !__builtin_add_overflow(next, digit, &next))
            number.integer = next;
        else
            number = value_double(value_to_double(vm->cx, number) * base + digit);
    }
    if (has_strays)
        diagnose(vm->cx, E_DEPRECATED, "Invalid characters passed for attempted conversion, these have been ignored");
    return number;
}

ALWAYS_INLINE Value write_in_base(Vm *vm, uint64_t number, unsigned base)
{
    char buffer[64], *end = buffer + sizeof buffer, *start = end;

    do {
        *--start = digit_names[number % base];
        number /= base;
    } while (number);
    return value_text(vm->cx, (Slice){start, (size_t)(end - start)});
}

/* PHP keeps only the last 64 digits. */
static Value write_double_in_base(Vm *vm, double number, int base)
{
    char buffer[64], *end = buffer + sizeof buffer, *start = end;

    if (isinf(number))
        return throw_error(vm->cx, "ValueError", "An infinite value cannot be converted to base %d", base);
    do {
        *--start = digit_names[(int)fmod(number, base)];
        number = floor(number / base);
    } while (start > buffer && number >= 1);
    return value_text(vm->cx, (Slice){start, (size_t)(end - start)});
}

NATIVE(bindec)
{
    return read_in_base(vm, args[0].string, 2);
}

NATIVE(octdec)
{
    return read_in_base(vm, args[0].string, 8);
}

NATIVE(hexdec)
{
    return read_in_base(vm, args[0].string, 16);
}

NATIVE(decbin)
{
    return write_in_base(vm, (uint64_t)args[0].integer, 2);
}

NATIVE(decoct)
{
    return write_in_base(vm, (uint64_t)args[0].integer, 8);
}

NATIVE(dechex)
{
    return write_in_base(vm, (uint64_t)args[0].integer, 16);
}

NATIVE(base_convert)
{
    for (uint32_t i = 1; i <= 2; i++) {
        if (args[i].integer < 2 || args[i].integer > LARGEST_BASE)
            return throw_argument_error(vm, "ValueError", i, "must be between 2 and 36 (inclusive)");
    }

    Value number = read_in_base(vm, args[0].string, (int)args[1].integer);
    return number.tag == KIND_INT ? write_in_base(vm, (uint64_t)number.integer, (unsigned)args[2].integer)
                                  : write_double_in_base(vm, number.number, (int)args[2].integer);
}
