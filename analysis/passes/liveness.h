/* analysis/passes/liveness.h: which locals may still be read, at each point of a function that has been rewritten.
 *
 * It takes up only locals whose release no program can observe, and no parameters, which traces show. It stays sound
 * while passes only remove stores and uses.
 */
#pragma once

#include "analysis/flow.h"

typedef uint64_t LocalSet;

typedef struct Liveness {
    const Flow *flow;
    LocalSet *bits;    /* for each tracked local; zero for one that is not taken up */
    LocalSet *live_in; /* for each block; NULL until it is solved */
    LocalSet *caught;  /* for each node: what its handlers, or those around it, may read */
    LocalSet taken_up;
    LocalSet used, used_twice; /* by the instruction of the latest step */
} Liveness;

/* Chooses the locals. */
Liveness liveness_new(const Flow *flow);

/* Does nothing the second time. */
void liveness_solve(Liveness *liveness);

static inline LocalSet liveness_bit(const Liveness *liveness, uint32_t local)
{
    return local < liveness->flow->walk.tracked_locals ? liveness->bits[local] : 0;
}

static inline bool instruction_is_store(const Instruction *instruction)
{
    return instruction->op == OP_SetLocal || instruction->op == OP_InitLocal;
}

LocalSet liveness_at_end(const Liveness *liveness, const Block *block);

/* From what is live after an instruction of the block to what is live before it. */
LocalSet liveness_step_back(Liveness *liveness, const Block *block, const Instruction *instruction, LocalSet live);
