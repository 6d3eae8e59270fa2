/* runtime/vm/register/machine.h: what every register operation is written with.
 *
 * Each operation is one inline function of an Op's Fields. The interpreter reads those from the Op. In a stencil and in
 * generated C they are constants, or holes that are filled in with constants, so most tests on them vanish.
 */
#pragma once

#include "runtime/vm/constraint.h"
#include "runtime/vm/register/op.h"

typedef struct Machine {
    Vm *vm;
    Frame *frame;
    Value *place;
} Machine;

/* What generated C keeps in variables of an array in a local, until that is next written. */
typedef struct ListView {
    const Array *array;
    Value *values;
    uint64_t length; /* 0 for a map */
} ListView;

/* In a stencil, these and the data `x` and `y` are as they were when it was stitched. An inline cache lives on in the
 * Op. */
typedef struct Fields {
    Op *at;
    intptr_t a, b, c, d;
    uint8_t options, choice;
#ifdef MAKES_NATIVE_CODE
    /* Plain numbers, all of which are given, are what a C compiler takes apart fastest. */
    const struct Knowledge *known;
    int64_t payload_b, payload_c, payload_d; /* of an input that is a literal, or unboxed */
    const ListView *view;                    /* of `b`, or NULL */
#else
    bool is_stencil;
    InputForm forms[FIELD_COUNT];
    Value literals[FIELD_COUNT]; /* for INPUT_LITERAL and INPUT_INT_LITERAL */
#endif
} Fields;

/* What generated C knows of an Op, besides. */
typedef struct Knowledge {
    InputForm forms[FIELD_COUNT];
    KindMask kinds[FIELD_COUNT]; /* that each input is known to have, or 0 */
    uint16_t tags[FIELD_COUNT];  /* of an input whose payload is in the Fields, or 0 */
    bool is_byte[FIELD_COUNT];   /* its payload is that of a static string of one byte */
    KindMask expected_key;       /* of an iteration, or 0 */
    KindMask expected;           /* of what it reads, or 0 */
    bool has_x, stays_inline;
    bool is_polymorphic; /* its inline cache often misses */
    Datum x;
    const struct ListedInput *places; /* see listed.h; or NULL */
    uint32_t place_count;
} Knowledge;

#ifdef MAKES_STENCILS
#include "runtime/vm/stitch/holes.h"
#else
#define FRAME(m) ((m)->frame)
#define VM(m) ((m)->vm)
#define PLACE(m) ((m)->place)
#define AT(op) ((op)->at)
#define DATUM_Y(op) ((op)->at->y)
#endif

#ifdef MAKES_NATIVE_CODE
#define IS_STENCIL(op) true
/* Generated C has none of the forms that leave something to the Op, and is the smaller for not testing for them. */
#define HAS_FORM(op, field, form)                                                                                      \
    ((form) != INPUT_ANY && (form) != INPUT_IN_FRAME && (form) != INPUT_INT && (form) != INPUT_INT_LITERAL &&          \
     (op)->known->forms[field] == (form))
#define IS_GIVEN(op, field) ((op)->known->tags[field])
#define GIVEN(op, field)                                                                                               \
    ((Value){.integer = (field) == FIELD_B   ? (op)->payload_b                                                         \
                        : (field) == FIELD_C ? (op)->payload_c                                                         \
                                             : (op)->payload_d,                                                        \
             .tag = (op)->known->tags[field]})
#define DATUM_X(op) ((op)->known->has_x ? (op)->known->x : (op)->at->x)
#define KNOWN_KINDS(op, field) ((op)->known->kinds[field])
#define EXPECTED_KINDS(op) ((op)->known->expected)
#define EXPECTED_KEY(op) ((op)->known->expected_key)
#define STAYS_INLINE(op) ((op)->known->stays_inline)
#define VIEW_OF(op) ((op)->view)
#define IS_BYTE(op, field) ((op)->known->is_byte[field])
#define IS_POLYMORPHIC(op) ((op)->known->is_polymorphic)
#define KNOWN_PLACES(op) (op)->known->places, (op)->known->place_count
#else
#define IS_STENCIL(op) ((op)->is_stencil)
#define HAS_FORM(op, field, form) ((op)->forms[field] == (form))
                                 /* Whether the Fields have the input's value, and that value. */
#define IS_GIVEN(op, field) (HAS_FORM(op, field, INPUT_LITERAL) || HAS_FORM(op, field, INPUT_INT_LITERAL))
#define GIVEN(op, field) ((op)->literals[field])
#ifndef MAKES_STENCILS
#define DATUM_X(op) ((op)->at->x)
#endif
#define KNOWN_KINDS(op, field) 0
#define KNOWN_PLACES(op) NULL, 0
#define EXPECTED_KINDS(op) 0
#define EXPECTED_KEY(op) 0
#define IS_POLYMORPHIC(op) false
#define IS_BYTE(op, field) false
#define VIEW_OF(op) ((const ListView *)NULL)
                                 /* Whether it gives up on what its inline code does not cover, so that the kind of its result is known. */
#define STAYS_INLINE(op) false
#endif

#ifdef MAKES_FRAMELESS_CODE
/* Nothing is counted, and an operation gives up rather than pass its frame on: see runtime/vm/compiled/frameless.h. */
#define IS_FRAMELESS true
#define UNROLLED_IF_FRAMELESS _Pragma("GCC unroll 64")
#define FRAME_FOR_CACHE(m) (&(const Frame){.self = value_load(&FRAME(m)->self), .function = FRAME(m)->function})
#else
#define IS_FRAMELESS false
#define UNROLLED_IF_FRAMELESS
#define FRAME_FOR_CACHE FRAME
#endif

enum {
    /* Beside MAY_BE_OBJECT in what generated C knows of a cell. */
    MAY_BE_BORROWED = 1 << 15
};

typedef enum Outcome {
    OUTCOME_FALSE,
    OUTCOME_TRUE,
    OUTCOME_SLOW,  /* nothing has been done: run the steps */
    OUTCOME_THREW, /* the inputs are consumed, there is no result, and an exception is pending */
    OUTCOME_DONE = OUTCOME_FALSE
} Outcome;

/* Call it before anything that may allocate, free, warn or call. */
ALWAYS_INLINE void save_position(const Machine *m, const Fields *op)
{
    FRAME(m)->position = AT(op);
    VM(m)->frame = FRAME(m);
}

/* Whether the stencil is the one that expects this case. */
ALWAYS_INLINE bool expects(const Fields *op, uint8_t choice)
{
    return IS_STENCIL(op) ? op->choice == choice : choice == 0;
}

/* The interpreter has met this case, so the stencil should expect it. */
ALWAYS_INLINE void note_choice(const Fields *op, uint8_t choice)
{
    if (!IS_STENCIL(op))
        AT(op)->choice = choice;
}

/* Inputs */

ALWAYS_INLINE intptr_t field_offset(const Fields *op, Field field)
{
    if (HAS_FORM(op, field, INPUT_SELF))
        return 0;
    if (field == FIELD_B)
        return op->b;
    return field == FIELD_C ? op->c : op->d;
}

ALWAYS_INLINE Value *locate(const Machine *m, const Fields *op, Field field, bool is_written)
{
    const char *base = (const char *)FRAME(m);

    if (HAS_FORM(op, field, INPUT_ANY)) {
        const Op *at = AT(op);
        const void *fourth_base = is_written ? (const void *)PLACE(m) : at;
        const char *other = at->sources & 1 << 2 * field ? fourth_base : (const char *)FRAME(m)->self.object;
        /* Choosing without a branch: one handler serves inputs of all sources, so a branch would be mispredicted. */
        __asm__("" : "+r"(other));
        base = at->sources & 2 << 2 * field ? other : base;
    } else if (HAS_FORM(op, field, INPUT_SLOT)) {
        base = (const char *)FRAME(m)->self.object;
    } else if (HAS_FORM(op, field, INPUT_PLACE)) {
        return PLACE(m);
    }
    return (Value *)(base + field_offset(op, field));
}

/* What `b` names, in an operation that writes there. */
ALWAYS_INLINE Value *written_cell(const Machine *m, const Fields *op)
{
    return locate(m, op, FIELD_B, true);
}

/* Lets the C compiler see a kind that is known. An object is taken to have the COUNTED bit, which only `self` may lack.
 */
ALWAYS_INLINE Value value_with_kinds(Value value, KindMask kinds)
{
    if (kinds == MAY_BE_STRING || kinds == MAY_BE_ARRAY || kinds == (MAY_BE_OBJECT | MAY_BE_BORROWED))
        value.tag = (value.tag & COUNTED) | (uint64_t)__builtin_ctz(kinds);
    else if (kinds && !(kinds & (kinds - 1)))
        value.tag =
            (uint64_t)__builtin_ctz(kinds) | (kinds & (MAY_BE_OBJECT | MAY_BE_RESOURCE | MAY_BE_REF) ? COUNTED : 0);
    else if (kinds && !(kinds >> KIND_STRING))
        value.tag = (uint8_t)value.tag;
    return value;
}

/* After this test, value_with_kinds is right. */
ALWAYS_INLINE bool has_kinds(const Value *cell, KindMask kinds)
{
    KindMask plain = kinds & ~(KindMask)MAY_BE_BORROWED;

    if (plain == MAY_BE_BOOL)
        return cell->tag - KIND_FALSE <= 1;
    if (plain & (plain - 1))
        return value_is(*cell, plain);
    if (plain == MAY_BE_STRING || plain == MAY_BE_ARRAY || kinds == (MAY_BE_OBJECT | MAY_BE_BORROWED))
        return value_kind(*cell) == (Kind)__builtin_ctz(plain);
    return cell->tag == value_with_kinds(VALUE_NULL, plain).tag;
}

/* Borrowed and as it lies: it may be unset or a reference. */
ALWAYS_INLINE Value raw_input(const Machine *m, const Fields *op, Field field)
{
    Value value = IS_GIVEN(op, field) ? GIVEN(op, field) : value_load(locate(m, op, field, false));

    value = value_with_kinds(value, KNOWN_KINDS(op, field));
    return HAS_FORM(op, field, INPUT_INT) || HAS_FORM(op, field, INPUT_INT_LITERAL) ? value_int(value.integer) : value;
}

/* Of the string that an input is. Where generated C knows it for one byte, these need no load. */
ALWAYS_INLINE uint32_t input_length(UNUSED const Fields *op, UNUSED Field field, const String *string)
{
    return IS_BYTE(op, field) ? 1 : string->length;
}

ALWAYS_INLINE uint8_t input_first_byte(UNUSED const Fields *op, UNUSED Field field, const String *string)
{
    return IS_BYTE(op, field) ? byte_of_string(string) : (uint8_t)string->data[0];
}

ALWAYS_INLINE bool is_known_uncounted(const Fields *op, Field field)
{
    return HAS_FORM(op, field, INPUT_UNCOUNTED) || HAS_FORM(op, field, INPUT_INT) ||
           HAS_FORM(op, field, INPUT_INT_LITERAL);
}

ALWAYS_INLINE bool is_temp(const Fields *op, Field field)
{
    if (HAS_FORM(op, field, INPUT_ANY) || HAS_FORM(op, field, INPUT_IN_FRAME))
        return op_source(AT(op), field) == SOURCE_TEMP;
    return HAS_FORM(op, field, INPUT_TEMP) || HAS_FORM(op, field, INPUT_MOVE);
}

/* A frame's `self` may be a class, or an object that is borrowed and lacks the COUNTED bit. */
ALWAYS_INLINE bool may_be_self(const Fields *op, Field field)
{
    return HAS_FORM(op, field, INPUT_ANY) || HAS_FORM(op, field, INPUT_IN_FRAME) || HAS_FORM(op, field, INPUT_SELF);
}

ALWAYS_INLINE bool is_local(const Fields *op, Field field)
{
    if (HAS_FORM(op, field, INPUT_ANY) || HAS_FORM(op, field, INPUT_IN_FRAME))
        return op_source(AT(op), field) == SOURCE_CELL && field_offset(op, field);
    return HAS_FORM(op, field, INPUT_CELL);
}

/* Looks through a reference. False if there is no value. */
ALWAYS_INLINE bool settle(Value *value)
{
    if (UNLIKELY(value->tag == TAG_REF))
        *value = value_load(&value->ref->value);
    return LIKELY(value->tag != KIND_UNINIT);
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

/* As `settle`, for what an operation reads as its result. Generated C may expect one kind, and gives up on others. */
ALWAYS_INLINE bool settle_result(UNUSED const Fields *op, Value *value)
{
    KindMask kinds = EXPECTED_KINDS(op);

    if (!kinds)
        return settle(value);
    if (UNLIKELY(!has_kinds(value, kinds)) && !(settle(value) && has_kinds(value, kinds)))
        return false;
    *value = value_with_kinds(*value, kinds);
    return true;
}

/* Borrows the input's value. False if there is none. The temporaries that are read so are never references. */
ALWAYS_INLINE bool read_input(const Machine *m, const Fields *op, Field field, Value *value)
{
    *value = raw_input(m, op, field);
    if (may_be_self(op, field))
        return settle(value) && LIKELY(value->tag != KIND_CLASS);
    return (!HAS_FORM(op, field, INPUT_CELL) && !HAS_FORM(op, field, INPUT_SLOT)) || settle(value);
}

/* value_dup, laid out so that a counted value takes no branch. */
ALWAYS_INLINE Value hold(Value value)
{
    if (!IS_FRAMELESS && LIKELY(value_is_counted(value)))
        value.header->count++;
    return value;
}

ALWAYS_INLINE void unset_if_moved(const Machine *m, const Fields *op, Field field)
{
    if (!HAS_FORM(op, field, INPUT_TEMP))
        frame_cell(FRAME(m), field_offset(op, field))->tag = KIND_UNINIT;
}

/* Owns the input's value. False, with nothing done, if there is none. A reference in a temporary stays one. */
ALWAYS_INLINE bool take_input(const Machine *m, const Fields *op, Field field, Value *value)
{
    if (is_temp(op, field)) {
        *value = raw_input(m, op, field);
        unset_if_moved(m, op, field);
        return true;
    }
    if (!read_input(m, op, field, value))
        return false;
    if (may_be_self(op, field) && value->tag == KIND_OBJECT)
        value->tag = TAG_OBJECT;
    if (!is_known_uncounted(op, field))
        hold(*value);
    return true;
}

/* Releasing */

/* False if a destructor threw. */
bool destroy_at(Vm *vm, Frame *frame, const Op *op, Header *header);

ALWAYS_INLINE bool drop(const Machine *m, const Fields *op, Value value)
{
    return IS_FRAMELESS || UNLIKELY(!value_is_counted(value)) || LIKELY(--value.header->count) ||
           LIKELY(destroy_at(VM(m), FRAME(m), AT(op), value.header));
}

/* The same for what is known to be a string. */
ALWAYS_INLINE bool drop_string(const Machine *m, Value value)
{
    if (!IS_FRAMELESS && value_is_counted(value) && !--value.header->count)
        heap_free_class(&VM(m)->cx->heap, value.header, value.header->size_class);
    return true;
}

/* Releases an input that has been read, if it is a temporary. False if that threw. */
ALWAYS_INLINE bool consume(const Machine *m, const Fields *op, Field field)
{
    if (!is_temp(op, field))
        return true;
    Value value = value_with_kinds(value_load(frame_cell(FRAME(m), field_offset(op, field))), KNOWN_KINDS(op, field));
    unset_if_moved(m, op, field);
    return KNOWN_KINDS(op, field) == MAY_BE_STRING ? drop_string(m, value) : drop(m, op, value);
}

ALWAYS_INLINE bool consume_both(const Machine *m, const Fields *op)
{
    bool first = consume(m, op, FIELD_B);
    return consume(m, op, FIELD_C) && first;
}

#ifndef MAKES_NATIVE_CODE
/* The Fields of an Op, as the interpreter has them. */
ALWAYS_INLINE Fields fields_of(const Op *op)
{
    return (Fields){.at = (Op *)op,
                    .a = op->a,
                    .b = op->b,
                    .c = op->c,
                    .d = op->d,
                    .options = op->options,
                    .choice = op->choice,
                    .forms = {INPUT_ANY, INPUT_ANY, INPUT_ANY}};
}
#endif

/* Outcomes */

/* The outcome of an operation that has its owned result, and has then released its inputs. */
ALWAYS_INLINE Outcome result_unless_thrown(const Machine *m, bool released, Value result)
{
    if (LIKELY(released))
        return OUTCOME_DONE;
    value_release(VM(m)->cx, result);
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

ALWAYS_INLINE Outcome done_if(bool succeeded)
{
    return LIKELY(succeeded) ? OUTCOME_DONE : OUTCOME_SLOW;
}

/* Storing */

bool assign_through_ref_at(Vm *vm, Frame *frame, const Op *op, Value *cell, Value value);

/* Assigns an owned value to a variable that holds `old`. False if that threw. */
ALWAYS_INLINE bool assign_over(const Machine *m, const Fields *op, Value *cell, Value old, Value value)
{
    if (UNLIKELY(old.tag == TAG_REF))
        return !IS_FRAMELESS && assign_through_ref_at(VM(m), FRAME(m), AT(op), cell, value);
    value_store(cell, value);
    return drop(m, op, old);
}

ALWAYS_INLINE bool assign(const Machine *m, const Fields *op, Value *cell, Value value)
{
    return assign_over(m, op, cell, value_load(cell), value);
}

/* For an Op whose fields are not constants. False if releasing what the cell held threw. */
ALWAYS_INLINE bool store_result(const Machine *m, const Op *op, Value result)
{
    Value *cell = frame_cell(FRAME(m), op->a);

    if (op->overwrites)
        return assign(m, &(Fields){.at = (Op *)op}, cell, result);
    value_store(cell, result);
    return true;
}

/* As store_result, for an Op that may be told to drop it. */
ALWAYS_INLINE bool put_result(const Machine *m, const Op *op, Value result)
{
    return op->options & OPTION_DISCARDS ? drop(m, &(Fields){.at = (Op *)op}, result) : store_result(m, op, result);
}
