/* bytecode/frame_state.h: what the verifier knows of a frame between two instructions, and how one changes it.
 *
 * Depths and pending calls are exact. What cells and iterators may be is a set of bits that only grows at joins, so a
 * rule that fails on the way to the fixed point would also fail there.
 */
#pragma once

#include "bytecode/marks.h"
#include "bytecode/verify.h"

typedef struct PendingCall {
    uint32_t id;         /* calls are numbered as they are found */
    uint32_t push, call; /* instructions; `call` is NO_INDEX until a path reaches one */
    uint32_t depth;      /* of the stack beneath its arguments */
    uint32_t level;      /* how many calls are pending while this is the innermost */
    struct PendingCall *parent;
} PendingCall;

typedef struct FrameState {
    const Mark *cells;     /* by depth: those that may be a reference or a class */
    const Mark *iterators; /* those that may be live */
    PendingCall *call;     /* the innermost, or NULL */
    uint32_t depth;
    bool is_generator; /* the Generator instruction has run */
} FrameState;

/* Applies `instruction`, which is number `verifier->at`, up to the point where it branches. `region` is the state at
 * the entry of the innermost region that protects it, or NULL. Beginning a call is left to the caller, which owns the
 * records. */
bool frame_state_step(const Verifier *verifier, const Instruction *instruction, FrameState *state,
                      const FrameState *region);

/* The further change on the way to the next instruction, when a branch is not taken. */
void frame_state_fall_through(const Verifier *verifier, FrameState *state);

/* Widens `known` to cover `other`, and tells whether that changed it. `place` names the join in an error. */
bool frame_state_join(const Verifier *verifier, FrameState *known, const FrameState *other, const char *place,
                      bool *changed);
