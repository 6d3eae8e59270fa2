/* runtime/lib/strings/number_format.c: number_format. */
#include <math.h>

#include "runtime/lib/math/round.h"
#include "runtime/lib/strings/bytes.h"
#include "value/number_text.h"

/* Half away from zero, to `places` after the point. */
static void round_digits(Decimal *decimal, int64_t places)
{
    int64_t kept = decimal->point + places;

    if (kept >= decimal->count)
        return;
    bool goes_up = kept >= 0 && decimal->digits[kept] >= '5';
    decimal->count = (int)MAX(kept, 0);
    while (decimal->count && decimal->digits[decimal->count - 1] == (goes_up ? '9' : '0'))
        decimal->count--;
    if (goes_up && decimal->count) {
        decimal->digits[decimal->count - 1]++;
    } else if (goes_up) {
        decimal->digits[decimal->count++] = '1';
        decimal->point++;
    }
}

static void round_int(Decimal *decimal, int64_t integer, int64_t places)
{
    char buffer[INT_TEXT_SIZE];
    Slice digits = slice_from(int_to_text(buffer, integer), integer < 0);

    write_slice(decimal->digits, digits);
    decimal->point = decimal->count = integer ? (int)digits.length : 0;
    round_digits(decimal, places);
}

/* A double is rounded as it reads, so 1.005 gives 1.01. Digits beyond those that it can hold are its exact ones. */
static void round_double(Decimal *decimal, double number, int64_t places)
{
    enum {
        RELIABLE_DIGITS = 15,
        MOST_PLACES = 318
    };

    if (places < 0) {
        decimal_fixed(decimal, round_half_away(number, (int)MAX(places, -INT32_MAX)), 0);
        return;
    }
    decimal_shortest(decimal, number);
    if (decimal->point + places > RELIABLE_DIGITS)
        decimal_fixed(decimal, number, (int)MIN(places, MOST_PLACES));
    else
        round_digits(decimal, places);
}

static Slice text_or(Value argument, Slice otherwise)
{
    return argument.tag == KIND_NULL ? otherwise : string_slice(argument.string);
}

NATIVE(number_format)
{
    /* A double this large has no fraction, and is rounded more exactly as an int. */
    if (args[0].tag == KIND_DOUBLE && fabs(args[0].number) >= 0x1p52 && double_fits_int(args[0].number))
        args[0] = value_int((int64_t)args[0].number);

    int64_t places = MIN(MAX(args[1].integer, INT32_MIN), INT32_MAX);
    Slice point = text_or(args[2], SLICE(".")), separator = text_or(args[3], SLICE(","));
    bool is_int = args[0].tag == KIND_INT;
    Decimal decimal;

    if (is_int)
        round_int(&decimal, args[0].integer, places);
    else if (isfinite(args[0].number))
        round_double(&decimal, fabs(args[0].number), places);
    else
        return value_text(vm->cx, isnan(args[0].number) ? SLICE("nan") : SLICE("inf"));
    if (!decimal.count)
        decimal.point = 0;

    bool is_negative = decimal.count && (is_int ? args[0].integer < 0 : args[0].number < 0);
    size_t whole = (size_t)MAX(decimal.point, 1), fraction = places > 0 ? point.length + (size_t)places : 0;
    String *result = string_alloc(vm->cx, is_negative + whole + (whole - 1) / 3 * separator.length + fraction);
    char *out = write_slice(result->data, (Slice){"-", is_negative});
    for (int left = (int)whole; left; left--) {
        out = decimal_write_digits(out, &decimal, decimal.point - left, decimal.point - left + 1);
        if (left > 1 && left % 3 == 1)
            out = write_slice(out, separator);
    }
    if (places > 0) {
        out = memset(write_slice(out, point), '0', (size_t)places);
        decimal_write_digits(out, &decimal, decimal.point, (int)MIN(decimal.point + places, decimal.count));
    }
    return value_string(result);
}
