#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#include "test/value/fixture.h"
#include "value/number_text.h"

static double read_double(Slice text)
{
    Value number;
    if (text_to_number(text, &number, NULL) != NUMERIC_YES)
        return NAN;
    return number.tag == KIND_INT ? (double)number.integer : number.number;
}

/* Any bits at all, a short decimal, or a power of two. */
static double random_double(uint64_t *seed, int round)
{
    uint64_t bits = fixture_random(seed);
    if (round % 3 == 1)
        return (double)(bits % 100000) / pow(10, (double)(bits >> 61));
    if (round % 3 == 2)
        return ldexp(1, round / 3 % 2098 - 1074);
    double number;
    memcpy(&number, &bits, sizeof number);
    return isfinite(number) ? fabs(number) : 1;
}

static bool reads_the_same(const Decimal *decimal, const char *printed)
{
    char text[sizeof decimal->digits + 16];
    snprintf(text, sizeof text, "0.%se%d", decimal->digits, decimal->point);
    return strtold(text, NULL) == strtold(printed, NULL);
}

Test(number_text, shortest_text_reads_back_and_no_shorter_one_does)
{
    uint64_t seed = 3;
    for (int round = 0; round < 30000; round++) {
        double number = random_double(&seed, round);
        char buffer[DOUBLE_TEXT_SIZE], shorter[32];
        Decimal decimal;
        decimal_shortest(&decimal, number);
        snprintf(shorter, sizeof shorter, "%.*e", MAX(decimal.count - 2, 0), number);
        if (read_double(double_to_text(buffer, number, -1)) != number ||
            (decimal.count > 1 && strtod(shorter, NULL) == number))
            cr_assert_fail("%a", number);
    }
}

Test(number_text, rounds_as_the_c_library_does)
{
    uint64_t seed = 4;
    for (int round = 0; round < 20000; round++) {
        double number = random_double(&seed, round);
        int digits = 1 + round % 19;
        char scientific[32], fixed[400];
        Decimal significant, places;
        decimal_significant(&significant, number, digits);
        decimal_fixed(&places, number, digits - 1);
        snprintf(scientific, sizeof scientific, "%.*e", digits - 1, number);
        snprintf(fixed, sizeof fixed, "%.*f", digits - 1, number);
        if (!reads_the_same(&significant, scientific) || !reads_the_same(&places, fixed))
            cr_assert_fail("%a to %d digits", number, digits);
    }
}

Test(number_text, writes_doubles_in_php_notation)
{
    const struct {
        double number;
        int precision;
        const char *text;
    } cases[] = {
        {0.1 + 0.2, 14, "0.3"}, {0.1 + 0.2, -1, "0.30000000000000004"},
        {-0.0, 14, "-0"},       {1e14, 14, "1.0E+14"},
        {1e17, -1, "1.0E+17"},  {1e16, -1, "10000000000000000"},
        {0.0001, 14, "0.0001"}, {-0.000015, 14, "-1.5E-5"},
        {2.5, 0, "2"},          {5e-324, -1, "5.0E-324"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char buffer[DOUBLE_TEXT_SIZE];
        cr_expect(slice_equal(double_to_text(buffer, cases[i].number, cases[i].precision), slice_of(cases[i].text)),
                  "%s", cases[i].text);
    }
}

Test(number_text, reads_php_syntax_only)
{
    Value number;
    bool overflowed;
    cr_expect_eq(text_to_number(SLICE("."), &number, NULL), NUMERIC_NO);
    cr_expect(text_to_number(SLICE("0x1A"), &number, NULL) == NUMERIC_PREFIX && number.integer == 0);
    cr_expect(text_to_number(SLICE("1e+"), &number, NULL) == NUMERIC_PREFIX && number.tag == KIND_INT);
    cr_expect(text_to_number(SLICE("-9223372036854775808"), &number, NULL) && number.integer == INT64_MIN);
    cr_expect(text_to_number(SLICE("9223372036854775808"), &number, &overflowed) && overflowed);
    cr_expect(text_to_number(SLICE("-9223372036854775808 "), &number, NULL) && number.tag == KIND_DOUBLE);
    cr_expect_eq(read_double(SLICE(" \n-.5e1 ")), -5);
}

Test(number_text, lets_a_distant_digit_break_a_tie)
{
    char text[2000];
    snprintf(text, sizeof text, "9007199254740993.%01500d", 0);
    cr_expect_eq(read_double(slice_of(text)), 9007199254740992.0);
    snprintf(text, sizeof text, "9007199254740993.%01500d", 1);
    cr_expect_eq(read_double(slice_of(text)), 9007199254740994.0);
}
