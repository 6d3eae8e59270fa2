/* runtime/vm/register/attempt.h: what fallbacks and routines read their Op's inputs with. */
#pragma once

#include "runtime/vm/register/machine.h"

/* An Op that is being run outside the interpreter. */
typedef struct Attempt {
    Machine m;
    Fields fields;
} Attempt;

ALWAYS_INLINE Attempt attempt_at(Vm *vm, Frame *frame, const Op *op)
{
    return (Attempt){{vm, frame, NULL}, fields_of(op)};
}

/* Borrowed; KIND_UNINIT if there is none. */
ALWAYS_INLINE Value peek(const Attempt *at, Field field)
{
    Value value;
    return read_input(&at->m, &at->fields, field, &value) ? value : VALUE_UNINIT;
}

/* For an input that has a value. Taking the first commits the Op. */
ALWAYS_INLINE Value take(const Attempt *at, Field field)
{
    Value value = VALUE_NULL;

    save_position(&at->m, &at->fields);
    take_input(&at->m, &at->fields, field, &value);
    return UNLIKELY(value.tag == TAG_REF) ? value_unbox_take(at->m.vm->cx, value) : value;
}
