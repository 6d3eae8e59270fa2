/* runtime/lib/math/round.c: round, floor and ceil. */
#include "runtime/lib/math/round.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/vm/native.h"

/* The numbers are those that `round` accepts. */
typedef enum Rounding {
    HALF_AWAY_FROM_ZERO = 1,
    HALF_TOWARDS_ZERO,
    HALF_EVEN,
    HALF_ODD,
    POSITIVE_INFINITY,
    NEGATIVE_INFINITY,
    TOWARDS_ZERO,
    AWAY_FROM_ZERO
} Rounding;

static const char rounding_names[][20] = {"HalfAwayFromZero", "HalfTowardsZero",  "HalfEven",    "HalfOdd",
                                          "PositiveInfinity", "NegativeInfinity", "TowardsZero", "AwayFromZero"};

static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                      1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* `exact` and `half` are what the kept digits stand for, by themselves and with a 5 after them. */
static bool rounds_away(double number, double digits, double exact, double half, Rounding mode)
{
    double magnitude = fabs(number);

    switch (mode) {
    case HALF_AWAY_FROM_ZERO: return magnitude >= half;
    case HALF_TOWARDS_ZERO: return magnitude > half;
    case HALF_EVEN: return magnitude > half || (magnitude == half && fmod(digits, 2) != 0);
    case HALF_ODD: return magnitude > half || (magnitude == half && fmod(digits, 2) == 0);
    case POSITIVE_INFINITY: return number > 0 && magnitude > exact;
    case NEGATIVE_INFINITY: return number < 0 && magnitude > exact;
    case AWAY_FROM_ZERO: return magnitude > exact;
    default: return false;
    }
}

static double unscale(double digits, double power, int places)
{
    return places > 0 ? digits / power : digits * power;
}

/* The number is compared with the doubles nearest to the decimal boundaries, so 1.005 counts as exactly half way. */
static double round_to_places(double number, int places, Rounding mode)
{
    if (!isfinite(number) || number == 0)
        return number;

    bool is_exact = (size_t)abs(places) < COUNT_OF(exact_powers);
    double power = is_exact ? exact_powers[abs(places)] : pow(10, abs(places));
    double digits = floor(unscale(fabs(number), power, -places));
    if (unscale(digits + 1, power, places) == fabs(number))
        digits++;
    if (digits >= 1e16)
        return number;
    digits += rounds_away(number, digits, unscale(digits, power, places), unscale(digits + 0.5, power, places), mode);
    if (is_exact)
        return copysign(unscale(digits, power, places), number);

    char text[48];
    snprintf(text, sizeof text, "%.0fe%d", digits, -places);
    double rounded = strtod(text, NULL);
    return !isfinite(rounded) ? number : rounded ? copysign(rounded, number) : 0;
}

double round_half_away(double number, int places)
{
    return round_to_places(number, places, HALF_AWAY_FROM_ZERO);
}

static int64_t rounding_of(Value mode)
{
    if (mode.tag == KIND_INT)
        return mode.integer;

    const String *name = mode.object->slots[0].string;
    size_t index = 0;
    while (index < COUNT_OF(rounding_names) && strcmp(name->data, rounding_names[index]) != 0)
        index++;
    return (int64_t)index + 1;
}

static double number_of(Value value)
{
    return value.tag == KIND_INT ? (double)value.integer : value.number;
}

NATIVE(round)
{
    int places = (int)MIN(MAX(args[1].integer, -INT32_MAX), INT32_MAX);
    int64_t mode = native_argc(args) < 3 ? HALF_AWAY_FROM_ZERO : rounding_of(args[2]);

    if (mode < HALF_AWAY_FROM_ZERO || mode > AWAY_FROM_ZERO)
        return throw_argument_error(vm, "ValueError", 2, "must be a valid rounding mode (RoundingMode::*)");
    if (args[0].tag == KIND_INT && places >= 0)
        return value_double((double)args[0].integer);
    return value_double(round_to_places(number_of(args[0]), places, (Rounding)mode));
}

NATIVE(floor)
{
    return value_double(floor(number_of(args[0])));
}

NATIVE(ceil)
{
    return value_double(ceil(number_of(args[0])));
}
