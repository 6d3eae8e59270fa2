/* The filters for numbers and truth values, and those that the program supplies. */
#include <math.h>

#include "runtime/lib/filter/filter.h"
#include "runtime/vm/callable.h"
#include "value/number_text.h"

static Slice trimmed(const String *string)
{
    Slice text = string_slice(string);

    while (text.length && byte_is_space(text.data[0]) && text.data[0] != '\f')
        text = slice_from(text, 1);
    while (text.length && byte_is_space(text.data[text.length - 1]) && text.data[text.length - 1] != '\f')
        text.length--;
    return text;
}

static bool read_digits(Slice digits, int base, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < digits.length; i++) {
        int digit = byte_hex_value(digits.data[i]);
        if (digit < 0 || digit >= base || __builtin_mul_overflow(*number, base, number) ||
            __builtin_add_overflow(*number, digit, number))
            return false;
    }
    return digits.length;
}

/* Hexadecimal and octal numbers have no sign, and wrap around to negative ones. */
static bool read_int(Slice text, int64_t flags, uint64_t *number)
{
    if (text.length > 1 && text.data[0] == '0') {
        char mark = ascii_lower(text.data[1]);
        if (mark == 'x')
            return flags & FILTER_ALLOW_HEX && read_digits(slice_from(text, 2), 16, number);
        return flags & FILTER_ALLOW_OCTAL && read_digits(slice_from(text, mark == 'o' ? 2 : 1), 8, number);
    }
    bool is_negative = slice_starts_with(text, SLICE("-"));
    text = slice_from(text, is_negative || slice_starts_with(text, SLICE("+")));
    if ((text.length > 1 && text.data[0] == '0') || !read_digits(text, 10, number) ||
        *number > (uint64_t)INT64_MAX + is_negative)
        return false;
    *number = is_negative ? -*number : *number;
    return true;
}

static int64_t int_option(const FilterRequest *request, const char *name, int64_t fallback)
{
    Value option = filter_option(request, name);
    return option.tag == KIND_UNINIT ? fallback : value_to_int(request->vm->cx, option);
}

Value validate_int(const FilterRequest *request, String *text)
{
    int64_t least = int_option(request, "min_range", INT64_MIN), most = int_option(request, "max_range", INT64_MAX);
    uint64_t number;

    if (!read_int(trimmed(text), request->flags, &number) || (int64_t)number < least || (int64_t)number > most)
        return VALUE_UNINIT;
    return value_int((int64_t)number);
}

/* Copies a number in PHP's own notation. Marks of thousands must stand between whole groups of three digits. */
static bool normalize_float(StringBuilder *out, Slice text, char point, Slice marks)
{
    size_t at = 0, group = 0;
    bool is_grouped = false;

    if (text.length && (text.data[0] == '-' || text.data[0] == '+'))
        builder_append_byte(out, text.data[at++]);
    for (; at < text.length && text.data[at] != point && ascii_lower(text.data[at]) != 'e'; at++) {
        if (byte_is_digit(text.data[at])) {
            builder_append_byte(out, text.data[at]);
            group++;
            continue;
        }
        if (!memchr(marks.data, text.data[at], marks.length) || group < (is_grouped ? 3 : 1) || group > 3)
            return false;
        is_grouped = true;
        group = 0;
    }
    if (at < text.length && text.data[at] == point) {
        builder_append_byte(out, '.');
        at++;
    }
    text = slice_from(text, at);
    builder_append(out, text);
    return (!is_grouped || group == 3) && text_span(text, SLICE("0123456789eE+-"), true) == text.length;
}

static Slice text_option(const FilterRequest *request, const char *name, Slice fallback)
{
    Value option = filter_option(request, name);
    return value_kind(option) == KIND_STRING ? string_slice(option.string) : fallback;
}

static double double_option(const FilterRequest *request, const char *name, double fallback)
{
    Value option = filter_option(request, name);
    return option.tag == KIND_UNINIT ? fallback : value_to_double(request->vm->cx, option);
}

Value filter_refuse_option(const FilterRequest *request, const char *problem)
{
    Vm *vm = request->vm;
    return throw_error(vm->cx, "ValueError", "%s(): %s", vm->frame->function->name->data, problem);
}

Value validate_float(const FilterRequest *request, String *text)
{
    Context *cx = request->vm->cx;
    Slice point = text_option(request, "decimal", SLICE(".")), marks = text_option(request, "thousand", SLICE("',."));

    if (!trimmed(text).length)
        return VALUE_UNINIT;
    if (point.length != 1)
        return filter_refuse_option(request, "\"decimal\" option must be one character long");
    if (!marks.length)
        return filter_refuse_option(request, "\"thousand\" option must not be empty");

    StringBuilder plain = {.cx = cx};
    Value parsed = value_int(0);
    bool is_valid = normalize_float(&plain, trimmed(text), point.data[0],
                                    request->flags & FILTER_ALLOW_THOUSAND ? marks : SLICE("")) &&
                    text_to_number(builder_slice(&plain), &parsed, NULL) == NUMERIC_YES;
    double number = value_to_double(cx, parsed);
    bool underflows = number == 0 && text_span(builder_slice(&plain), SLICE("123456789"), false) < plain.length;

    builder_discard(&plain);
    if (!is_valid || underflows || !isfinite(number) || number < double_option(request, "min_range", -INFINITY) ||
        number > double_option(request, "max_range", INFINITY))
        return VALUE_UNINIT;
    return value_double(number);
}

Value validate_bool(UNUSED const FilterRequest *request, String *text)
{
    static const char words[][6] = {"0", "1", "false", "true", "off", "on", "no", "yes", ""};
    Slice word = trimmed(text);

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (slice_equal_folded(word, slice_of(words[i])))
            return value_bool(i % 2);
    }
    return VALUE_UNINIT;
}

Value validate_regexp(const FilterRequest *request, String *text)
{
    Value pattern = filter_option(request, "regexp");

    if (value_kind(pattern) != KIND_STRING)
        return filter_refuse_option(request, "\"regexp\" option is missing");

    Value count = filter_call(request, "preg_match", (Value[]){pattern, value_string(text)}, 2);
    return filter_verdict(text, count.tag == KIND_INT && count.integer);
}

Value filter_by_callback(const FilterRequest *request, String *text)
{
    Vm *vm = request->vm;
    Callable callback;

    if (request->options.tag == KIND_UNINIT || !callable_resolve(vm, request->options, &callback, NULL))
        return throw_error(vm->cx, "TypeError", "%s(): Option must be a valid callback",
                           vm->frame->function->name->data);

    Value result = vm_call(vm, &callback, (Value[]){value_string(text)}, 1);
    callable_release(vm, &callback);
    return result;
}
