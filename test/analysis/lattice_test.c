/* test/analysis/lattice_test.c: the laws of the lattice of types, on seeded random types and values. */
#include "test/analysis/samples.h"

TestSuite(lattice, .init = samples_start, .fini = samples_end);

Test(lattice, join_is_commutative_associative_and_idempotent)
{
    for (trial = 0; trial < TRIALS; trial++) {
        Type a = random_type(), b = random_type(), c = random_type();
        LAW(type_equal(type_join(a, b), type_join(b, a)));
        LAW(type_equal(type_join(type_join(a, b), c), type_join(a, type_join(b, c))));
        LAW(type_equal(type_join(a, a), a));
    }
}

Test(lattice, has_a_bottom_and_a_top)
{
    for (trial = 0; trial < TRIALS; trial++) {
        Type type = random_type();
        LAW(type_equal(type_join(type, NO_VALUE), type));
        LAW(type_equal(type_join(type, ANY_VARIABLE), ANY_VARIABLE));
    }
}

Test(lattice, join_and_widening_are_upper_bounds)
{
    for (trial = 0; trial < TRIALS; trial++) {
        Sample sample = random_sample();
        Type other = random_type(), joined = type_join(sample.type, other);
        LAW(type_holds(sample.type, sample.value));
        LAW(type_holds(joined, sample.value));
        LAW(type_is_within(sample.type, joined) && type_is_within(other, joined));
        LAW(type_is_within(joined, type_widen(other, sample.type)));
    }
}

Test(lattice, the_order_is_inclusion)
{
    for (trial = 0; trial < TRIALS; trial++) {
        Sample sample = random_sample();
        Type other = random_type();
        LAW(!type_is_within(sample.type, other) || type_holds(other, sample.value));
    }
}

Test(lattice, widening_a_range_ends_within_a_few_steps)
{
    /* Every change moves a bound to a further stop: 0, INT64_MIN + 1 and INT64_MIN below, and UINT32_MAX,
     * INT64_MAX - 1 and INT64_MAX above. */
    const int stops = 6;

    for (trial = 0; trial < TRIALS / 100; trial++) {
        Type type = type_of_literal(value_int(random_int()));
        int changes = 0;
        for (int step = 0; step < 100; step++) {
            Type wider = type_widen(type, type_of_literal(value_int(random_int())));
            changes += !type_equal(wider, type);
            type = wider;
        }
        LAW(changes <= stops);
    }
}

Test(lattice, narrowing_keeps_the_value_and_adds_none)
{
    for (trial = 0; trial < TRIALS; trial++) {
        Sample sample = random_sample();
        KindMask kinds = random_below(TYPE_KINDS + 1) & TYPE_KINDS;
        Type by_kind = value_is(sample.value, kinds) ? type_only(sample.type, kinds) : type_without(sample.type, kinds);
        Type by_truth = type_where(sample.type, value_to_bool_quietly(sample.value));
        LAW(type_holds(by_kind, sample.value) && type_is_within(by_kind, sample.type));
        LAW(type_holds(by_truth, sample.value) && type_is_within(by_truth, sample.type));
    }
}

Test(lattice, a_constant_is_the_only_value_of_its_type)
{
    for (trial = 0; trial < TRIALS; trial++) {
        Sample sample = random_sample();
        Value constant;
        LAW(!type_constant(sample.type, &constant) ||
            type_holds(type_maybe_counted(type_of_literal(constant)), sample.value));
    }
}

Test(lattice, tells_the_two_zeros_apart)
{
    Value constant;

    cr_expect_not(
        type_constant(type_join(type_of_literal(value_double(0.0)), type_of_literal(value_double(-0.0))), &constant));
}
