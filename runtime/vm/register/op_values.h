/* runtime/vm/register/op_values.h: register operations that move values between cells. */
#pragma once

#include "runtime/vm/register/machine.h"
#include "runtime/vm/variables.h"

/* The uncounted value with payload `x` and tag `c`. */
ALWAYS_INLINE Outcome run_literal(UNUSED Machine *m, const Fields *op, Value *result)
{
    *result = (Value){.integer = DATUM_X(op).integer, .tag = (uint64_t)op->c};
    return OUTCOME_DONE;
}

ALWAYS_INLINE Outcome run_copy(Machine *m, const Fields *op, Value *result)
{
    return done_if(take_input(m, op, FIELD_B, result));
}

/* The cell `b` of the stack, whatever it holds. */
ALWAYS_INLINE Outcome run_dup(Machine *m, const Fields *op, Value *result)
{
    *result = hold(value_load(frame_cell(FRAME(m), op->b)));
    return OUTCOME_DONE;
}

/* Assigns `c` to the local `b`, and gives it as well. */
ALWAYS_INLINE Outcome run_assign_and_keep(Machine *m, const Fields *op, Value *result)
{
    Value *local = frame_cell(FRAME(m), op->b);

    if (UNLIKELY(local->tag == TAG_REF) || !take_input(m, op, FIELD_C, result))
        return OUTCOME_SLOW;
    return result_unless_thrown(m, assign(m, op, local, hold(*result)), *result);
}

/* Unsets the cell `b`. */
ALWAYS_INLINE Outcome run_release(Machine *m, const Fields *op)
{
    Value *cell = frame_cell(FRAME(m), op->b);
    Value value = value_load(cell);

    cell->tag = KIND_UNINIT;
    return done_unless_thrown(drop(m, op, value));
}

/* Releases the cells from `b` up to `c`: the temporaries that a chain of Ops has only borrowed. */
ALWAYS_INLINE Outcome run_release_range(Machine *m, const Fields *op)
{
    bool released = true;

    for (intptr_t offset = op->b; offset < op->c; offset += (intptr_t)sizeof(Value))
        released &= drop(m, op, value_load(frame_cell(FRAME(m), offset)));
    return done_unless_thrown(released);
}

/* The same, and then gives the chain's result, which has waited in the cell `d`. */
ALWAYS_INLINE Outcome run_finish(Machine *m, const Fields *op, Value *result)
{
    *result = value_load(frame_cell(FRAME(m), op->d));
    return result_unless_thrown(m, run_release_range(m, op) == OUTCOME_DONE, *result);
}

/* Makes a place a reference. `cache` describes the property that it is, or is NULL. */
void box_place(Vm *vm, Value *place, const PropertyCache *cache);

/* A reference to the local or element `b`, or to the property that `x` describes. */
ALWAYS_INLINE Outcome run_box(Machine *m, const Fields *op, Value *result)
{
    Value *place = written_cell(m, op);

    if (place->tag != TAG_REF) {
        if (!is_local(op, FIELD_B) && UNLIKELY(place->tag == KIND_UNINIT))
            return OUTCOME_SLOW;
        save_position(m, op);
        box_place(VM(m), place, DATUM_X(op).property);
    }
    place->header->count++;
    *result = value_ref(place->ref);
    return OUTCOME_DONE;
}

/* Calls `x`, which is one of runtime/vm/register/fallbacks.h. */
ALWAYS_INLINE Outcome run_routine(Machine *m, const Fields *op, Value *result)
{
    save_position(m, op);
    *result = AT(op)->x.routine(VM(m), FRAME(m), AT(op));
    return result->tag == KIND_UNINIT ? OUTCOME_SLOW : result_unless_thrown(m, !vm_threw(VM(m)), *result);
}

/* The global variable that `x` names, if it is set. */
ALWAYS_INLINE Outcome run_place_global(Machine *m, const Fields *op)
{
    save_position(m, op);
    PLACE(m) = variable_find(VM(m), &VM(m)->globals, DATUM_X(op).string);
    return done_if(PLACE(m));
}

ALWAYS_INLINE Outcome run_peek_global(Machine *m, const Fields *op, Value *result)
{
    if (run_place_global(m, op) != OUTCOME_DONE)
        return OUTCOME_SLOW;
    *result = value_deref(value_load(PLACE(m)));
    return OUTCOME_DONE;
}

/* Binds the local `b` to the static variable at `x`, which is a reference. */
ALWAYS_INLINE Outcome run_bind_static(Machine *m, const Fields *op)
{
    Value *local = frame_cell(FRAME(m), op->b);
    Value old = value_load(local);

    value_store(local, hold(value_ref(DATUM_X(op).place->ref)));
    return done_unless_thrown(drop(m, op, old));
}

/* `x` maps the keys, which are all of kind `c`, to displacements, and `a` is the default's. */
ALWAYS_INLINE const Op *run_switch(const Machine *m, const Fields *op)
{
    Value subject = value_deref(raw_input(m, op, FIELD_B));

    if (UNLIKELY(value_kind(subject) != (Kind)op->c))
        return AT(op) + 1;
    const Value *found = subject.tag == KIND_INT ? array_find_index(DATUM_X(op).table, subject.integer)
                                                 : array_find_name(DATUM_X(op).table, subject.string);
    return op_displaced(AT(op), found ? found->integer : AT(op)->a);
}
