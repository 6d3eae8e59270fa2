/* runtime/vm/register/op_builtins.h: the smallest builtins, for the arguments `b`, `c` and `d` that need no coercion.
 * For any others the steps call the builtin itself. */
#pragma once

#include <math.h>

#include "runtime/vm/register/op_arrays.h"
#include "value/string_part.h"

ALWAYS_INLINE Outcome run_string_length(Machine *m, const Fields *op, Value *result)
{
    Value text = raw_input(m, op, FIELD_B);

    if (!settle_as(&text, KIND_STRING))
        return OUTCOME_SLOW;
    *result = value_int(text.string->length);
    return done_unless_thrown(consume(m, op, FIELD_B));
}

ALWAYS_INLINE Outcome run_substring(Machine *m, const Fields *op, Value *result)
{
    Value text = raw_input(m, op, FIELD_B), offset = raw_input(m, op, FIELD_C), length = raw_input(m, op, FIELD_D);

    if (!settle_as(&text, KIND_STRING) || !settle_as(&offset, KIND_INT) ||
        (!settle_as(&length, KIND_INT) && length.tag != KIND_NULL))
        return OUTCOME_SLOW;
    save_position(m, op);
    *result = value_part(VM(m)->cx, text.string,
                         slice_select(string_slice(text.string), offset.integer, length_or_all(length)));
    consume_both(m, op);
    consume(m, op, FIELD_D);
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_count(Machine *m, const Fields *op, Value *result)
{
    Value array = raw_input(m, op, FIELD_B);

    if (!settle_as(&array, KIND_ARRAY))
        return OUTCOME_SLOW;
    *result = value_int(array.array->count);
    return done_unless_thrown(consume(m, op, FIELD_B));
}

ALWAYS_INLINE Outcome run_ord(Machine *m, const Fields *op, Value *result)
{
    Value text = raw_input(m, op, FIELD_B);

    if (!settle_as(&text, KIND_STRING) || input_length(op, FIELD_B, text.string) != 1)
        return OUTCOME_SLOW;
    *result = value_int(input_first_byte(op, FIELD_B, text.string));
    return done_unless_thrown(consume(m, op, FIELD_B));
}

ALWAYS_INLINE Outcome run_chr(Machine *m, const Fields *op, Value *result)
{
    Value code = raw_input(m, op, FIELD_B);

    *result = (Value){.string = string_of_byte((uint8_t)code.integer), .tag = KIND_STRING};
    return code.tag == KIND_INT && (uint64_t)code.integer <= UINT8_MAX ? OUTCOME_DONE : OUTCOME_SLOW;
}

ALWAYS_INLINE Outcome run_abs(Machine *m, const Fields *op, Value *result)
{
    Value number = raw_input(m, op, FIELD_B);

    if (number.tag == KIND_INT && number.integer != INT64_MIN)
        *result = value_int(number.integer < 0 ? -number.integer : number.integer);
    else if (number.tag == KIND_DOUBLE)
        *result = (Value){.integer = number.integer & INT64_MAX, .tag = KIND_DOUBLE};
    else
        return OUTCOME_SLOW;
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_sqrt(Machine *m, const Fields *op, Value *result)
{
    Value number = raw_input(m, op, FIELD_B);

    if (number.tag != KIND_DOUBLE)
        return OUTCOME_SLOW;
    *result = value_double(sqrt(number.number));
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_intdiv(Machine *m, const Fields *op, Value *result)
{
    Value left = raw_input(m, op, FIELD_B), right = raw_input(m, op, FIELD_C);

    if (left.tag != KIND_INT || right.tag != KIND_INT || right.integer <= 0)
        return OUTCOME_SLOW;
    *result = value_int(left.integer / right.integer);
    return OUTCOME_DONE;
}

/* For two numbers that differ. KIND_UNINIT for any others. */
Value choose_number(Context *cx, Value left, Value right, bool larger);

ALWAYS_INLINE Outcome choose(const Machine *m, const Fields *op, bool larger, Value *result)
{
    Value left = raw_input(m, op, FIELD_B), right = raw_input(m, op, FIELD_C);

    if (LIKELY(left.tag == KIND_INT) && LIKELY(right.tag == KIND_INT))
        *result = value_int(larger ? MAX(left.integer, right.integer) : MIN(left.integer, right.integer));
    else
        *result = choose_number(VM(m)->cx, left, right, larger);
    return done_if(result->tag != KIND_UNINIT);
}

ALWAYS_INLINE Outcome run_min(Machine *m, const Fields *op, Value *result)
{
    return choose(m, op, false, result);
}

ALWAYS_INLINE Outcome run_max(Machine *m, const Fields *op, Value *result)
{
    return choose(m, op, true, result);
}

ALWAYS_INLINE Outcome run_key_exists(Machine *m, const Fields *op)
{
    Value array = raw_input(m, op, FIELD_C), *element;

    if (!settle_as(&array, KIND_ARRAY) || !find_element(op, array.array, raw_input(m, op, FIELD_B), &element))
        return OUTCOME_SLOW;
    return truth_unless_thrown(consume_both(m, op), element);
}

ALWAYS_INLINE Outcome run_asserts_are_off(Machine *m, UNUSED const Fields *op)
{
    return (Outcome)(VM(m)->assertions <= 0);
}
