/* runtime/vm/register/op_tests.h: register operations that test `b`, or compare it with `c`. */
#pragma once

#include "runtime/vm/register/caches.h"

/* A comparison of values that may be references, where it raises nothing and runs no PHP code. It consumes nothing. */
Outcome compare_plain_values(Context *cx, Operator kind, Value left, Value right);

#define COMPARE(kind, left, right)                                                                                     \
    ((kind) == OPERATOR_LESS            ? (left) < (right)                                                             \
     : (kind) == OPERATOR_LESS_OR_EQUAL ? (left) <= (right)                                                            \
     : (kind) == OPERATOR_GREATER       ? (left) > (right)                                                             \
     : (kind) == OPERATOR_EQUAL         ? (left) == (right)                                                            \
                                        : (left) >= (right))

ALWAYS_INLINE Outcome run_comparison(const Machine *m, const Op *op, Shape shape, Operator kind)
{
    Value left = raw_input(m, op, shape, FIELD_B), right = raw_input(m, op, shape, FIELD_C);

    if (LIKELY(left.tag == KIND_INT && right.tag == KIND_INT))
        return (Outcome)COMPARE(kind, left.integer, right.integer);
    if (left.tag == KIND_DOUBLE && right.tag == KIND_DOUBLE)
        return (Outcome)COMPARE(kind, left.number, right.number);

    Outcome outcome = compare_plain_values(m->vm->cx, kind, left, right);
    return outcome == OUTCOME_SLOW ? outcome : truth_unless_thrown(consume_both(m, op, shape), outcome);
}

ALWAYS_INLINE Outcome run_less(Machine *m, const Op *op, Shape shape)
{
    return run_comparison(m, op, shape, OPERATOR_LESS);
}

ALWAYS_INLINE Outcome run_less_or_equal(Machine *m, const Op *op, Shape shape)
{
    return run_comparison(m, op, shape, OPERATOR_LESS_OR_EQUAL);
}

ALWAYS_INLINE Outcome run_greater(Machine *m, const Op *op, Shape shape)
{
    return run_comparison(m, op, shape, OPERATOR_GREATER);
}

ALWAYS_INLINE Outcome run_greater_or_equal(Machine *m, const Op *op, Shape shape)
{
    return run_comparison(m, op, shape, OPERATOR_GREATER_OR_EQUAL);
}

ALWAYS_INLINE Outcome run_equal(Machine *m, const Op *op, Shape shape)
{
    return run_comparison(m, op, shape, OPERATOR_EQUAL);
}

ALWAYS_INLINE Outcome run_same(Machine *m, const Op *op, Shape shape)
{
    Value left = raw_input(m, op, shape, FIELD_B), right = raw_input(m, op, shape, FIELD_C);
    bool same;

    if (LIKELY(left.tag == KIND_INT && right.tag == KIND_INT))
        return (Outcome)(left.integer == right.integer);
    if (!settle(&left) || !settle(&right))
        return OUTCOME_SLOW;

    if (value_kind(left) != value_kind(right))
        same = false;
    else if (value_kind(left) == KIND_STRING)
        same = string_equal(left.string, right.string);
    else if (left.tag == KIND_DOUBLE)
        same = left.number == right.number;
    else if (value_kind(left) != KIND_ARRAY)
        same = left.tag <= KIND_TRUE || left.integer == right.integer;
    else if (left.array->count && right.array->count && left.array != right.array)
        return OUTCOME_SLOW;
    else
        same = left.array->count == right.array->count;
    return truth_unless_thrown(consume_both(m, op, shape), same);
}

/* The other string is `x`. */
ALWAYS_INLINE Outcome run_same_string(Machine *m, const Op *op, Shape shape)
{
    Value value = raw_input(m, op, shape, FIELD_B);

    if (UNLIKELY(value_kind(value) != KIND_STRING) && !settle(&value))
        return OUTCOME_SLOW;
    bool same = value_kind(value) == KIND_STRING && string_equal(value.string, op->x.string);
    return truth_unless_thrown(!value_is_counted(value) || consume(m, op, shape, FIELD_B), same);
}

/* The kinds are `c`. With OPTION_QUIET, an unset local is of none. */
ALWAYS_INLINE Outcome run_is_kind(Machine *m, const Op *op, Shape shape)
{
    Value value = raw_input(m, op, shape, FIELD_B);

    if (!settle(&value) && !(op->options & OPTION_QUIET))
        return OUTCOME_SLOW;
    return truth_unless_thrown(!value_is_counted(value) || consume(m, op, shape, FIELD_B),
                               value_is(value, (KindMask)op->c));
}

ALWAYS_INLINE Outcome run_is_true(Machine *m, const Op *op, Shape shape)
{
    Value value = raw_input(m, op, shape, FIELD_B);

    if (value.tag == KIND_TRUE)
        return OUTCOME_TRUE;
    if (value_is(value, MAY_BE_FALSE | MAY_BE_NULL))
        return OUTCOME_FALSE;
    if (!settle(&value) && !(op->options & OPTION_QUIET))
        return OUTCOME_SLOW;

    bool truth;
    if (value_kind(value) == KIND_OBJECT)
        truth = true;
    else if (value.tag == KIND_INT)
        truth = value.integer;
    else if (value_kind(value) == KIND_ARRAY)
        truth = value.array->count;
    else if (value.tag == KIND_DOUBLE && value.number != value.number)
        return OUTCOME_SLOW;
    else
        truth = value_to_bool_quietly(value);
    return truth_unless_thrown(consume(m, op, shape, FIELD_B), truth);
}

/* The class is `x`. */
ALWAYS_INLINE Outcome run_instance_of(Machine *m, const Op *op, Shape shape)
{
    Value value = raw_input(m, op, shape, FIELD_B);

    if (UNLIKELY(value_kind(value) != KIND_OBJECT) && !settle(&value))
        return OUTCOME_SLOW;
    bool matches = value_kind(value) == KIND_OBJECT && class_is_a(value.object->class, op->x.class);
    return truth_unless_thrown(consume(m, op, shape, FIELD_B), matches);
}

/* For a class that was not declared when this was lowered, and may never be. */
ALWAYS_INLINE Outcome run_instance_of_name(Machine *m, const Op *op, Shape shape)
{
    Value value = raw_input(m, op, shape, FIELD_B);

    if (!settle(&value))
        return OUTCOME_SLOW;
    bool matches = false;
    if (value_kind(value) == KIND_OBJECT) {
        const Class *class =
            op->x.class ? op->x.class : cache_named_class(m->vm, m->frame, (Op *)op, value.object->class);
        matches = class && class_is_a(value.object->class, class);
    }
    return truth_unless_thrown(consume(m, op, shape, FIELD_B), matches);
}
