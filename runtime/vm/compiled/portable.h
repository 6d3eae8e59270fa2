/* runtime/vm/compiled/portable.h: register code without what belongs to one run: addresses, caches and class numbers.
 *
 * None of these structs has padding, so they are hashed and stored as they lie.
 */
#pragma once

#include "runtime/vm/register/op.h"

typedef enum PortableFlags {
    /* The field is the same in every run, and never changes. Otherwise it is 0 here, and has to be read from the Op. */
    PORTABLE_C = 1,
    PORTABLE_D = 2,
    PORTABLE_X = 4,
    PORTABLE_STARTS_GROUP = 8,
    PORTABLE_IS_COLD = 16,
    PORTABLE_RESUMES = 32 /* a generator goes on here */
} PortableFlags;

typedef struct PortableInput {
    int64_t payload; /* of a literal number */
    int32_t offset;
    uint16_t source;
    uint16_t tag; /* of a literal */
} PortableInput;

typedef struct PortableOp {
    uint8_t kind, variant, sources, proofs, options, choice, overwrites, flags;
    int32_t a, b, c, d;
    int64_t x;
    PortableInput literals[FIELD_COUNT];
    uint32_t top; /* of the stack, if it starts a group */
    /* Its InputList. For a Switch or a Steps, each `offset` is the index of an Op that it may go to. */
    uint32_t first_item, item_count;
    uint32_t step;
} PortableOp;

typedef struct PortableFrame {
    uint32_t direct_min, direct_span, parameter_count;
    uint32_t starts[AREA_COUNT + 1];
    uint32_t shares_locals; /* other code can reach them by name */
} PortableFrame;

typedef struct PortableCode {
    PortableFrame frame;
    VEC(PortableOp) ops;
    VEC(PortableInput) items;
} PortableCode;

/* A second lowering of a function, which only compiled code runs. */
typedef struct HintedCode {
    const uint8_t *hints;
    Op *ops;
    uint32_t op_count;
    const Op **starts; /* for each step, as Step.op */
} HintedCode;

PortableCode portable_describe(const Function *function, const HintedCode *hinted, Arena *arena);
uint64_t portable_hash(const PortableCode *code);
