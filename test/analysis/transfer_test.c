/* test/analysis/transfer_test.c: each transfer function against the operator that the runtime executes. */
#include "analysis/range.h"
#include "test/analysis/samples.h"

TestSuite(transfer, .init = samples_start, .fini = samples_end);

static Context *const cx = &sample_fixture.cx;

/* Whether the operations since the last call raised anything. `*threw` tells if one of those was an exception. */
static bool has_raised(bool *threw)
{
    bool raised = sample_fixture.log.length;

    *threw = cx->exception;
    cx->exception = NULL;
    sample_fixture.log.length = 0;
    return raised;
}

static void expect_predicted_take(Transfer transfer, Value result)
{
    bool threw, raised = has_raised(&threw);

    LAW(!(transfer.is_quiet && raised));
    LAW(threw || type_holds(transfer.result, result));
    value_release(cx, result);
}

/* The fixture's objects cannot be compared loosely. */
static Sample random_operand(Operator kind)
{
    Sample sample = random_sample();

    while (kind >= OPERATOR_EQUAL && value_kind(sample.value) == KIND_OBJECT)
        sample = random_sample();
    return sample;
}

Test(transfer, binary_operators)
{
    for (trial = 0; trial < TRIALS * 10; trial++) {
        Operator kind = random_below(OPERATOR_COMPARE + 1);
        Sample left = random_operand(kind), right = random_operand(kind);
        expect_predicted_take(transfer_binary(&sample_constants, kind, left.type, right.type),
                              value_operate(cx, kind, left.value, right.value));
    }
}

Test(transfer, unary_operators)
{
    for (trial = 0; trial < TRIALS; trial++) {
        Sample sample = random_sample();
        expect_predicted_take(transfer_bit_not(sample.type), value_bit_not(cx, sample.value));
        expect_predicted_take(transfer_increment(&sample_constants, sample.type, true),
                              value_increment(cx, sample.value));
        expect_predicted_take(transfer_increment(&sample_constants, sample.type, false),
                              value_decrement(cx, sample.value));
    }
}

static Value cast(Cast target, Value value)
{
    switch (target) {
    case CAST_BOOL: return value_bool(value_to_bool(cx, value));
    case CAST_INT: return value_int(value_to_int(cx, value));
    case CAST_DOUBLE: return value_double(value_to_double(cx, value));
    case CAST_STRING: return value_string(value_to_string(cx, value));
    default: return value_array(value_to_array(cx, value));
    }
}

Test(transfer, casts)
{
    for (trial = 0; trial < TRIALS; trial++) {
        Sample sample = random_sample();
        Cast target = random_below(value_kind(sample.value) == KIND_OBJECT ? CAST_ARRAY : CAST_OBJECT);
        expect_predicted_take(transfer_cast(&sample_constants, target, sample.type), cast(target, sample.value));
    }
}

Test(transfer, keys_and_elements)
{
    for (trial = 0; trial < TRIALS * 10; trial++) {
        Sample container = random_sample(), offset = random_sample();
        bool is_quiet_read = random_below(2), threw;
        Key key;
        if (value_kind(container.value) != KIND_ARRAY)
            continue;

        Transfer read = transfer_element(container.type, offset.type, is_quiet_read);
        bool is_key = value_to_key(cx, offset.value, KEY_FOR_ACCESS, &key), raised = has_raised(&threw);
        const Value *element = is_key ? array_find(container.value.array, key) : NULL;
        LAW(!read.is_quiet || (!raised && (element || is_quiet_read)));
        LAW(!is_key || type_holds(read.result, element ? *element : VALUE_NULL));
        LAW(!is_key || (key_kinds(offset.type) & (key.string ? MAY_BE_STRING : MAY_BE_INT)));
    }
}

static Operator random_comparison(void)
{
    return OPERATOR_SAME + random_below(OPERATOR_COMPARE - OPERATOR_SAME);
}

Test(transfer, a_comparison_narrows_to_the_values_with_its_outcome)
{
    for (trial = 0; trial < TRIALS * 5; trial++) {
        Operator kind = random_comparison();
        Sample subject = random_operand(kind), other = random_operand(kind);
        bool outcome = value_operate(cx, kind, subject.value, other.value).tag == KIND_TRUE, threw;
        has_raised(&threw);
        LAW(threw || type_holds(type_compared(subject.type, kind, other.type, outcome), subject.value));
    }
}

Test(transfer, ranges_hold_each_result)
{
    for (trial = 0; trial < TRIALS * 10; trial++) {
        Operator kind = random_below(OPERATOR_XOR);
        int64_t left = random_int(), right = random_int();
        Range range;
        if (range_operate(kind, random_range_around(left), random_range_around(right), &range))
            expect_predicted_take((Transfer){type_of_range(range), false},
                                  value_operate(cx, kind, value_int(left), value_int(right)));
    }
}

Test(transfer, compared_ranges_hold_each_int_that_passes)
{
    for (trial = 0; trial < TRIALS * 5; trial++) {
        Operator kind = random_comparison();
        Value subject = value_int(random_int()), other = value_int(random_int());
        Range range = range_compared(random_range_around(subject.integer), kind, random_range_around(other.integer));
        LAW(value_operate(cx, kind, subject, other).tag != KIND_TRUE || type_holds(type_of_range(range), subject));
    }
}

/* The laws alone would be met by knowing nothing. */
Test(transfer, is_sharp_where_loops_need_it)
{
    Type byte = type_of_range((Range){0, 255}), any = type_of_kinds(MAY_BE_INT);
    Transfer sum = transfer_binary(&sample_constants, OPERATOR_ADD, byte, byte);
    Type counter = type_compared(any, OPERATOR_LESS, any, true);

    cr_expect(sum.is_quiet && type_equal(sum.result, type_of_range((Range){0, 510})));
    cr_expect(type_equal(transfer_binary(&sample_constants, OPERATOR_BIT_AND, any, byte).result, byte));
    cr_expect(type_is(transfer_increment(&sample_constants, counter, true).result, MAY_BE_INT));
    cr_expect(type_may_be(transfer_increment(&sample_constants, any, true).result, MAY_BE_DOUBLE));
}
