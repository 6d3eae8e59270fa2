/* native/facts.h: what generated C knows of each cell at each Op, and how it therefore does that Op.
 *
 * A fact is a set of kinds. Facts come from the analysis's proofs, from what Ops give, and from *guards*: tests that an
 * input is of the kind that training saw, which exit if it is not. So no fact rests on an observation alone.
 */
#pragma once

#include "runtime/vm/compiled/observe.h"
#include "runtime/vm/register/machine.h"

enum {
    MOST_TRACKED_CELLS = 192,
    ANY_KINDS = MAY_BE_ANY | MAY_BE_UNINIT | MAY_BE_REF | 1 << KIND_CLASS,
    COUNTED_KINDS = MAY_BE_STRING | MAY_BE_ARRAY | MAY_BE_OBJECT | MAY_BE_RESOURCE | MAY_BE_REF
};

typedef struct Facts {
    uint16_t cells[MOST_TRACKED_CELLS];
    bool bytes[MOST_TRACKED_CELLS]; /* it holds string_of_byte of a C variable */
} Facts;

static inline bool cell_is_tracked(int32_t offset)
{
    return (uint32_t)offset < MOST_TRACKED_CELLS * sizeof(Value);
}

static inline KindMask facts_at(const Facts *facts, int32_t offset)
{
    return cell_is_tracked(offset) ? facts->cells[offset / sizeof(Value)] : ANY_KINDS;
}

static inline bool facts_hold_byte(const Facts *facts, int32_t offset)
{
    return cell_is_tracked(offset) && facts->bytes[offset / sizeof(Value)];
}

/* A cell of which this is known has its payload in a C variable. */
static inline bool kinds_are_unboxed(KindMask kinds)
{
    return kinds == MAY_BE_INT || kinds == MAY_BE_DOUBLE;
}

typedef struct InputPlan {
    InputForm form;
    int32_t offset;
    KindMask guard; /* or 0 */
    KindMask kinds; /* after the guard */
    bool is_in_frame;
    bool is_newly_known; /* so its C variable has to be loaded */
    bool is_byte;
    bool is_widened; /* an int that is taken as a double */
} InputPlan;

typedef struct OpPlan {
    PortableOp op; /* it may be another that does the same, given the facts */
    InputPlan inputs[FIELD_COUNT];
    bool is_plain; /* see runtime/vm/compiled/plain.h */
    bool stays_inline;
    bool is_polymorphic;
    bool always_exits;
    bool rejoins; /* after its slow path */
    bool has_result;
    KindMask expected;     /* of a read that gives up on any other result, or 0 */
    KindMask expected_key; /* the same, of an iteration */
    KindMask result, overwritten;
    Facts before_results, after;
} OpPlan;

/* For an Op that is reached with `facts`. */
void plan_op(const Specimen *specimen, uint32_t index, const Facts *facts, OpPlan *plan);

Facts facts_unknown(void);
