/* bytecode/frame_layout.h: where a function's values lie in its frame, as its inferred types decide.
 *
 * A frame is a run of 16-byte cells, in these areas:
 *
 *     activation record | parameters | counted | unset | ints | doubles | scalars | extras | iterators | stack
 *
 * Entry clears the counted and unset areas, and return and unwinding release only parameters and counted locals.
 * The other locals are never read before they are written, and never hold anything counted, so nothing visits them.
 * Typed instructions use the payload of an int or a double alone. Its cell still has room for a tag, which they keep
 * valid: one more store costs less than the extra instruction that would box it for an untyped consumer.
 */
#pragma once

#include "bytecode/body.h"

typedef enum FrameArea {
    AREA_PARAMETERS,
    AREA_COUNTED, /* a closure's function keeps its Closure in the last of these */
    AREA_UNSET,
    AREA_INTS,
    AREA_DOUBLES,
    AREA_SCALARS,
    AREA_EXTRAS,
    AREA_ITERATORS,
    AREA_STACK, /* its last cell is scratch space for register code */
    AREA_COUNT
} FrameArea;

enum {
    EXTRAS_CELLS = 2,
    MAX_FRAME_CELLS = 1 << 26
};

/* Offsets are in bytes from the start of the activation record. */
typedef struct FrameLayout {
    uint32_t starts[AREA_COUNT + 1]; /* the last is the size of the frame */
    uint32_t first_counted;          /* no parameter below this holds anything counted once it has been checked */
    uint32_t *locals;
} FrameLayout;

/* False if the frame would have more than MAX_FRAME_CELLS. */
bool frame_layout_compute(FrameLayout *layout, const FuncInfo *info, const Body *body, Arena *arena);
