#include <criterion/criterion.h>
#include <math.h>

#include "test/value/fixture.h"
#include "value/operators.h"

static Value text(Context *cx, const char *bytes)
{
    return value_text(cx, slice_of(bytes));
}

static void expect_outcome(Context *cx, Value result, Value expected, const char *log)
{
    Fixture *fixture = (Fixture *)cx;
    cr_expect(value_same(cx, result, expected), "with the log \"%s\"", log);
    cr_expect_str_eq(buffer_text(&fixture->log), log);
    fixture->log.length = 0;
    cx->exception = NULL;
}

Test(operators, compute_and_complain_as_php_does)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    const struct {
        Operator kind;
        Value left, right, result;
        const char *log;
    } cases[] = {
        {OPERATOR_ADD, value_int(INT64_MAX), value_int(1), value_double(0x1p63), ""},
        {OPERATOR_ADD, text(cx, "2kg"), VALUE_TRUE, value_int(3), "[2 A non-numeric value encountered]"},
        {OPERATOR_MULTIPLY, text(cx, "kg"), VALUE_NULL, VALUE_NULL,
         "[TypeError Unsupported operand types: string * null]"},
        {OPERATOR_DIVIDE, value_int(INT64_MIN), value_int(-1), value_double(0x1p63), ""},
        {OPERATOR_DIVIDE, value_int(1), value_double(-0.0), VALUE_NULL, "[DivisionByZeroError Division by zero]"},
        {OPERATOR_MODULO, value_int(INT64_MIN), value_int(-1), value_int(0), ""},
        {OPERATOR_POWER, value_int(-2), value_int(63), value_int(INT64_MIN), ""},
        {OPERATOR_SHIFT_RIGHT, value_int(-8), value_int(64), value_int(-1), ""},
        {OPERATOR_BIT_OR, text(cx, "AB"), text(cx, "  c"), text(cx, "abc"), ""},
        {OPERATOR_BIT_OR, value_double(2.5), value_int(1), value_int(3),
         "[8192 Implicit conversion from float 2.5 to int loses precision]"},
        {OPERATOR_CONCAT, value_double(NAN), value_int(1), text(cx, "NAN1"),
         "[2 unexpected NAN value was coerced to string]"},
        {OPERATOR_EQUAL, text(cx, "1e3"), text(cx, "1000"), VALUE_TRUE, ""},
        {OPERATOR_EQUAL, text(cx, "9223372036854775808"), text(cx, "9223372036854775809"), VALUE_FALSE, ""},
        {OPERATOR_EQUAL, value_int(0), text(cx, "a"), VALUE_FALSE, ""},
        {OPERATOR_GREATER, value_double(NAN), value_int(0), VALUE_FALSE, ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_outcome(cx, value_operate(cx, cases[i].kind, cases[i].left, cases[i].right), cases[i].result,
                       cases[i].log);
    expect_outcome(cx, value_increment(cx, text(cx, "Zz9")), text(cx, "AAa0"),
                   "[8192 Increment on non-numeric string is deprecated, use str_increment() instead]");
    fixture_destroy(&fixture);
}

Test(operators, leave_the_place_alone_when_they_throw)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    Value place = text(cx, "kept");

    place_operate(cx, OPERATOR_CONCAT, &place, fixture_object_take(cx, 1, VALUE_NULL));
    expect_outcome(cx, place, text(cx, "kept"), "[Error Object of class stdClass could not be converted to string]");
    fixture_destroy(&fixture);
}

Test(operators, coerce_to_the_first_type_that_fits)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    Value value = text(cx, "1e2");

    cr_expect_not(value_coerce(cx, &value, MAY_BE_NUMBER, true));
    cr_expect(value_coerce(cx, &value, MAY_BE_NUMBER, false));
    expect_outcome(cx, value, value_double(100), "");
    value = text(cx, "12kg");
    cr_expect_not(value_coerce(cx, &value, MAY_BE_INT | MAY_BE_FALSE, false));
    cr_expect(value_coerce(cx, &value, MAY_BE_INT | MAY_BE_BOOL, false));
    expect_outcome(cx, value, VALUE_TRUE, "");
    fixture_destroy(&fixture);
}

static Value nest(Context *cx, Value value, int depth)
{
    for (int level = 0; level < depth; level++) {
        Array *array = array_new(cx, 1);
        array_append_take(cx, array, value);
        value = value_array(array);
    }
    return value;
}

Test(operators, compare_deep_arrays_and_notice_cycles)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    Value deep = nest(cx, value_int(1), 100000);

    cr_expect_eq(value_compare(cx, deep, nest(cx, value_int(2), 100000)), -1);
    cr_expect(value_same(cx, deep, nest(cx, value_int(1), 100000)));

    Ref *loop = ref_new_take(cx, VALUE_NULL);
    loop->value = nest(cx, value_dup(value_ref(loop)), 1);
    expect_outcome(cx, value_operate(cx, OPERATOR_EQUAL, loop->value, deep), VALUE_FALSE,
                   "[Error Nesting level too deep - recursive dependency?]");
    fixture_destroy(&fixture);
}
