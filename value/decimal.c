/* value/decimal.c: the decimal digits of doubles.
 *
 * The shortest digits come from Raffaello Giulietti's "The Schubfach way to render doubles". Its powers of ten are
 * computed when they are needed, which for everyday magnitudes takes one multiplication. Other roundings start from
 * the shortest digits, and ask the C library only where those cannot decide.
 */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "value/number_text.h"

typedef unsigned __int128 Wide;

enum {
    FRACTION_BITS = 52,
    SMALLEST_EXPONENT = -1074,
    WORD_POWER = 27, /* the highest power of five in a word */
    LIMB_COUNT = 14  /* holds 2^128 * 5^324, and leaves 128 bits after a division by 5^292 */
};

static uint64_t power_of_five(int exponent)
{
    static const uint32_t low[] = {1, 5, 25, 125, 625, 3125, 15625, 78125};
    static const uint64_t high[] = {1, 390625, 152587890625, 59604644775390625};
    return low[exponent % 8] * high[exponent / 8];
}

static void multiply_limbs(uint64_t limbs[LIMB_COUNT], uint64_t factor)
{
    Wide carry = 0;
    for (int at = 0; at < LIMB_COUNT; at++, carry >>= 64) {
        carry += (Wide)limbs[at] * factor;
        limbs[at] = (uint64_t)carry;
    }
}

static void divide_limbs(uint64_t limbs[LIMB_COUNT], uint64_t divisor)
{
    Wide rest = 0;
    for (int at = LIMB_COUNT - 1; at >= 0; at--) {
        rest = rest << 64 | limbs[at];
        limbs[at] = (uint64_t)(rest / divisor);
        rest -= (Wide)limbs[at] * divisor;
    }
}

static Wide distant_power_of_ten(int exponent)
{
    uint64_t limbs[LIMB_COUNT] = {0};
    if (exponent > 0)
        limbs[2] = 1;
    else
        limbs[LIMB_COUNT - 1] = (uint64_t)1 << 63;
    for (int left = abs(exponent); left > 0; left -= WORD_POWER)
        (exponent > 0 ? multiply_limbs : divide_limbs)(limbs, power_of_five(MIN(left, WORD_POWER)));

    int top = LIMB_COUNT - 1;
    while (!limbs[top])
        top--;
    int shift = __builtin_clzll(limbs[top]);
    return (((Wide)limbs[top] << 64 | limbs[top - 1]) << shift | (Wide)limbs[top - 2] >> (64 - shift)) + 1;
}

/* The leading 128 bits of 10^exponent: exact, or too high by at most one. */
static Wide power_of_ten(int exponent)
{
    if (exponent < 0 || exponent > 2 * WORD_POWER)
        return distant_power_of_ten(exponent);
    Wide power = (Wide)power_of_five(exponent / 2) * power_of_five(exponent - exponent / 2);
    uint64_t high = (uint64_t)(power >> 64);
    return power << (high ? __builtin_clzll(high) : 64 + __builtin_clzll((uint64_t)power));
}

/* The integer part of power * factor / 2^128, made odd if a fraction is lost. */
static uint64_t scale_to_odd(Wide power, uint64_t factor)
{
    Wide product = (power >> 64) * factor + ((Wide)(uint64_t)power * factor >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

static void set_zero(Decimal *decimal)
{
    decimal->count = decimal->point = 0;
    decimal->digits[0] = '\0';
}

static void trim_zeros(Decimal *decimal)
{
    while (decimal->count && decimal->digits[decimal->count - 1] == '0')
        decimal->count--;
    decimal->digits[decimal->count] = '\0';
    if (!decimal->count)
        set_zero(decimal);
}

static void set_scaled(Decimal *decimal, uint64_t integer, int exponent)
{
    for (; integer % 10000 == 0; integer /= 10000)
        exponent += 4;
    char buffer[INT_TEXT_SIZE];
    Slice digits = int_to_text(buffer, (int64_t)integer);
    memcpy(decimal->digits, digits.data, digits.length);
    decimal->count = (int)digits.length;
    decimal->point = decimal->count + exponent;
    trim_zeros(decimal);
}

/* The shortest, and then closest, integer that reads back. The bounds are inclusive; all three count quarters. */
static uint64_t choose_digits(uint64_t lower, uint64_t exact, uint64_t upper)
{
    uint64_t below = exact / 4, tens_below = below / 10 * 10;
    bool down_fits = lower <= 4 * tens_below, up_fits = 4 * (tens_below + 10) <= upper;
    if (below >= 10 && down_fits != up_fits)
        return up_fits ? tens_below + 10 : tens_below;

    down_fits = lower <= 4 * below;
    up_fits = 4 * (below + 1) <= upper;
    if (down_fits != up_fits)
        return below + up_fits;
    uint64_t middle = 4 * below + 2;
    return below + (exact > middle || (exact == middle && below % 2));
}

void decimal_shortest(Decimal *decimal, double number)
{
    if (number == 0) {
        set_zero(decimal);
        return;
    }
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint64_t fraction = bits & (((uint64_t)1 << FRACTION_BITS) - 1);
    int biased = (int)(bits >> FRACTION_BITS & 0x7ff);
    uint64_t significand = fraction | (uint64_t)(biased != 0) << FRACTION_BITS;
    int exponent = MAX(biased, 1) - 1 + SMALLEST_EXPONENT;

    /* Below a power of two, doubles lie twice as close. The constants are log10(2), log10(4/3) and log2(10). */
    bool is_lopsided = !fraction && biased > 1;
    int scale = (exponent * 1262611 - (is_lopsided ? 524031 : 0)) >> 22;
    int shift = exponent + ((-scale * 1741647) >> 19) + 1;
    Wide power = power_of_ten(-scale);

    uint64_t quarters = 4 * significand, is_odd = significand % 2;
    uint64_t lower = scale_to_odd(power, (quarters - 2 + is_lopsided) << shift) + is_odd;
    uint64_t upper = scale_to_odd(power, (quarters + 2) << shift) - is_odd;
    set_scaled(decimal, choose_digits(lower, scale_to_odd(power, quarters << shift), upper), scale);
}

/* Rounds the shortest digits of `number` to `count`, unless its exact digits could round differently. */
static bool round_shortest(Decimal *decimal, double number, int count)
{
    if (decimal->count <= count)
        return number == 0 || (count <= DBL_DIG && isnormal(number));
    if (count < 0) {
        set_zero(decimal);
        return true;
    }
    if (decimal->count == count + 1 && decimal->digits[count] == '5')
        return false;

    if (decimal->digits[count] >= '5') {
        while (count && decimal->digits[count - 1] == '9')
            count--;
        if (!count) {
            decimal->digits[count++] = '0';
            decimal->point++;
        }
        decimal->digits[count - 1]++;
    }
    decimal->count = count;
    trim_zeros(decimal);
    return true;
}

/* Reads the output of "%e" or "%f", whatever the locale's decimal point. */
static void read_printed(Decimal *decimal, const char *text)
{
    bool in_fraction = false;
    set_zero(decimal);
    for (; *text && *text != 'e'; text++) {
        if (*text < '0' || *text > '9') {
            in_fraction = true;
        } else if (*text == '0' && !decimal->count) {
            decimal->point -= in_fraction;
        } else {
            decimal->digits[decimal->count++] = *text;
            decimal->point += !in_fraction;
        }
    }
    if (*text)
        decimal->point += (int)strtol(text + 1, NULL, 10);
    trim_zeros(decimal);
}

void decimal_significant(Decimal *decimal, double number, int digits)
{
    digits = MIN(MAX(digits, 1), DOUBLE_MAX_PRECISION);
    decimal_shortest(decimal, number);
    if (round_shortest(decimal, number, digits))
        return;
    char text[sizeof decimal->digits];
    snprintf(text, sizeof text, "%.*e", digits - 1, fabs(number));
    read_printed(decimal, text);
}

void decimal_fixed(Decimal *decimal, double number, int places)
{
    places = MIN(MAX(places, 0), DOUBLE_MAX_PRECISION);
    decimal_shortest(decimal, number);
    if (round_shortest(decimal, number, decimal->point + places))
        return;
    char text[sizeof decimal->digits];
    snprintf(text, sizeof text, "%.*f", places, fabs(number));
    read_printed(decimal, text);
}
