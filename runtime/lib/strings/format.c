/* runtime/lib/strings/format.c: the printf family. A format ends in a NUL byte, so parsing needs no bounds. */
#include "runtime/lib/strings/format.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/lib/strings/bytes.h"
#include "runtime/lib/strings/locale.h"
#include "runtime/vm/output.h"
#include "value/number_text.h"

enum {
    DEFAULT_PRECISION = 6,
    MOST_PRECISION = 53,
    NUMBER_SIZE = DOUBLE_TEXT_SIZE
};

typedef struct Formatter {
    Vm *vm;
    StringBuilder out;
    const char *at, *end;
    const Value *values;
    uint32_t count, next;
    uint32_t needed; /* how many values the format has asked for, where that is more than there are */
} Formatter;

typedef struct Conversion {
    uint32_t position; /* of the value, or NO_INDEX for the next */
    int width, precision;
    char padding;
    bool is_left, shows_plus;
    bool has_precision;
    bool truncates; /* the precision is more than a bare point */
} Conversion;

/* Digits that do not fit give INT32_MAX. */
static int read_number(Formatter *formatter)
{
    int64_t number = 0;

    for (; byte_is_digit(*formatter->at); formatter->at++)
        number = MIN(number * 10 + (*formatter->at - '0'), INT32_MAX);
    return (int)number;
}

/* An optional "N$". */
static bool read_position(Formatter *formatter, uint32_t *position)
{
    const char *start = formatter->at;
    int number = read_number(formatter);

    *position = NO_INDEX;
    if (*formatter->at != '$') {
        formatter->at = start;
        return true;
    }
    formatter->at++;
    if (number == 0 || number == INT32_MAX) {
        throw_error(formatter->vm->cx, "ValueError",
                    "Argument number specifier must be greater than zero and less than %d", INT32_MAX);
        return false;
    }
    *position = (uint32_t)number - 1;
    return true;
}

/* A missing value is only noted, as the error tells how many the whole format needs. */
ALWAYS_INLINE bool fetch(Formatter *formatter, uint32_t position, Value *value)
{
    if (position == NO_INDEX)
        position = formatter->next++;
    if (position >= formatter->count) {
        formatter->needed = MAX(formatter->needed, position + 1);
        return false;
    }
    *value = value_deref(formatter->values[position]);
    return true;
}

/* A width or precision: digits, or a star for a value, which may be as low as `lowest`. */
static bool read_amount(Formatter *formatter, const char *what, int lowest, int *amount)
{
    Context *cx = formatter->vm->cx;

    if (*formatter->at != '*') {
        *amount = read_number(formatter);
        if (*amount < INT32_MAX)
            return true;
        lowest = 0;
    } else {
        uint32_t position;
        Value value;
        formatter->at++;
        if (!read_position(formatter, &position) || !fetch(formatter, position, &value))
            return false;
        if (value.tag != KIND_INT) {
            throw_error(cx, "ValueError", "%s must be an integer", what);
            return false;
        }
        *amount = (int)value.integer;
        if (value.integer >= lowest && value.integer <= INT32_MAX)
            return true;
    }
    throw_error(cx, "ValueError", "%s must be between %d and %d", what, lowest, INT32_MAX);
    return false;
}

static bool read_flags(Formatter *formatter, Conversion *conversion)
{
    for (;; formatter->at++) {
        switch (*formatter->at) {
        case ' ':
        case '0': conversion->padding = *formatter->at; break;
        case '-': conversion->is_left = true; break;
        case '+': conversion->shows_plus = true; break;
        case '\'':
            if (++formatter->at == formatter->end) {
                throw_error(formatter->vm->cx, "ValueError", "Missing padding character");
                return false;
            }
            conversion->padding = *formatter->at;
            break;
        default: return true;
        }
    }
}

static bool read_modifiers(Formatter *formatter, Conversion *conversion)
{
    if (!read_position(formatter, &conversion->position) || !read_flags(formatter, conversion) ||
        !read_amount(formatter, "Width", 0, &conversion->width))
        return false;
    if (*formatter->at != '.')
        return true;
    formatter->at++;
    conversion->has_precision = true;
    conversion->truncates = byte_is_digit(*formatter->at) || *formatter->at == '*';
    return read_amount(formatter, "Precision", -1, &conversion->precision);
}

/* Zeros go between a number's sign and its digits. */
static void append_padded(Formatter *formatter, const Conversion *conversion, Slice text, bool is_number)
{
    size_t size = MAX((size_t)conversion->width, text.length), padding = size - text.length;
    char *out = builder_extend(&formatter->out, size);

    if (!padding) {
        write_slice(out, text);
    } else if (conversion->is_left) {
        memset(write_slice(out, text), conversion->padding, padding);
    } else {
        if (is_number && conversion->padding == '0' && (text.data[0] == '-' || text.data[0] == '+')) {
            *out++ = text.data[0];
            text = slice_from(text, 1);
        }
        memset(out, conversion->padding, padding);
        write_slice(out + padding, text);
    }
}

static void append_string(Formatter *formatter, const Conversion *conversion, Value value)
{
    String *string = element_to_string(formatter->vm, value);
    size_t length = conversion->truncates ? MIN((size_t)conversion->precision, string->length) : string->length;

    append_padded(formatter, conversion, (Slice){string->data, length}, false);
    string_release(formatter->vm->cx, string);
}

ALWAYS_INLINE char *write_backwards(char *end, uint64_t number, unsigned base, const char *digits)
{
    do
        *--end = digits[number % base];
    while (number /= base);
    return end;
}

static void append_integer(Formatter *formatter, Conversion *conversion, char letter, int64_t integer)
{
    static const char lower[] = "0123456789abcdef", upper[] = "0123456789ABCDEF";
    char buffer[64], *end = buffer + sizeof buffer, *start;
    uint64_t bits = (uint64_t)integer;

    if (letter == 'd' || letter == 'u') {
        start = write_backwards(end, letter == 'd' && integer < 0 ? -bits : bits, 10, lower);
        if (letter == 'd' && (integer < 0 || conversion->shows_plus))
            *--start = integer < 0 ? '-' : '+';
        if (conversion->is_left && conversion->padding == '0')
            conversion->padding = ' ';
    } else if (conversion->truncates) {
        start = end; /* PHP prints no digits in these bases when there is a precision */
    } else if (letter == 'o') {
        start = write_backwards(end, bits, 8, lower);
    } else if (letter == 'b') {
        start = write_backwards(end, bits, 2, lower);
    } else {
        start = write_backwards(end, bits, 16, letter == 'x' ? lower : upper);
    }
    append_padded(formatter, conversion, slice_between(start, end), start < end);
}

static char *write_fixed(char *out, double magnitude, int precision, char point)
{
    Decimal decimal;

    decimal_fixed(&decimal, magnitude, precision);
    if (decimal.point <= 0)
        *out++ = '0';
    out = decimal_write_digits(out, &decimal, 0, decimal.point);
    if (precision)
        *out++ = point;
    return decimal_write_digits(out, &decimal, decimal.point, decimal.point + precision);
}

static char *write_exponential(char *out, double magnitude, int precision, char letter)
{
    Decimal decimal;
    char digits[INT_TEXT_SIZE];

    decimal_significant(&decimal, magnitude, precision + 1);
    int exponent = decimal.count ? decimal.point - 1 : 0;
    out = decimal_write_digits(out, &decimal, 0, 1);
    if (precision)
        *out++ = '.';
    out = decimal_write_digits(out, &decimal, 1, precision + 1);
    *out++ = letter;
    *out++ = exponent < 0 ? '-' : '+';
    return write_slice(out, int_to_text(digits, abs(exponent)));
}

static char *write_general(char *out, double magnitude, int precision, char point, char exponent_letter)
{
    char buffer[DOUBLE_TEXT_SIZE];
    Slice text = double_to_text(buffer, magnitude, precision);

    for (size_t i = 0; i < text.length; i++)
        *out++ = (char)(text.data[i] == '.' ? point : text.data[i] == 'E' ? exponent_letter : text.data[i]);
    return out;
}

static bool is_general(char letter)
{
    return ascii_lower(letter) == 'g' || ascii_lower(letter) == 'h';
}

static void append_double(Formatter *formatter, const Conversion *conversion, char letter, double number)
{
    int precision = conversion->has_precision ? conversion->precision : DEFAULT_PRECISION;
    char buffer[NUMBER_SIZE], *out = buffer;

    if (precision > MOST_PRECISION) {
        native_diagnose(formatter->vm, E_NOTICE,
                        "Requested precision of %d digits was truncated to PHP maximum of %d digits", precision,
                        MOST_PRECISION);
        precision = MOST_PRECISION;
    }
    if (!isfinite(number)) {
        builder_append(&formatter->out, isnan(number) ? SLICE("NaN") : number < 0 ? SLICE("-INF") : SLICE("INF"));
        return;
    }
    bool is_negative = is_general(letter) ? signbit(number) : number < 0;
    if (is_negative || conversion->shows_plus)
        *out++ = is_negative ? '-' : '+';
    char point = (char)(letter == 'f' || ascii_lower(letter) == 'g' ? locale_decimal_point(formatter->vm) : '.');
    if (is_general(letter))
        out = write_general(out, fabs(number), precision, point, letter < 'a' ? 'E' : 'e');
    else if (ascii_lower(letter) == 'f')
        out = write_fixed(out, fabs(number), precision, point);
    else
        out = write_exponential(out, fabs(number), precision, letter);
    append_padded(formatter, conversion, slice_between(buffer, out), true);
}

/* From just after a percent sign. */
static void convert(Formatter *formatter)
{
    Context *cx = formatter->vm->cx;
    Conversion conversion = {.position = NO_INDEX, .padding = ' '};
    Value value;

    if (!byte_is_letter(*formatter->at) && !read_modifiers(formatter, &conversion))
        return;
    formatter->at += *formatter->at == 'l';
    if (!fetch(formatter, conversion.position, &value))
        return;
    char letter = *formatter->at;
    if (conversion.precision < 0 && !is_general(letter)) {
        throw_error(cx, "ValueError", "Precision -1 is only supported for %%g, %%G, %%h and %%H");
        return;
    }
    if (formatter->at == formatter->end) {
        throw_error(cx, "ValueError", "Missing format specifier at end of string");
        return;
    }
    formatter->at++;
    switch (letter) {
    case 's': append_string(formatter, &conversion, value); break;
    case 'd':
    case 'u':
    case 'o':
    case 'x':
    case 'X':
    case 'b':
        append_integer(formatter, &conversion, letter, value.tag == KIND_INT ? value.integer : value_to_int(cx, value));
        break;
    case 'e':
    case 'E':
    case 'f':
    case 'F':
    case 'g':
    case 'G':
    case 'h':
    case 'H': append_double(formatter, &conversion, letter, value_to_double(cx, value)); break;
    case 'c': builder_append_byte(&formatter->out, (char)value_to_int(cx, value)); break;
    case '%': builder_append_byte(&formatter->out, '%'); break;
    default: throw_error(cx, "ValueError", "Unknown format specifier \"%c\"", letter);
    }
}

/* `leading` counts the builtin's arguments before the values, and is zero where those came in an array. */
static String *format_values(Vm *vm, const String *format, const Value *values, uint32_t count, uint32_t leading)
{
    Formatter formatter = {vm, {.cx = vm->cx}, format->data, format->data + format->length, values, count, 0, 0};

    while (formatter.at < formatter.end && !vm_threw(vm)) {
        if (*formatter.at != '%') {
            const char *percent = memchr(formatter.at, '%', (size_t)(formatter.end - formatter.at));
            Slice plain = slice_between(formatter.at, percent ? percent : formatter.end);
            write_slice(builder_extend(&formatter.out, plain.length), plain);
            formatter.at += plain.length;
        } else if (*++formatter.at == '%') {
            builder_append_byte(&formatter.out, *formatter.at++);
        } else {
            convert(&formatter);
        }
    }
    if (formatter.needed && !vm_threw(vm)) {
        if (leading)
            throw_error(vm->cx, "ArgumentCountError", "%u arguments are required, %u given", formatter.needed + leading,
                        count + leading);
        else
            throw_error(vm->cx, "ValueError", "The arguments array must contain %u items, %u given", formatter.needed,
                        count);
    }
    if (!vm_threw(vm))
        return builder_finish(&formatter.out);
    builder_discard(&formatter.out);
    return NULL;
}

String *format_arguments(Vm *vm, const Value *args, uint32_t format_index)
{
    uint32_t leading = format_index + 1;
    return format_values(vm, args[format_index].string, args + leading, native_argc(args) - leading, leading);
}

String *format_array(Vm *vm, const String *format, const Array *values)
{
    if (values->used == values->count)
        return format_values(vm, format, values->values, values->count, 0);

    Array *list = array_new(vm->cx, values->count);
    ARRAY_EACH (position, values)
        array_append_take(vm->cx, list, value_dup(values->values[position]));
    String *result = format_values(vm, format, list->values, list->count, 0);
    array_release(vm->cx, list);
    return result;
}

static Value return_take(String *text)
{
    return text ? value_string(text) : VALUE_NULL;
}

static Value print_take(Vm *vm, String *text)
{
    if (!text)
        return VALUE_NULL;
    Value length = value_int(text->length);
    output_write(vm, string_slice(text));
    string_release(vm->cx, text);
    return length;
}

NATIVE(sprintf)
{
    return return_take(format_arguments(vm, args, 0));
}

NATIVE(vsprintf)
{
    return return_take(format_array(vm, args[0].string, args[1].array));
}

NATIVE(printf)
{
    return print_take(vm, format_arguments(vm, args, 0));
}

NATIVE(vprintf)
{
    return print_take(vm, format_array(vm, args[0].string, args[1].array));
}
