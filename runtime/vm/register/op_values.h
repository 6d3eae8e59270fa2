/* runtime/vm/register/op_values.h: register operations that move values between cells. */
#pragma once

#include "runtime/vm/register/machine.h"

/* The uncounted value with payload `x` and tag `c`. */
ALWAYS_INLINE Outcome run_literal(UNUSED Machine *m, const Op *op, UNUSED Shape shape, Value *result)
{
    *result = (Value){.integer = op->x.integer, .tag = (uint32_t)op->c};
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_copy(Machine *m, const Op *op, Shape shape, Value *result)
{
    return take_input(m, op, shape, FIELD_B, result) ? OUTCOME_DONE : OUTCOME_SLOW;
}

/* Copies the first `count` inputs, none a temporary, to the dead cells from `a` on. */
ALWAYS_INLINE Outcome copy_several(Machine *m, const Op *op, Shape shape, Field count)
{
    Value values[FIELD_COUNT];

#pragma GCC unroll 3
    for (Field field = 0; field < count; field++) {
        values[field] = raw_input(m, op, shape, field);
        if (!settle(&values[field]))
            return OUTCOME_SLOW;
    }
#pragma GCC unroll 3
    for (Field field = 0; field < count; field++)
        value_store(frame_cell(m->frame, op->a) + field, own(values[field]));
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_copy_two(Machine *m, const Op *op, Shape shape)
{
    return copy_several(m, op, shape, 2);
}

ALWAYS_INLINE Outcome run_copy_three(Machine *m, const Op *op, Shape shape)
{
    return copy_several(m, op, shape, 3);
}

/* The cell `b` of the stack, whatever it holds. */
ALWAYS_INLINE Outcome run_dup(Machine *m, const Op *op, UNUSED Shape shape, Value *result)
{
    *result = value_dup(value_load(frame_cell(m->frame, op->b)));
    return OUTCOME_DONE;
}

/* Assigns `c` to the local `b`, and gives it as well. */
ALWAYS_INLINE Outcome run_assign_and_keep(Machine *m, const Op *op, Shape shape, Value *result)
{
    Value *local = frame_cell(m->frame, op->b);

    if (local->tag == TAG_REF || !take_input(m, op, shape, FIELD_C, result))
        return OUTCOME_SLOW;
    return result_unless_thrown(m, assign(m, op, local, value_dup(*result)), *result);
}

/* Unsets the cell `b`. */
ALWAYS_INLINE Outcome run_release(Machine *m, const Op *op, UNUSED Shape shape)
{
    Value *cell = frame_cell(m->frame, op->b);
    Value value = value_load(cell);

    cell->tag = KIND_UNINIT;
    return done_unless_thrown(drop(m, op, value));
}

/* Releases the cells from `b` up to `c`: the temporaries that a chain of Ops has only borrowed. */
ALWAYS_INLINE Outcome run_release_range(Machine *m, const Op *op, UNUSED Shape shape)
{
    bool released = true;

    for (int32_t offset = op->b; offset < op->c; offset += (int32_t)sizeof(Value))
        released &= drop(m, op, value_load(frame_cell(m->frame, offset)));
    return done_unless_thrown(released);
}

/* The same, and then gives the chain's result, which has waited in the cell `d`. */
ALWAYS_INLINE Outcome run_finish(Machine *m, const Op *op, Shape shape, Value *result)
{
    *result = value_load(frame_cell(m->frame, op->d));
    return result_unless_thrown(m, run_release_range(m, op, shape) == OUTCOME_DONE, *result);
}

/* A reference to the local or element `b`, or to a property that has no type. */
ALWAYS_INLINE Outcome run_box(Machine *m, const Op *op, Shape shape, Value *result)
{
    Value *place = written_cell(m, op, shape);

    if (place->tag != TAG_REF) {
        if (place->tag == KIND_UNINIT && op_source(op, FIELD_B) != SOURCE_CELL)
            return OUTCOME_SLOW;
        save_position(m, op);
        place_box(m->vm->cx, place);
    }
    *result = value_dup(value_load(place));
    return OUTCOME_DONE;
}
