/* runtime/vm/enter.h: the two ends of a frame's life, in full. Register code does the plain cases itself. */
#pragma once

#include "runtime/vm/code.h"

/* Takes a frame whose record and arguments are in place, and whose function is not native, to its first instruction.
 * It makes the frame current. NULL if that threw; the frame is then ready to unwind. */
const Op *frame_enter(Vm *vm, Frame *frame);

/* Moves the arguments from `position` on into an array, in that cell. Traces find them there, unless `keeps_apart`. */
void frame_gather_rest(Vm *vm, Frame *frame, uint32_t position, bool keeps_apart);

/* Turns a call to a stand-in into the call to __call or __callStatic. */
void frame_forward(Vm *vm, Frame *frame);

/* Whether there is stack for a small frame, and it has from `least` arguments to fewer than `least` + `span`. */
ALWAYS_INLINE bool frame_may_enter_directly(const Vm *vm, const Frame *callee, uint32_t least, uint32_t span)
{
    return LIKELY(callee->argc - least < span) && LIKELY((const char *)callee < vm->stack.limit);
}

ALWAYS_INLINE bool frame_may_start_at_entry(const Vm *vm, const Frame *callee)
{
    return frame_may_enter_directly(vm, callee, callee->function->direct_min, callee->function->direct_span);
}

/* For the current frame, whose function is #[\Deprecated]. */
void frame_warn_deprecated(Vm *vm, Frame *frame);

/* Releases what the frame holds outside its stack and iterators, and makes its caller current. */
void frame_leave(Vm *vm, Frame *frame);

/* Runs a frame whose function is native, and releases it. The result is null if that threw. */
Value native_invoke(Vm *vm, Frame *frame);

/* What the cell of an omitted parameter of a native function holds. False unless that is known and not counted. */
bool native_find_default(const Function *function, uint32_t position, Value *value);

/* Runs any frame that is ready for frame_enter, recursing in C. */
Value frame_run(Vm *vm, Frame *frame);
