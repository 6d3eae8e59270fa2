/* value/number_text.c: PHP's notation for numbers, written and read. The digits of doubles come from decimal.c. */
#include "value/number_text.h"
#include "value/wide.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    SHORTEST_PLAIN_DIGITS = 17, /* before the point, in the shortest notation; more take an exponent */
    MOST_LEADING_ZEROS = 3,     /* after the point, likewise */
    WORD_DIGITS = 19,           /* always fit in 64 bits */
    DECIDING_DIGITS = 780,      /* of any later digits, it only matters whether all are zero */
    HUGE_EXPONENT = 100000
};

Slice int_to_text(char buffer[INT_TEXT_SIZE], int64_t integer)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    char *end = buffer + INT_TEXT_SIZE - 1, *start = end;
    uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;

    *end = '\0';
    for (; rest >= 100; rest /= 100)
        memcpy(start -= 2, pairs + 2 * (rest % 100), 2);
    memcpy(start -= 2, pairs + 2 * rest, 2);
    start += rest < 10;
    if (integer < 0)
        *--start = '-';
    return (Slice){start, (size_t)(end - start)};
}

char *decimal_write_digits(char *out, const Decimal *decimal, int from, int to)
{
    for (int at = from; at < to; at++)
        *out++ = (char)(at >= 0 && at < decimal->count ? decimal->digits[at] : '0');
    return out;
}

static char *write_scientific(char *out, const Decimal *decimal)
{
    *out++ = decimal->digits[0];
    *out++ = '.';
    out = decimal_write_digits(out, decimal, 1, MAX(decimal->count, 2));
    *out++ = 'E';
    *out++ = decimal->point > 0 ? '+' : '-';
    char buffer[INT_TEXT_SIZE];
    Slice exponent = int_to_text(buffer, abs(decimal->point - 1));
    return mempcpy(out, exponent.data, exponent.length);
}

static char *write_plain(char *out, const Decimal *decimal)
{
    if (decimal->point <= 0)
        *out++ = '0';
    out = decimal_write_digits(out, decimal, 0, decimal->point);
    if (decimal->count > decimal->point)
        *out++ = '.';
    return decimal_write_digits(out, decimal, decimal->point, decimal->count);
}

Slice double_to_text(char buffer[DOUBLE_TEXT_SIZE], double number, int precision)
{
    if (!isfinite(number))
        return isnan(number) ? SLICE("NAN") : number > 0 ? SLICE("INF") : SLICE("-INF");
    int plain_digits = precision < 0 ? SHORTEST_PLAIN_DIGITS : MIN(MAX(precision, 1), DOUBLE_MAX_PRECISION);
    if (plain_digits >= 14 && fabs(number) < 1e14 && number == (double)(int64_t)number && number != 0)
        return int_to_text(buffer, (int64_t)number);

    Decimal decimal;
    if (precision < 0)
        decimal_shortest(&decimal, number);
    else
        decimal_significant(&decimal, number, plain_digits);

    char *out = buffer;
    if (signbit(number))
        *out++ = '-';
    bool is_plain = decimal.point >= -MOST_LEADING_ZEROS && decimal.point <= plain_digits;
    out = is_plain ? write_plain(out, &decimal) : write_scientific(out, &decimal);
    *out = '\0';
    return (Slice){buffer, (size_t)(out - buffer)};
}

/* The parts of a number's text, without its sign. */
typedef struct Numeral {
    Slice whole, fraction;
    int64_t exponent;
} Numeral;

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static Slice skip_spaces(Slice text)
{
    while (text.length && is_space(text.data[0]))
        text = slice_from(text, 1);
    return text;
}

ALWAYS_INLINE bool skip_byte(Slice *text, char byte)
{
    bool found = text->length && text->data[0] == byte;
    *text = slice_from(*text, found);
    return found;
}

/* Returns whether it was a minus. */
ALWAYS_INLINE bool skip_sign(Slice *text)
{
    return !skip_byte(text, '+') && skip_byte(text, '-');
}

ALWAYS_INLINE Slice take_digits(Slice *text)
{
    Slice digits = {text->data, UNLIKELY(text->length >= 4 * WIDE_BLOCK) ? wide_skip_range(*text, '0', '9') : 0};
    while (digits.length < text->length && (uint8_t)(digits.data[digits.length] - '0') <= 9)
        digits.length++;
    *text = slice_from(*text, digits.length);
    return digits;
}

static uint64_t accumulate(uint64_t integer, Slice digits)
{
    for (size_t at = 0; at < digits.length; at++)
        integer = integer * 10 + (uint64_t)(digits.data[at] - '0');
    return integer;
}

ALWAYS_INLINE Slice without_leading_zeros(Slice digits)
{
    while (digits.length && digits.data[0] == '0')
        digits = slice_from(digits, 1);
    return digits;
}

ALWAYS_INLINE bool take_exponent(Slice *text, int64_t *exponent)
{
    Slice rest = *text;
    if (!skip_byte(&rest, 'e') && !skip_byte(&rest, 'E'))
        return false;
    bool negative = skip_sign(&rest);
    Slice digits = take_digits(&rest);
    if (!digits.length)
        return false;
    digits = without_leading_zeros(digits);
    digits.length = MIN(digits.length, WORD_DIGITS - 1); /* still far beyond any double */
    *exponent = (int64_t)accumulate(0, digits) * (negative ? -1 : 1);
    *text = rest;
    return true;
}

/* The text that strtod gets has no decimal point, so the locale does not matter. */
static NOINLINE double round_long_numeral(Numeral numeral)
{
    char text[DECIDING_DIGITS + 2 + INT_TEXT_SIZE], buffer[INT_TEXT_SIZE];
    int64_t exponent = numeral.exponent - (int64_t)numeral.fraction.length;
    Slice parts[] = {numeral.whole, numeral.whole.length ? numeral.fraction : without_leading_zeros(numeral.fraction)};
    size_t length = 0;

    if (numeral.whole.length && (int64_t)numeral.whole.length + numeral.exponent > DBL_MAX_10_EXP + 1)
        return INFINITY;
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        for (size_t at = 0; at < parts[part].length; at++) {
            if (length <= DECIDING_DIGITS) {
                text[length++] = parts[part].data[at];
                continue;
            }
            exponent++;
            if (parts[part].data[at] != '0')
                text[DECIDING_DIGITS] = '1';
        }
    }
    text[length++] = 'e';
    Slice exponent_text = int_to_text(buffer, MIN(MAX(exponent, -HUGE_EXPONENT), HUGE_EXPONENT));
    *(char *)mempcpy(text + length, exponent_text.data, exponent_text.length) = '\0';
    return strtod(text, NULL);
}

/* When the digits and the power of ten are both exact doubles, one operation rounds correctly (Clinger, 1990). */
static double round_numeral(Numeral numeral)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    int64_t exponent = numeral.exponent - (int64_t)numeral.fraction.length;
    if (numeral.whole.length + numeral.fraction.length > DBL_DIG || llabs(exponent) >= (int64_t)COUNT_OF(powers))
        return round_long_numeral(numeral);
    double digits = (double)accumulate(accumulate(0, numeral.whole), numeral.fraction);
    return exponent < 0 ? digits / powers[-exponent] : digits * powers[exponent];
}

Numeric text_to_number(Slice text, Value *number, bool *overflowed)
{
    *number = value_int(0);
    if (overflowed)
        *overflowed = false;
    if (!text.length || text.data[0] > '9')
        return NUMERIC_NO;

    text = skip_spaces(text);
    bool negative = skip_sign(&text);
    Numeral numeral = {.whole = take_digits(&text)};
    bool is_double = skip_byte(&text, '.');
    if (is_double)
        numeral.fraction = take_digits(&text);
    if (!numeral.whole.length && !numeral.fraction.length)
        return NUMERIC_NO;
    is_double |= take_exponent(&text, &numeral.exponent);
    numeral.whole = without_leading_zeros(numeral.whole);

    /* PHP reads the lowest int as an int only where nothing follows it. */
    bool fits_word = !is_double && numeral.whole.length <= WORD_DIGITS;
    uint64_t magnitude = fits_word ? accumulate(0, numeral.whole) : 0;
    if (fits_word && magnitude <= (uint64_t)INT64_MAX + (negative && !text.length)) {
        *number = value_int((int64_t)(negative ? -magnitude : magnitude));
    } else {
        *number = value_double(negative ? -round_numeral(numeral) : round_numeral(numeral));
        if (overflowed)
            *overflowed = !is_double || numeral.whole.length > WORD_DIGITS;
    }
    return skip_spaces(text).length ? NUMERIC_PREFIX : NUMERIC_YES;
}
