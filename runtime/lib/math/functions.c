/* runtime/lib/math/functions.c: arithmetic and the functions of the C library. */
#include <math.h>

#include "runtime/vm/native.h"

/* A builtin that is the C library's function of the same name. */
#define UNARY(name)                                                                                                    \
    NATIVE(name)                                                                                                       \
    {                                                                                                                  \
        return value_double(name(args[0].number));                                                                     \
    }
#define BINARY(name)                                                                                                   \
    NATIVE(name)                                                                                                       \
    {                                                                                                                  \
        return value_double(name(args[0].number, args[1].number));                                                     \
    }

UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(atan)
UNARY(sinh)
UNARY(cosh)
UNARY(tanh)
UNARY(asinh)
UNARY(acosh)
UNARY(atanh)
UNARY(exp)
UNARY(expm1)
UNARY(log10)
UNARY(log1p)
UNARY(sqrt)
BINARY(atan2)
BINARY(hypot)
BINARY(fmod)

NATIVE(pi)
{
    return value_double(M_PI);
}

NATIVE(is_finite)
{
    return value_bool(isfinite(args[0].number));
}

NATIVE(is_infinite)
{
    return value_bool(isinf(args[0].number));
}

NATIVE(is_nan)
{
    return value_bool(isnan(args[0].number));
}

NATIVE(deg2rad)
{
    return value_double(args[0].number / 180.0 * M_PI);
}

NATIVE(rad2deg)
{
    return value_double(args[0].number / M_PI * 180.0);
}

NATIVE(fdiv)
{
    return value_double(args[0].number / args[1].number);
}

NATIVE(fpow)
{
    return value_double(pow(args[0].number, args[1].number));
}

NATIVE(pow)
{
    return value_operate(vm->cx, OPERATOR_POWER, args[0], args[1]);
}

NATIVE(abs)
{
    if (args[0].tag == KIND_DOUBLE)
        return value_double(fabs(args[0].number));
    if (args[0].integer == INT64_MIN)
        return value_double(-(double)INT64_MIN);
    return value_int(args[0].integer < 0 ? -args[0].integer : args[0].integer);
}

NATIVE(intdiv)
{
    if (args[1].integer == 0)
        return throw_error(vm->cx, "DivisionByZeroError", "Division by zero");
    if (args[1].integer == -1 && args[0].integer == INT64_MIN)
        return throw_error(vm->cx, "ArithmeticError", "Division of PHP_INT_MIN by -1 is not an integer");
    return value_int(args[0].integer / args[1].integer);
}

NATIVE(log)
{
    double number = args[0].number, base = args[1].number;

    if (native_argc(args) == 1)
        return value_double(log(number));
    if (base == 2)
        return value_double(log2(number));
    if (base == 10)
        return value_double(log10(number));
    if (base <= 0)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than 0");
    return value_double(base == 1 ? NAN : log(number) / log(base));
}
