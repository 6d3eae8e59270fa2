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

/* Eight digits are worked on at once, as the bytes of a word, with the first digit in the lowest. */
#define EACH_BYTE(byte) (0x0101010101010101U * (byte))
#define WORD_OF_DIGITS 100000000U

/* It halves the digits three times. The multiplications divide by 100 and by 10. */
static uint64_t spell_word(uint32_t number)
{
    uint64_t parts = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t high = parts * 10486 >> 20 & 0x7f0000007fU;

    parts = high | (parts - high * 100) << 16;
    high = parts * 103 >> 10 & 0x000f000f000f000fU;
    return (high | (parts - high * 10) << 8) + EACH_BYTE('0');
}

ALWAYS_INLINE uint64_t load_word(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return word;
}

ALWAYS_INLINE bool word_is_digits(uint64_t word)
{
    return !(((word + EACH_BYTE(0x7f - '9')) | (word - EACH_BYTE('0'))) & EACH_BYTE(0x80));
}

/* Zero bytes count as leading zeros. */
ALWAYS_INLINE uint64_t read_word(uint64_t word)
{
    word &= EACH_BYTE(0x0f);
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    return (uint32_t)(word * 10000 + (word >> 32));
}

static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                            "25262728293031323334353637383940414243444546474849"
                            "50515253545556575859606162636465666768697071727374"
                            "75767778798081828384858687888990919293949596979899";

char *int_put_slowly(char *out, int64_t integer)
{
    if (integer > 0 && integer < 10000) {
        uint16_t high, low;
        memcpy(&high, pairs + 2 * ((size_t)integer / 100), sizeof high);
        memcpy(&low, pairs + 2 * ((size_t)integer % 100), sizeof low);
        int zeros = (integer < 1000) + (integer < 100) + (integer < 10);
        memcpy(out, &(uint32_t){(high | (uint32_t)low << 16) >> 8 * zeros}, sizeof(uint32_t));
        return out + sizeof(uint32_t) - zeros;
    }
    if (integer < 1 || integer >= WORD_OF_DIGITS) {
        char buffer[INT_TEXT_SIZE];
        Slice text = int_to_text(buffer, integer);
        copy_bytes(out, text.data, text.length);
        return out + text.length;
    }

    uint64_t word = spell_word((uint32_t)integer);
    int zeros = __builtin_ctzll(word - EACH_BYTE('0')) / 8;
    memcpy(out, &(uint64_t){word >> 8 * zeros}, sizeof word);
    return out + sizeof word - zeros;
}

Slice int_to_text(char buffer[INT_TEXT_SIZE], int64_t integer)
{
    char *end = buffer + INT_TEXT_SIZE - 1, *start = end;
    uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;

    *end = '\0';
    for (; rest >= WORD_OF_DIGITS; rest /= WORD_OF_DIGITS)
        memcpy(start -= 8, &(uint64_t){spell_word((uint32_t)(rest % WORD_OF_DIGITS))}, 8);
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
    while (digits.length + 8 <= text->length && word_is_digits(load_word(digits.data + digits.length)))
        digits.length += 8;
    while (digits.length < text->length && (uint8_t)(digits.data[digits.length] - '0') <= 9)
        digits.length++;
    *text = slice_from(*text, digits.length);
    return digits;
}

static uint64_t accumulate(uint64_t integer, Slice digits)
{
    size_t at = 0;

    for (; at + 8 <= digits.length; at += 8)
        integer = integer * WORD_OF_DIGITS + read_word(load_word(digits.data + at));
    for (; at < digits.length; at++)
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

/* Scales the first digits in a wider type. That is the answer unless its error could reach across a rounding boundary.
 */
static NOINLINE double round_widely(Numeral numeral)
{
    static const long double low[] = {1e0L, 1e1L, 1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,
                                      1e8L, 1e9L, 1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L};
    static const long double high[] = {1e0L,   1e16L,  1e32L,  1e48L,  1e64L,  1e80L,  1e96L,  1e112L, 1e128L, 1e144L,
                                       1e160L, 1e176L, 1e192L, 1e208L, 1e224L, 1e240L, 1e256L, 1e272L, 1e288L};
    Slice whole = numeral.whole, fraction = whole.length ? numeral.fraction : without_leading_zeros(numeral.fraction);
    size_t count = whole.length + fraction.length, dropped = count - MIN(count, WORD_DIGITS);
    int64_t exponent = numeral.exponent - (int64_t)numeral.fraction.length + (int64_t)dropped;
    uint64_t distance = (uint64_t)llabs(exponent);

    if (LDBL_MANT_DIG < 64 || distance >= COUNT_OF(low) * COUNT_OF(high))
        return round_long_numeral(numeral);
    whole.length = MIN(whole.length, WORD_DIGITS);
    fraction.length = count - dropped - whole.length;

    long double digits = (long double)accumulate(accumulate(0, whole), fraction);
    long double power = low[distance % COUNT_OF(low)] * high[distance / COUNT_OF(low)];
    long double scaled = exponent < 0 ? digits / power : digits * power;
    /* Four roundings each lose at most 2^-64 of it, and the dropped digits add less than 10^-18. */
    double least = (double)(scaled * (1 - 0x1p-61L)), most = (double)(scaled * (dropped ? 1 + 0x1p-59L : 1 + 0x1p-61L));
    return least == most ? least : round_long_numeral(numeral);
}

/* When the digits and the power of ten are both exact doubles, one operation rounds correctly (Clinger, 1990). */
static double round_numeral(Numeral numeral)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    int64_t exponent = numeral.exponent - (int64_t)numeral.fraction.length;
    if (numeral.whole.length + numeral.fraction.length > DBL_DIG || llabs(exponent) >= (int64_t)COUNT_OF(powers))
        return round_widely(numeral);
    double digits = (double)accumulate(accumulate(0, numeral.whole), numeral.fraction);
    return exponent < 0 ? digits / powers[-exponent] : digits * powers[exponent];
}

static NOINLINE Numeric read_number(Slice text, Value *number, bool *overflowed)
{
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

/* False unless the text, which is too short to overflow, is all digits. */
ALWAYS_INLINE bool read_digits(Slice text, uint64_t *integer)
{
    *integer = 0;
    if (text.length < 8) {
        for (size_t at = 0; at < text.length; at++) {
            uint8_t digit = (uint8_t)(text.data[at] - '0');
            if (digit > 9)
                return false;
            *integer = *integer * 10 + digit;
        }
        return true;
    }
    size_t at = (text.length - 1) % 8 + 1;
    bool are_digits = word_is_digits(load_word(text.data));
    *integer = read_word(load_word(text.data) << 8 * (8 - at));
    for (; at < text.length; at += 8) {
        are_digits &= word_is_digits(load_word(text.data + at));
        *integer = *integer * WORD_OF_DIGITS + read_word(load_word(text.data + at));
    }
    return are_digits;
}

Numeric text_to_number(Slice text, Value *number, bool *overflowed)
{
    uint64_t integer;

    *number = value_int(0);
    if (overflowed)
        *overflowed = false;
    if (!text.length || text.data[0] > '9')
        return NUMERIC_NO;
    if (text.length >= WORD_DIGITS || !read_digits(text, &integer))
        return read_number(text, number, overflowed);
    number->integer = (int64_t)integer;
    return NUMERIC_YES;
}
