/* runtime/vm/register/op_strings.h: register operations that build and print strings. */
#pragma once

#include "runtime/vm/output.h"
#include "runtime/vm/register/listed.h"
#include "value/number_text.h"

/* NULL, with nothing done, where the steps are needed. It may throw. */
String *join_inputs(Vm *vm, Frame *frame, const InputList *list);

/* `a . b` where converting them raises nothing, or NULL. `left` is consumed if `takes_left`. */
String *concat_plain_values(Context *cx, Value left, Value right, bool takes_left);

/* Consumes the input `b`, and gives it as a string, or KIND_UNINIT if there is none. It may throw. */
Value input_to_string(Vm *vm, Frame *frame, const Op *op);

ALWAYS_INLINE Outcome run_to_string(Machine *m, const Fields *op, Value *result)
{
    Value value = value_deref(raw_input(m, op, FIELD_B));

    if (value_kind(value) == KIND_STRING)
        return take_input(m, op, FIELD_B, result) ? OUTCOME_DONE : OUTCOME_SLOW;
    save_position(m, op);
    if (value.tag == KIND_INT) {
        *result = value_string(string_from_int(VM(m)->cx, value.integer));
        return OUTCOME_DONE;
    }
    *result = input_to_string(VM(m), FRAME(m), AT(op));
    return result->tag == KIND_UNINIT ? OUTCOME_SLOW : result_unless_thrown(m, !vm_threw(VM(m)), *result);
}

ALWAYS_INLINE Outcome run_concat(Machine *m, const Fields *op, Value *result)
{
    bool takes_left = is_temp(op, FIELD_B);

    save_position(m, op);
    String *joined = concat_plain_values(VM(m)->cx, raw_input(m, op, FIELD_B), raw_input(m, op, FIELD_C), takes_left);
    if (UNLIKELY(!joined))
        return OUTCOME_SLOW;
    if (takes_left)
        unset_if_moved(m, op, FIELD_B);
    consume(m, op, FIELD_C);
    *result = value_string(joined);
    return OUTCOME_DONE;
}

/* The inputs are `x`. */
ALWAYS_INLINE Outcome run_join(Machine *m, const Fields *op, Value *result)
{
    const Listed inputs = {DATUM_X(op).list, KNOWN_PLACES(op)};

    save_position(m, op);
    String *joined = inputs.places ? join_listed(VM(m), FRAME(m), inputs) : join_inputs(VM(m), FRAME(m), inputs.list);
    if (UNLIKELY(!joined))
        return OUTCOME_SLOW;
    *result = value_string(joined);
    return result_unless_thrown(m, !vm_threw(VM(m)), *result);
}

/* An output handler may change any variable, so the text is held meanwhile. */
ALWAYS_INLINE Outcome run_echo(Machine *m, const Fields *op)
{
    Value text;
    Outcome outcome = run_to_string(m, op, &text);

    if (UNLIKELY(outcome != OUTCOME_DONE))
        return outcome;
    save_position(m, op);
    output_write(VM(m), string_slice(text.string));
    drop(m, op, text);
    return done_unless_thrown(!vm_threw(VM(m)));
}

ALWAYS_INLINE bool append_byte_in_place(String *string, char byte)
{
    if (string->header.count != 1 || string->length >= string_capacity(string))
        return false;
    string->data[string->length++] = byte;
    string->data[string->length] = '\0';
    string->hash = 0;
    string->header.flags = 0;
    return true;
}

/* `b .= c`, where `b` is a string. */
ALWAYS_INLINE Outcome run_concat_to(Machine *m, const Fields *op)
{
    Value *place = place_deref(written_cell(m, op));
    Value tail = raw_input(m, op, FIELD_C);

    if (UNLIKELY(value_kind(*place) != KIND_STRING))
        return OUTCOME_SLOW;
    if (tail.tag == KIND_STRING && input_length(op, FIELD_C, tail.string) == 1 &&
        append_byte_in_place(place->string, (char)input_first_byte(op, FIELD_C, tail.string)))
        return OUTCOME_DONE;

    save_position(m, op);
    String *joined = concat_plain_values(VM(m)->cx, value_load(place), tail, true);
    if (UNLIKELY(!joined))
        return OUTCOME_SLOW;
    value_store(place, value_string(joined));
    consume(m, op, FIELD_C);
    return OUTCOME_DONE;
}
