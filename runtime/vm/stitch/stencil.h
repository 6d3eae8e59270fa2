/* runtime/vm/stitch/stencil.h: stencils: pieces of x86-64 code with holes in them, which are copied and filled in to
 * make a function's machine code (Xu and Kjolstad, "Copy-and-Patch Compilation", 2021).
 *
 * When Kiln is built, stencils.c compiles each register operation once for each case that ops.def lists. shape.awk
 * splits each result into a hot and a cold part, and kiln-stencils packs them into the table that is declared here.
 *
 * Machine code keeps the Vm, the frame and Machine.place in registers that C preserves, and nothing else between two
 * stencils but the result that one hands to the next. All stencils of a function share one area for spills.
 */
#pragma once

#include "base/common.h"
#include "runtime/vm/register/kinds.h"

/* shape.awk has this number too. With a return address it keeps the stack aligned. */
#define SPILL_BYTES 72

// clang-format off
/* X(name): a stencil refers to each as the symbol hole_name. */
#define HOLES(X) \
    X(a) X(b) X(c) X(d) X(x) X(y) X(op) X(payload_b) X(payload_c) X(payload_d) X(tag_b) X(tag_c) X(tag_d) X(base) \
    X(next) X(taken) X(slow) X(threw)
// clang-format on

typedef enum Hole {
#define HOLE(name) HOLE_##name,
    HOLES(HOLE)
#undef HOLE
    HOLE_OWN_HOT,
    HOLE_OWN_COLD,
    HOLE_FIRST_SYMBOL /* from here on, the entries of `stencil_symbols` */
} Hole;

typedef enum PatchKind {
    PATCH_32,
    PATCH_64,
    PATCH_RELATIVE
} PatchKind;

typedef struct Patch {
    uint16_t offset; /* in the hot part and then the cold part */
    uint8_t kind, hole;
    int32_t addend;
} Patch;

/* The hot part runs on into whatever is copied after it. */
typedef struct Stencil {
    uint64_t key;
    uint32_t first_byte, first_patch;
    uint16_t hot_size, cold_size, patch_count;
} Stencil;

/* The keys of the stencils that are not those of ops.def's functions. */
typedef enum Piece {
    PIECE_CALLED_COLD = 1, /* the entry of every function that has no machine code */
    PIECE_GAVE_UP,
    PIECE_THREW,
    PIECE_GUARD_ENTRY,
    PIECE_ENTER_SLOWLY,
    PIECE_PUT,
    PIECE_PUT_OVER,
    PIECE_DISCARD,
    PIECE_NEGATE,
    PIECE_JUMP,
    PIECE_POLL,
    PIECE_CALL_SLOWLY,
    PIECE_STEPS,
    PIECE_WAIT,
    PIECE_INTERPRET
} Piece;

typedef struct StencilCase {
    RegisterOp kind;
    InputForm forms[FIELD_COUNT];
    Variant variant;
    uint8_t options, choice;
} StencilCase;

static inline uint64_t stencil_key(StencilCase which)
{
    uint64_t key = (uint64_t)which.kind + 1;

    for (Field field = 0; field < FIELD_COUNT; field++)
        key = key << 8 | which.forms[field];
    return ((key << 8 | which.variant) << 8 | which.options) << 8 | which.choice;
}

/* Sorted by key. There are none where Kiln was built for another processor, or by another compiler than gcc. */
extern const Stencil stencils[];
extern const uint32_t stencil_count;
extern const Patch stencil_patches[];
extern const uint8_t stencil_bytes[];

/* The functions and data of the runtime that stencils use. */
extern const void *const stencil_symbols[];
extern const uint32_t stencil_symbol_count;
