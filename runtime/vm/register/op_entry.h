/* runtime/vm/register/op_entry.h: register operations with which a function starts, checks types, and ends. */
#pragma once

#include "runtime/vm/closure.h"
#include "runtime/vm/enter.h"
#include "runtime/vm/generator.h"
#include "runtime/vm/register/op_tests.h"

enum {
    /* A `choice` below this is a number of cells. This one stands for any number. */
    CHOICE_MANY_CELLS = 4
};

/* Unsets the parameters that were not passed, of the `b` that there are. */
ALWAYS_INLINE Outcome run_clear_omitted(Machine *m, const Fields *op)
{
    for (intptr_t i = FRAME(m)->argc; !IS_FRAMELESS && i < op->b; i++)
        FRAME(m)->cells[i].tag = KIND_UNINIT;
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_has_arguments(Machine *m, const Fields *op)
{
    return (Outcome)(FRAME(m)->argc == (uint32_t)op->b);
}

/* The checks give up unless `b` meets a declared type as it is. They consume nothing. */

/* It is of the kind `d`. */
ALWAYS_INLINE Outcome run_check_kind(Machine *m, const Fields *op)
{
    Value value = raw_input(m, op, FIELD_B);
    return done_if(LIKELY(value_kind(value) == (uint8_t)op->d) ||
                   (value.tag == TAG_REF && value_kind(value.ref->value) == (uint8_t)op->d));
}

/* It is of one of the kinds `d`. */
ALWAYS_INLINE Outcome run_check_kinds(Machine *m, const Fields *op)
{
    Value value = raw_input(m, op, FIELD_B);
    return done_if(LIKELY(value_is(value, (KindMask)op->d)) || value_is(value_deref(value), (KindMask)op->d));
}

/* The same, or it passes a ClassTest. */
ALWAYS_INLINE Outcome run_check_class(Machine *m, const Fields *op)
{
    Value value = raw_input(m, op, FIELD_B);

    if (!settle_as(&value, KIND_OBJECT))
        return done_if(value_is(value, (KindMask)op->d));
    return done_if(passes_class_test(op, value.object->class));
}

/* Any other type: that of parameter `c` - 1, or the return type for 0. `d` has its kinds, and `x` caches a class. */
ALWAYS_INLINE Outcome run_check_constraint(Machine *m, const Fields *op)
{
    Value value = raw_input(m, op, FIELD_B);

    return done_if(value_is(value, (KindMask)op->d) ||
                   (value_kind(value) == KIND_OBJECT && value.object->class == DATUM_X(op).admitted) ||
                   cache_frame_admits(VM(m), FRAME_FOR_CACHE(m), AT(op), value));
}

/* Makes the array of the variadic parameter `c` - 1. It gives up unless each argument passes run_check_constraint's
 * test. With OPTION_KEEPS the function may change that parameter. */
bool gather_rest_at(Vm *vm, Frame *frame, Op *op);

ALWAYS_INLINE Outcome run_gather_rest(Machine *m, const Fields *op)
{
    return done_if(gather_rest_at(VM(m), FRAME(m), AT(op)));
}

/* Unsets cells from `b` on: one more than `choice`, or for CHOICE_MANY_CELLS those up to `c`. */
ALWAYS_INLINE Outcome run_clear_locals(Machine *m, const Fields *op)
{
    Value *first = frame_cell(FRAME(m), op->b);

    if (op->choice == CHOICE_MANY_CELLS) {
        UNROLLED_IF_FRAMELESS
        for (intptr_t offset = op->b; offset < op->c; offset += (intptr_t)sizeof(Value))
            frame_cell(FRAME(m), offset)->tag = KIND_UNINIT;
        return OUTCOME_DONE;
    }
#pragma GCC unroll 4
    for (int i = 0; i <= op->choice; i++)
        first[i].tag = KIND_UNINIT;
    return OUTCOME_DONE;
}

/* What the Closure, which is still the frame's `self`, has at offset `b`. */
ALWAYS_INLINE Outcome run_capture(Machine *m, const Fields *op, Value *result)
{
    *result = hold(value_load((const Value *)((const char *)FRAME(m)->self.object + op->b)));
    return OUTCOME_DONE;
}

/* The Closure goes to the cell `b`. */
ALWAYS_INLINE Outcome run_enter_closure(Machine *m, const Fields *op)
{
    frame_adopt_closure(FRAME(m), frame_cell(FRAME(m), op->b));
    return OUTCOME_DONE;
}

/* As destroy_at, for a frame that traces no longer show. */
bool destroy_while_leaving(Vm *vm, Frame *frame, const Op *op, Header *header);

ALWAYS_INLINE bool release_on_return(const Machine *m, const Fields *op, const Value *cell)
{
    return IS_FRAMELESS || UNLIKELY(!value_is_counted(*cell)) || LIKELY(--cell->header->count) ||
           LIKELY(destroy_while_leaving(VM(m), FRAME(m), AT(op), cell->header));
}

ALWAYS_INLINE Outcome run_take_result(Machine *m, const Fields *op, Value *result)
{
    return done_if(LIKELY(!(FRAME(m)->flags & ~(uint32_t)(FRAME_KEEPS_REF | FRAME_DYNAMIC | FRAME_ENTRY |
                                                          FRAME_GENERATOR | FRAME_SPARE_ARGUMENT))) &&
                   take_input(m, op, FIELD_B, result));
}

/* Gives `b`, and releases cells from `a` on: `choice` of them, or for CHOICE_MANY_CELLS those up to `c`. Even if that
 * throws there is a result. */
ALWAYS_INLINE Outcome run_return(Machine *m, const Fields *op, Value *result)
{
    const Value *first = frame_cell(FRAME(m), op->a);
    bool released = true;

    if (run_take_result(m, op, result) != OUTCOME_DONE)
        return OUTCOME_SLOW;
    if (op->choice == CHOICE_MANY_CELLS) {
        for (const Value *cell = first; cell < frame_cell(FRAME(m), op->c); cell++)
            released &= release_on_return(m, op, cell);
    } else {
#pragma GCC unroll 3
        for (int i = 0; i < op->choice; i++)
            released &= release_on_return(m, op, &first[i]);
    }
    if (op->options & OPTION_HAS_SELF)
        released &= release_on_return(m, op, &FRAME(m)->self);
    return done_unless_thrown(released);
}

/* In each of the rest, `x` is the step. */

ALWAYS_INLINE Outcome run_generator(Machine *m, const Fields *op, Value *result)
{
    save_position(m, op);
    *result = generator_create(VM(m), FRAME(m), DATUM_X(op).step);
    return OUTCOME_DONE;
}

/* The value is `b`, and with OPTION_HAS_KEY the key is `c`. The frame has its Generator at the offset `a`. */
ALWAYS_INLINE Outcome run_yield(Machine *m, const Fields *op)
{
    Yielder *yielder = yielder_of(*(Object **)frame_cell(FRAME(m), op->a));
    Value key = VALUE_UNINIT, value;

    if (UNLIKELY(yielder->is_closing) || !read_input(m, op, FIELD_B, &value) ||
        ((op->options & OPTION_HAS_KEY) && !take_input(m, op, FIELD_C, &key)))
        return OUTCOME_SLOW;
    take_input(m, op, FIELD_B, &value);
    key = yielder_note_key(yielder, op->options & OPTION_HAS_KEY, key);

    Value old = value_load(&yielder->value);
    value_store(&yielder->value, value);
    bool released = drop(m, op, old);
    old = value_load(&yielder->key);
    value_store(&yielder->key, key);
    if (!drop(m, op, old) || !released)
        return OUTCOME_THREW;
    FRAME(m)->position = step_position(DATUM_X(op).step);
    yielder->state = GENERATOR_SUSPENDED;
    return OUTCOME_DONE;
}

/* Of `b`. */
ALWAYS_INLINE Outcome run_yield_from(Machine *m, const Fields *op)
{
    Value source;

    if (!read_input(m, op, FIELD_B, &source) || !generator_delegate_plainly(VM(m), FRAME(m), DATUM_X(op).step, source))
        return OUTCOME_SLOW;
    /* The generator holds it too, so this frees nothing. */
    consume(m, op, FIELD_B);
    return OUTCOME_DONE;
}
