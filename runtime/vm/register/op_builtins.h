/* runtime/vm/register/op_builtins.h: the smallest builtins, for the arguments `b` and `c` that need no coercion.
 * For any others the steps call the builtin itself. */
#pragma once

#include <math.h>

#include "runtime/vm/register/op_arrays.h"

ALWAYS_INLINE Outcome run_string_length(Machine *m, const Op *op, Shape shape, Value *result)
{
    Value text = raw_input(m, op, shape, FIELD_B);

    if (!settle_as(&text, KIND_STRING))
        return OUTCOME_SLOW;
    *result = value_int(text.string->length);
    return done_unless_thrown(consume(m, op, shape, FIELD_B));
}

ALWAYS_INLINE Outcome run_count(Machine *m, const Op *op, Shape shape, Value *result)
{
    Value array = raw_input(m, op, shape, FIELD_B);

    if (!settle_as(&array, KIND_ARRAY))
        return OUTCOME_SLOW;
    *result = value_int(array.array->count);
    return done_unless_thrown(consume(m, op, shape, FIELD_B));
}

ALWAYS_INLINE Outcome run_ord(Machine *m, const Op *op, Shape shape, Value *result)
{
    Value text = raw_input(m, op, shape, FIELD_B);

    if (!settle_as(&text, KIND_STRING) || text.string->length != 1)
        return OUTCOME_SLOW;
    *result = value_int((uint8_t)text.string->data[0]);
    return done_unless_thrown(!value_is_counted(text) || consume(m, op, shape, FIELD_B));
}

ALWAYS_INLINE Outcome run_chr(Machine *m, const Op *op, Shape shape, Value *result)
{
    Value code = raw_input(m, op, shape, FIELD_B);

    *result = (Value){.string = string_of_byte((uint8_t)code.integer), .tag = KIND_STRING};
    return code.tag == KIND_INT && (uint64_t)code.integer <= UINT8_MAX ? OUTCOME_DONE : OUTCOME_SLOW;
}

ALWAYS_INLINE Outcome run_abs(Machine *m, const Op *op, Shape shape, Value *result)
{
    Value number = raw_input(m, op, shape, FIELD_B);

    if (number.tag == KIND_INT && number.integer != INT64_MIN)
        *result = value_int(number.integer < 0 ? -number.integer : number.integer);
    else if (number.tag == KIND_DOUBLE)
        *result = value_double(fabs(number.number));
    else
        return OUTCOME_SLOW;
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_sqrt(Machine *m, const Op *op, Shape shape, Value *result)
{
    Value number = raw_input(m, op, shape, FIELD_B);

    if (number.tag != KIND_DOUBLE)
        return OUTCOME_SLOW;
    *result = value_double(sqrt(number.number));
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_intdiv(Machine *m, const Op *op, Shape shape, Value *result)
{
    Value left = raw_input(m, op, shape, FIELD_B), right = raw_input(m, op, shape, FIELD_C);

    if (left.tag != KIND_INT || right.tag != KIND_INT || right.integer <= 0)
        return OUTCOME_SLOW;
    *result = value_int(left.integer / right.integer);
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome choose_int(const Machine *m, const Op *op, Shape shape, bool larger, Value *result)
{
    Value left = raw_input(m, op, shape, FIELD_B), right = raw_input(m, op, shape, FIELD_C);

    *result = value_int(larger ? MAX(left.integer, right.integer) : MIN(left.integer, right.integer));
    return left.tag == KIND_INT && right.tag == KIND_INT ? OUTCOME_DONE : OUTCOME_SLOW;
}

ALWAYS_INLINE Outcome run_min(Machine *m, const Op *op, Shape shape, Value *result)
{
    return choose_int(m, op, shape, false, result);
}

ALWAYS_INLINE Outcome run_max(Machine *m, const Op *op, Shape shape, Value *result)
{
    return choose_int(m, op, shape, true, result);
}

ALWAYS_INLINE Outcome run_key_exists(Machine *m, const Op *op, Shape shape)
{
    Value array = raw_input(m, op, shape, FIELD_C), *element;

    if (!settle_as(&array, KIND_ARRAY) || !find_element(array.array, raw_input(m, op, shape, FIELD_B), &element))
        return OUTCOME_SLOW;
    return truth_unless_thrown(consume_both(m, op, shape), element);
}
