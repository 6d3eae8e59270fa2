/* runtime/vm/register/machine.h: what every register operation is written with.
 *
 * Each operation is one inline function. `shape` is a constant wherever it is called, so the tests on it vanish.
 */
#pragma once

#include "runtime/vm/constraint.h"
#include "runtime/vm/register/op.h"

typedef struct Machine {
    Vm *vm;
    Frame *frame;
    Value *place;
} Machine;

typedef enum Outcome {
    OUTCOME_FALSE,
    OUTCOME_TRUE,
    OUTCOME_SLOW,  /* nothing has been done: run the steps */
    OUTCOME_THREW, /* the inputs are consumed, there is no result, and an exception is pending */
    OUTCOME_DONE = OUTCOME_FALSE
} Outcome;

/* Call it before anything that may allocate, free, warn or call. */
ALWAYS_INLINE void save_position(const Machine *m, const Op *op)
{
    m->frame->position = op;
    m->vm->frame = m->frame;
}

ALWAYS_INLINE int32_t field_offset(const Op *op, Field field)
{
    if (field == FIELD_B)
        return op->b;
    return field == FIELD_C ? op->c : op->d;
}

ALWAYS_INLINE Value *locate(const Machine *m, const Op *op, Shape shape, Field field, const void *fourth_base)
{
    const char *base = (const char *)m->frame;

    if (shape == SHAPE_ANY) {
        const char *other = op->sources & 1 << 2 * field ? fourth_base : (const char *)m->frame->self.object;
        /* Choosing without a branch: one handler serves inputs of all sources, so a branch would be mispredicted. */
        __asm__("" : "+r"(other));
        base = op->sources & 2 << 2 * field ? other : base;
    }
    return (Value *)(base + field_offset(op, field));
}

ALWAYS_INLINE Value *input_cell(const Machine *m, const Op *op, Shape shape, Field field)
{
    return locate(m, op, shape, field, op);
}

/* What `b` names, in an operation that writes there. */
ALWAYS_INLINE Value *written_cell(const Machine *m, const Op *op, Shape shape)
{
    return locate(m, op, shape, FIELD_B, m->place);
}

/* Borrowed and as it lies: it may be unset or a reference. */
ALWAYS_INLINE Value raw_input(const Machine *m, const Op *op, Shape shape, Field field)
{
    if (shape == SHAPE_CELL_INT && field == FIELD_C)
        return value_int(op->x.integer);
    return value_load(input_cell(m, op, shape, field));
}

enum {
    /* What a cell may hold in place of a value. A frame without $this has a class there. */
    NOT_A_VALUE = MAY_BE_UNINIT | MAY_BE_REF | 1 << KIND_CLASS
};

/* Looks through a reference. False if there is no value. */
ALWAYS_INLINE bool settle(Value *value)
{
    if (UNLIKELY(value_is(*value, NOT_A_VALUE))) {
        if (value->tag != TAG_REF)
            return false;
        *value = value_load(&value->ref->value);
    }
    return true;
}

/* The same, and false unless the value is of this kind. */
ALWAYS_INLINE bool settle_as(Value *value, Kind kind)
{
    if (LIKELY(value_kind(*value) == kind))
        return true;
    if (value->tag != TAG_REF)
        return false;
    *value = value_load(&value->ref->value);
    return value_kind(*value) == kind;
}

/* Owns a settled value that was borrowed from a cell. A borrowed $this lacks the COUNTED bit. */
ALWAYS_INLINE Value own(Value value)
{
    if (value.tag == KIND_OBJECT)
        value.tag = TAG_OBJECT;
    return value_dup(value);
}

/* Owns the value in `cell`. False, with nothing done, if there is none. A reference in a temporary stays one. */
ALWAYS_INLINE bool take_cell(Value *cell, bool is_temp, Value *value)
{
    *value = value_load(cell);
    if (is_temp) {
        cell->tag = KIND_UNINIT;
        return true;
    }
    if (UNLIKELY(value_is(*value, NOT_A_VALUE | MAY_BE_OBJECT))) {
        if (value_kind(*value) == KIND_OBJECT)
            value->tag = TAG_OBJECT;
        else if (!settle(value))
            return false;
    }
    value_dup(*value);
    return true;
}

ALWAYS_INLINE bool is_temp(const Op *op, Field field)
{
    return (op->sources & 3 << 2 * field) == SOURCE_TEMP << 2 * field;
}

ALWAYS_INLINE bool take_input(const Machine *m, const Op *op, Shape shape, Field field, Value *value)
{
    return take_cell(input_cell(m, op, shape, field), is_temp(op, field), value);
}

ALWAYS_INLINE bool cell_has_value(const Value *cell)
{
    return !value_is(value_load(cell), NOT_A_VALUE & ~MAY_BE_REF);
}

/* False if a destructor threw. */
bool destroy_at(Vm *vm, Frame *frame, const Op *op, Header *header);

ALWAYS_INLINE bool drop(const Machine *m, const Op *op, Value value)
{
    return !value_is_counted(value) || LIKELY(--value.header->count) || destroy_at(m->vm, m->frame, op, value.header);
}

/* Releases an input that has been read, if it is a temporary. False if that threw. */
ALWAYS_INLINE bool consume(const Machine *m, const Op *op, Shape shape, Field field)
{
    if ((shape == SHAPE_CELL_INT && field == FIELD_C) || !is_temp(op, field))
        return true;
    Value *cell = frame_cell(m->frame, field_offset(op, field));
    Value value = value_load(cell);
    cell->tag = KIND_UNINIT;
    return drop(m, op, value);
}

ALWAYS_INLINE bool consume_both(const Machine *m, const Op *op, Shape shape)
{
    bool first = consume(m, op, shape, FIELD_B);
    return consume(m, op, shape, FIELD_C) && first;
}

/* The outcome of an operation that has its owned result, and has then released its inputs. */
ALWAYS_INLINE Outcome result_unless_thrown(const Machine *m, bool released, Value result)
{
    if (LIKELY(released))
        return OUTCOME_DONE;
    value_release(m->vm->cx, result);
    return OUTCOME_THREW;
}

ALWAYS_INLINE Outcome truth_unless_thrown(bool released, bool truth)
{
    if (UNLIKELY(!released))
        return OUTCOME_THREW;
    return truth ? OUTCOME_TRUE : OUTCOME_FALSE;
}

ALWAYS_INLINE Outcome done_unless_thrown(bool released)
{
    return LIKELY(released) ? OUTCOME_DONE : OUTCOME_THREW;
}

bool assign_through_ref_at(Vm *vm, Frame *frame, const Op *op, Value *cell, Value value);

/* Assigns an owned value to a variable that holds something counted. False if that threw. */
ALWAYS_INLINE bool assign_over(const Machine *m, const Op *op, Value *cell, Value value)
{
    Value old = value_load(cell);

    if (UNLIKELY(old.tag == TAG_REF))
        return assign_through_ref_at(m->vm, m->frame, op, cell, value);
    value_store(cell, value);
    return LIKELY(--old.header->count) || destroy_at(m->vm, m->frame, op, old.header);
}

ALWAYS_INLINE bool assign(const Machine *m, const Op *op, Value *cell, Value value)
{
    if (value_is_counted(value_load(cell)))
        return assign_over(m, op, cell, value);
    value_store(cell, value);
    return true;
}

/* A result goes to a dead cell or to a local, with the same code: `mode` masks the old COUNTED bit. */
ALWAYS_INLINE bool put_result(const Machine *m, const Op *op, Value result)
{
    Value *cell = frame_cell(m->frame, op->a);

    if (UNLIKELY((uint8_t)(cell->tag >> 8) & op->mode))
        return assign_over(m, op, cell, result);
    value_store(cell, result);
    return true;
}
