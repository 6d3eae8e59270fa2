/* runtime/vm/register/op_tests.h: register operations that test `b`, or compare it with `c`. */
#pragma once

#include "runtime/vm/register/caches.h"

/* Any comparison of the Op's inputs that raises nothing and runs no PHP code. These consume the inputs. */
Outcome compare_inputs(Vm *vm, Frame *frame, const Op *op, Operator kind);
Outcome inputs_are_same(Vm *vm, Frame *frame, const Op *op);

bool string_equal_slowly(const String *a, const String *b);

#define COMPARE(kind, left, right)                                                                                     \
    ((kind) == OPERATOR_LESS            ? (left) < (right)                                                             \
     : (kind) == OPERATOR_LESS_OR_EQUAL ? (left) <= (right)                                                            \
     : (kind) == OPERATOR_GREATER       ? (left) > (right)                                                             \
     : (kind) == OPERATOR_EQUAL         ? (left) == (right)                                                            \
                                        : (left) >= (right))

ALWAYS_INLINE Outcome run_comparison(const Machine *m, const Fields *op, Operator kind)
{
    Value left = raw_input(m, op, FIELD_B), right = raw_input(m, op, FIELD_C);

    if (LIKELY(left.tag == KIND_INT) && LIKELY(right.tag == KIND_INT))
        return (Outcome)COMPARE(kind, left.integer, right.integer);
    if (left.tag == KIND_DOUBLE && right.tag == KIND_DOUBLE)
        return (Outcome)COMPARE(kind, left.number, right.number);
    return IS_FRAMELESS ? OUTCOME_SLOW : compare_inputs(VM(m), FRAME(m), AT(op), kind);
}

ALWAYS_INLINE Outcome run_less(Machine *m, const Fields *op)
{
    return run_comparison(m, op, OPERATOR_LESS);
}

ALWAYS_INLINE Outcome run_less_or_equal(Machine *m, const Fields *op)
{
    return run_comparison(m, op, OPERATOR_LESS_OR_EQUAL);
}

ALWAYS_INLINE Outcome run_greater(Machine *m, const Fields *op)
{
    return run_comparison(m, op, OPERATOR_GREATER);
}

ALWAYS_INLINE Outcome run_greater_or_equal(Machine *m, const Fields *op)
{
    return run_comparison(m, op, OPERATOR_GREATER_OR_EQUAL);
}

ALWAYS_INLINE Outcome run_equal(Machine *m, const Fields *op)
{
    return run_comparison(m, op, OPERATOR_EQUAL);
}

/* `===` for two values of one kind. It gives up on arrays that need a look at their elements. */
Outcome contents_are_same(Value left, Value right);

ALWAYS_INLINE Outcome compare_identity(const Machine *m, const Fields *op)
{
    Value left, right;
    Outcome outcome;

    if (!read_input(m, op, FIELD_B, &left) || !read_input(m, op, FIELD_C, &right))
        return OUTCOME_SLOW;
    if (value_kind(left) != value_kind(right) ||
        (value_kind(left) == KIND_STRING && left.string->length != right.string->length))
        outcome = OUTCOME_FALSE;
    else if (value_is(left, MAY_BE_INT | MAY_BE_OBJECT))
        outcome = (Outcome)(left.integer == right.integer);
    else if ((outcome = contents_are_same(left, right)) == OUTCOME_SLOW)
        return OUTCOME_SLOW;
    return truth_unless_thrown(consume_both(m, op), outcome == OUTCOME_TRUE);
}

enum {
    CHOICE_NOT_INTS = 1
};

ALWAYS_INLINE Outcome run_same(Machine *m, const Fields *op)
{
    Value left = raw_input(m, op, FIELD_B), right = raw_input(m, op, FIELD_C);

    if (IS_FRAMELESS || expects(op, CHOICE_NOT_INTS))
        return compare_identity(m, op);
    if (LIKELY(left.tag == KIND_INT) && LIKELY(right.tag == KIND_INT))
        return (Outcome)(left.integer == right.integer);
    note_choice(op, CHOICE_NOT_INTS);
    return inputs_are_same(VM(m), FRAME(m), AT(op));
}

/* The other int is `x`. */
ALWAYS_INLINE Outcome run_same_int(Machine *m, const Fields *op)
{
    Value value = raw_input(m, op, FIELD_B);

    if (LIKELY(value.tag == KIND_INT))
        return (Outcome)(value.integer == DATUM_X(op).integer);
    if (!read_input(m, op, FIELD_B, &value))
        return OUTCOME_SLOW;
    return truth_unless_thrown(consume(m, op, FIELD_B), value.tag == KIND_INT && value.integer == DATUM_X(op).integer);
}

enum {
    CHOICE_LONG_STRING = 1
};

/* The other string is `x`, which has `c` bytes and starts with `d`. That settles it unless it is long.
 * With OPTION_LOOSE it is not numeric, so it equals no other string and no int. */
ALWAYS_INLINE Outcome run_same_string(Machine *m, const Fields *op)
{
    Value value = raw_input(m, op, FIELD_B);

    if (UNLIKELY(value_kind(value) != KIND_STRING) && !read_input(m, op, FIELD_B, &value))
        return OUTCOME_SLOW;
    if ((op->options & OPTION_LOOSE) && UNLIKELY(!value_is(value, MAY_BE_STRING | MAY_BE_INT))) {
        bool is_true = DATUM_X(op).string->length != 0;
        return value_is(value, MAY_BE_NULL | MAY_BE_BOOL) ? (Outcome)((value.tag == KIND_TRUE) == is_true)
                                                          : OUTCOME_SLOW;
    }
    bool same = value_kind(value) == KIND_STRING && input_length(op, FIELD_B, value.string) == (uint32_t)op->c &&
                input_first_byte(op, FIELD_B, value.string) == (uint8_t)op->d;
    if (op->choice == CHOICE_LONG_STRING && same && value.string != DATUM_X(op).string)
        same = string_equal_slowly(value.string, DATUM_X(op).string);
    return truth_unless_thrown(consume(m, op, FIELD_B), same);
}

/* With OPTION_QUIET, an unset local is null. */
ALWAYS_INLINE Outcome run_is_null(Machine *m, const Fields *op)
{
    Value value;

    if (!read_input(m, op, FIELD_B, &value))
        return op->options & OPTION_QUIET ? OUTCOME_TRUE : OUTCOME_SLOW;
    return truth_unless_thrown(consume(m, op, FIELD_B), value.tag == KIND_NULL);
}

/* The kinds are `c`. */
ALWAYS_INLINE Outcome run_is_kind(Machine *m, const Fields *op)
{
    Value value;

    if (!read_input(m, op, FIELD_B, &value))
        return OUTCOME_SLOW;
    return truth_unless_thrown(consume(m, op, FIELD_B), value_is(value, (KindMask)op->c));
}

/* With OPTION_QUIET, an unset local is false. */
ALWAYS_INLINE Outcome run_is_true(Machine *m, const Fields *op)
{
    Value value = raw_input(m, op, FIELD_B);

    if (LIKELY(value.tag - KIND_NULL <= KIND_TRUE - KIND_NULL))
        return (Outcome)(value.tag == KIND_TRUE);
    if (value.tag == KIND_INT)
        return (Outcome)(value.integer != 0);
    if (!read_input(m, op, FIELD_B, &value))
        return op->options & OPTION_QUIET ? OUTCOME_FALSE : OUTCOME_SLOW;
    if (value.tag == KIND_DOUBLE)
        return value.number == value.number ? (Outcome)((uint64_t)value.integer << 1 != 0) : OUTCOME_SLOW;

    bool truth = value_kind(value) == KIND_OBJECT || value_to_bool_quietly(value);
    return truth_unless_thrown(consume(m, op, FIELD_B), truth);
}

/* How to tell an instance of the class `x`. Its depth, or its number as an interface, is `c`. */
typedef enum ClassTest {
    CHOICE_ANCESTOR,
    CHOICE_INTERFACE,
    CHOICE_FINAL
} ClassTest;

ALWAYS_INLINE bool passes_class_test(const Fields *op, const Class *class)
{
    if (op->choice == CHOICE_FINAL)
        return class == DATUM_X(op).class;
    if (op->choice == CHOICE_INTERFACE)
        return class_has_interface(class, (uint32_t)op->c);
    return class_has_ancestor(class, DATUM_X(op).class, (uint32_t)op->c);
}

ALWAYS_INLINE Outcome run_instance_of(Machine *m, const Fields *op)
{
    Value value = raw_input(m, op, FIELD_B);

    if (UNLIKELY(value_kind(value) != KIND_OBJECT) && !read_input(m, op, FIELD_B, &value))
        return OUTCOME_SLOW;
    bool matches = value_kind(value) == KIND_OBJECT && passes_class_test(op, value.object->class);
    return truth_unless_thrown(consume(m, op, FIELD_B), matches);
}

/* For a class that was not declared when this was lowered, and may never be. */
ALWAYS_INLINE Outcome run_instance_of_name(Machine *m, const Fields *op)
{
    Value value;

    if (!read_input(m, op, FIELD_B, &value))
        return OUTCOME_SLOW;
    bool matches =
        value_kind(value) == KIND_OBJECT && cache_is_instance(VM(m), FRAME_FOR_CACHE(m), AT(op), value.object->class);
    return truth_unless_thrown(consume(m, op, FIELD_B), matches);
}

/* The class is the one that `c` names or is an instance of, or with `d` set, what `static` means. */
Outcome input_is_instance(Vm *vm, Frame *frame, const Op *op);

ALWAYS_INLINE Outcome run_instance_of_value(Machine *m, const Fields *op)
{
    return input_is_instance(VM(m), FRAME(m), AT(op));
}
