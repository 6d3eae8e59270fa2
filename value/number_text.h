/* value/number_text.h: numbers to text and back, by PHP's rules and whatever the C locale. */
#pragma once

#include "base/slice.h"
#include "value/value.h"

enum {
    INT_TEXT_SIZE = 21,
    DOUBLE_MAX_PRECISION = 500,
    DOUBLE_TEXT_SIZE = DOUBLE_MAX_PRECISION + 32
};

/* The result lies somewhere in `buffer`. */
Slice int_to_text(char buffer[INT_TEXT_SIZE], int64_t integer);

/* Writes the same at `out`, which has room for INT_TEXT_SIZE bytes, and gives its end. */
char *int_put_slowly(char *out, int64_t integer);

static inline char *int_put(char *out, int64_t integer)
{
    if ((uint64_t)integer >= 10)
        return int_put_slowly(out, integer);
    *out = (char)('0' + integer);
    return out + 1;
}

/* As `echo` prints it: "1.5", "1.0E+25", "-0", "INF". A precision of -1 gives the shortest text that reads back. */
Slice double_to_text(char buffer[DOUBLE_TEXT_SIZE], double number, int precision);

/* The correctly rounded decimal digits of a finite magnitude, without trailing zeros: it is 0.DIGITS * 10^point.
 * Zero has no digits. A NUL byte follows the last one. `digits` and `places` are 0 to DOUBLE_MAX_PRECISION. */
typedef struct Decimal {
    char digits[DOUBLE_TEXT_SIZE + 320];
    int count, point;
} Decimal;

void decimal_shortest(Decimal *decimal, double number);
void decimal_significant(Decimal *decimal, double number, int digits);
void decimal_fixed(Decimal *decimal, double number, int places);

/* Writes the digits at the positions [from, to), and returns the end. Those that the decimal lacks are zeros. */
char *decimal_write_digits(char *out, const Decimal *decimal, int from, int to);

typedef enum Numeric {
    NUMERIC_NO,     /* "abc"; the number is 0 */
    NUMERIC_PREFIX, /* "12abc" */
    NUMERIC_YES     /* " 12 " */
} Numeric;

/* Reads an int or a double. Digits that overflow an int give a double, and set `*overflowed` if that is not NULL. */
Numeric text_to_number(Slice text, Value *number, bool *overflowed);
