/* runtime/vm/register/op_arithmetic.h: register operations on the numbers `b` and `c`. Numbers need no releasing. */
#pragma once

#include "runtime/vm/register/machine.h"

/* Any operator on numbers or numeric strings, or `+` on arrays, perhaps behind references, where it raises nothing;
 * otherwise KIND_UNINIT. With a result, the inputs are consumed. */
Value operate_on_inputs(Vm *vm, Frame *frame, const Op *op, Operator kind);

/* The same for just numbers. */
Value operate_quietly(Context *cx, Operator kind, Value left, Value right);

/* The same for `*place op= right`, on numbers, where the kind stays the same so that no declared type needs checking.
 */
bool update_number(Context *cx, Operator kind, Value *place, Value right);

/* `(int)` of the Op's input, where that raises nothing; otherwise KIND_UNINIT. With a result, the input is consumed. */
Value input_to_int(Vm *vm, Frame *frame, const Op *op);

enum {
    CHOICE_DOUBLES = 1
};

ALWAYS_INLINE bool operate_on_ints(Operator kind, int64_t left, int64_t right, int64_t *result)
{
    switch (kind) {
    case OPERATOR_ADD: return !__builtin_add_overflow(left, right, result);
    case OPERATOR_SUBTRACT: return !__builtin_sub_overflow(left, right, result);
    case OPERATOR_MULTIPLY: return !__builtin_mul_overflow(left, right, result);
    case OPERATOR_BIT_AND: *result = left & right; return true;
    case OPERATOR_BIT_OR: *result = left | right; return true;
    case OPERATOR_BIT_XOR: *result = left ^ right; return true;
    case OPERATOR_SHIFT_LEFT: *result = (int64_t)((uint64_t)left << (right & 63)); return (uint64_t)right < 64;
    case OPERATOR_SHIFT_RIGHT: *result = left >> (right & 63); return (uint64_t)right < 64;
    case OPERATOR_POWER: return right == 2 && !__builtin_mul_overflow(left, left, result);
    case OPERATOR_MODULO:
        if (UNLIKELY(right <= 0))
            return false;
        /* A 32-bit division is quicker. */
        *result = (uint64_t)(left | right) >> 32 ? left % right : (uint32_t)left % (uint32_t)right;
        return true;
    default: return false;
    }
}

ALWAYS_INLINE bool operate_on_doubles(Operator kind, double left, double right, double *result)
{
    switch (kind) {
    case OPERATOR_ADD: *result = left + right; return true;
    case OPERATOR_SUBTRACT: *result = left - right; return true;
    case OPERATOR_MULTIPLY: *result = left * right; return true;
    case OPERATOR_DIVIDE:
        if (UNLIKELY((uint64_t)value_double(right).integer << 1 == 0))
            return false;
        *result = left / right;
        return true;
    default: return false;
    }
}

/* For two ints or two doubles. The result is of the same kind. */
ALWAYS_INLINE bool operate_quickly(const Fields *op, Operator kind, Value left, Value right, Value *result)
{
    bool expects_doubles = kind == OPERATOR_DIVIDE || expects(op, CHOICE_DOUBLES);
    int64_t integer;
    double number;

    if (!expects_doubles && LIKELY(left.tag == KIND_INT) && LIKELY(right.tag == KIND_INT) &&
        LIKELY(operate_on_ints(kind, left.integer, right.integer, &integer))) {
        *result = value_int(integer);
        return true;
    }
    if (LIKELY(left.tag == KIND_DOUBLE) && LIKELY(right.tag == KIND_DOUBLE) &&
        operate_on_doubles(kind, left.number, right.number, &number)) {
        if (kind != OPERATOR_DIVIDE)
            note_choice(op, CHOICE_DOUBLES);
        *result = value_double(number);
        return true;
    }
    return false;
}

ALWAYS_INLINE Outcome run_operator(const Machine *m, const Fields *op, Operator kind, Value *result)
{
    if (LIKELY(operate_quickly(op, kind, raw_input(m, op, FIELD_B), raw_input(m, op, FIELD_C), result)))
        return OUTCOME_DONE;
    if (STAYS_INLINE(op))
        return OUTCOME_SLOW;
    *result = IS_FRAMELESS ? operate_quietly(VM(m)->cx, kind, raw_input(m, op, FIELD_B), raw_input(m, op, FIELD_C))
                           : operate_on_inputs(VM(m), FRAME(m), AT(op), kind);
    return done_if(result->tag != KIND_UNINIT);
}

/* The analysis has proved the kinds, and that the result fits. */
ALWAYS_INLINE Outcome run_on_ints(const Machine *m, const Fields *op, Operator kind, Value *result)
{
    *result = value_int(0);
    operate_on_ints(kind, raw_input(m, op, FIELD_B).integer, raw_input(m, op, FIELD_C).integer, &result->integer);
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_on_doubles(const Machine *m, const Fields *op, Operator kind, Value *result)
{
    double number = 0;

    operate_on_doubles(kind, raw_input(m, op, FIELD_B).number, raw_input(m, op, FIELD_C).number, &number);
    *result = value_double(number);
    return OUTCOME_DONE;
}

#define ARITHMETIC(function, how, kind)                                                                                \
    ALWAYS_INLINE Outcome function(Machine *m, const Fields *op, Value *result)                                        \
    {                                                                                                                  \
        return how(m, op, kind, result);                                                                               \
    }

ARITHMETIC(run_add, run_operator, OPERATOR_ADD)
ARITHMETIC(run_subtract, run_operator, OPERATOR_SUBTRACT)
ARITHMETIC(run_multiply, run_operator, OPERATOR_MULTIPLY)
ARITHMETIC(run_divide, run_operator, OPERATOR_DIVIDE)
ARITHMETIC(run_modulo, run_operator, OPERATOR_MODULO)
ARITHMETIC(run_power, run_operator, OPERATOR_POWER)
ARITHMETIC(run_bit_and, run_operator, OPERATOR_BIT_AND)
ARITHMETIC(run_bit_or, run_operator, OPERATOR_BIT_OR)
ARITHMETIC(run_bit_xor, run_operator, OPERATOR_BIT_XOR)
ARITHMETIC(run_shift_left, run_operator, OPERATOR_SHIFT_LEFT)
ARITHMETIC(run_shift_right, run_operator, OPERATOR_SHIFT_RIGHT)
ARITHMETIC(run_compare, run_operator, OPERATOR_COMPARE)
ARITHMETIC(run_add_int, run_on_ints, OPERATOR_ADD)
ARITHMETIC(run_subtract_int, run_on_ints, OPERATOR_SUBTRACT)
ARITHMETIC(run_add_double, run_on_doubles, OPERATOR_ADD)
ARITHMETIC(run_subtract_double, run_on_doubles, OPERATOR_SUBTRACT)
ARITHMETIC(run_multiply_double, run_on_doubles, OPERATOR_MULTIPLY)

ALWAYS_INLINE Outcome run_to_int(Machine *m, const Fields *op, Value *result)
{
    *result = raw_input(m, op, FIELD_B);
    if (!IS_FRAMELESS && result->tag != KIND_INT)
        *result = input_to_int(VM(m), FRAME(m), AT(op));
    return done_if(result->tag == KIND_INT);
}

ALWAYS_INLINE Outcome run_to_double(Machine *m, const Fields *op, Value *result)
{
    Value value = value_deref(raw_input(m, op, FIELD_B));

    *result = value.tag == KIND_INT ? value_double((double)value.integer) : value;
    return result->tag == KIND_DOUBLE ? OUTCOME_DONE : OUTCOME_SLOW;
}

/* Frameless code must not write through a reference, which is then no number to it. */
ALWAYS_INLINE Value *updated_place(const Machine *m, const Fields *op)
{
    return IS_FRAMELESS ? written_cell(m, op) : place_deref(written_cell(m, op));
}

/* `b op= c`. */
ALWAYS_INLINE Outcome update_in_place(const Machine *m, const Fields *op, Operator kind)
{
    Value *place = updated_place(m, op);
    Value right = raw_input(m, op, FIELD_C), result;

    if (UNLIKELY(!operate_quickly(op, kind, value_load(place), right, &result)))
        return done_if(!IS_FRAMELESS && update_number(VM(m)->cx, kind, place, right));
    place->integer = result.integer;
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_add_to(Machine *m, const Fields *op)
{
    return update_in_place(m, op, OPERATOR_ADD);
}

ALWAYS_INLINE Outcome run_subtract_from(Machine *m, const Fields *op)
{
    return update_in_place(m, op, OPERATOR_SUBTRACT);
}

/* The Operator is `d`. */
ALWAYS_INLINE Outcome run_update(Machine *m, const Fields *op)
{
    if (IS_FRAMELESS || __builtin_constant_p(op->d))
        return update_in_place(m, op, (Operator)op->d);
    return done_if(
        update_number(VM(m)->cx, (Operator)op->d, place_deref(written_cell(m, op)), raw_input(m, op, FIELD_C)));
}

/* Adds `x` to the int `b`, and gives the new value, or with OPTION_POSTFIX the old. */
ALWAYS_INLINE Outcome run_inc_dec(Machine *m, const Fields *op, Value *result)
{
    Value *place = updated_place(m, op);
    int64_t changed;

    if (UNLIKELY(place->tag != KIND_INT || __builtin_add_overflow(place->integer, DATUM_X(op).integer, &changed)))
        return OUTCOME_SLOW;
    *result = value_int(op->options & OPTION_POSTFIX ? place->integer : changed);
    place->integer = changed;
    return OUTCOME_DONE;
}
