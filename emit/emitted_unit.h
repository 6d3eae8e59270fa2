/* emit/emitted_unit.h: what emitting a unit hands to the linker. It is private to this layer. */
#pragma once

#include "bytecode/format.h"
#include "emit/emit.h"
#include "emit/encoder.h"

/* A name for one of the repo's indexes. */
typedef struct Export {
    SectionId section;
    uint32_t name; /* a literal's id */
    uint32_t index;
} Export;

struct EmittedUnit {
    Arena arena;
    int32_t priority;
    UnitRow row; /* but for its offset */
    LiteralList literals;
    VEC(Export) exports;
    IndexList piece_bounds;
    Buffer pieces;
    RangesPlace *ranges; /* for each function */
};
