/* runtime/vm/stitch/stitch.h: turns the register code of a hot function into machine code, one stencil after another.
 *
 * Nothing is optimized: what this saves is dispatch, whose indirect jumps a processor cannot predict in a large
 * program, and the decoding of Ops. The machine code of each Op does exactly what its handler does, on the same frame,
 * so a frame may pass between the two at any Op.
 */
#pragma once

#include "runtime/vm/code.h"
#include "runtime/vm/stitch/memory.h"

/* How many calls and turns of its loops make a function hot, unless the setting kiln.stitch_after says otherwise. */
enum {
    DEFAULT_STITCH_AFTER = 800
};

/* Whether this build has stencils. */
bool stitch_is_possible(void);

/* For the function of a frame that has run out of heat. Its register code may be made again. Where there is no memory
 * for machine code, it stays interpreted. */
void stitch_function(Vm *vm, Function *function);

/* Where the machine code of an Op starts. Without an Op, it is an entry of the function. */
typedef struct StitchedOp {
    uint32_t starts[CODE_AREAS];
    const Function *function;
    const Op *op;
} StitchedOp;

typedef VEC(StitchedOp) StitchMap;

/* For a profiler, before anything is stitched. The map grows in the order of the code. NULL without stencils. */
const StitchMap *stitch_keep_map(Vm *vm);
