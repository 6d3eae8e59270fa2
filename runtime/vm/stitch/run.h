/* runtime/vm/stitch/run.h: entering machine code from C, and what machine code calls where it cannot go on alone.
 *
 * A call between two stitched functions is a call of the processor's, so that its return is predicted. Where the C
 * stack runs low the interpreter takes over, which needs none for its calls.
 */
#pragma once

#include "runtime/vm/compiled/run.h"

enum {
    /* Machine code leaves this much of the C stack to builtins that recurse. */
    MACHINE_STACK_RESERVE = 128 << 10,
    /* A function's entry starts by making room for spills, which stitched_enter has done. */
    ENTRY_BYTES = 4
};

ALWAYS_INLINE bool machine_code_has_stack(const Vm *vm)
{
#ifdef __x86_64__
    const char *top;
    __asm__("leaq %c1(%%rsp), %0" : "=r"(top) : "i"(-MACHINE_STACK_RESERVE));
#else
    const char *top = (const char *)__builtin_frame_address(0) - MACHINE_STACK_RESERVE;
#endif
    return LIKELY(top > vm->cx->stack_floor);
}

ALWAYS_INLINE bool stitched_may_run(const Vm *vm, const Op *op)
{
    return op->machine_code && machine_code_has_stack(vm);
}

/* Runs the frame until it returns, is suspended or throws, and gives KIND_UNINIT for the last. */
Value stitched_enter(Vm *vm, Frame *frame, const void *code);

/* Turns what machine code has given into what `interpret` would have. */
ALWAYS_INLINE Value leave_machine_code(Vm *vm, Frame *caller, Value result)
{
    vm->frame = caller;
    return LIKELY(result.tag != KIND_UNINIT) ? result : VALUE_NULL;
}

/* As `interpret`, for an Op that may run. */
ALWAYS_INLINE Value stitched_run(Vm *vm, Frame *frame, const Op *op)
{
    Frame *caller = frame->caller;
    return leave_machine_code(vm, caller, stitched_enter(vm, frame, vm->machine_code + op->machine_code));
}

/* With TAG_GOES_ON, these give the offset of the machine code to go on at. */
Resumption stitched_give_up(Vm *vm, Frame *frame, const Op *op);
Resumption stitched_unwind(Vm *vm, Frame *frame, const Op *op);
Resumption stitched_enter_slowly(Vm *vm, Frame *frame);

/* These give the call's result, or KIND_UNINIT if it threw. The first is for a record that a call has completed. */
Value stitched_call_cold(Vm *vm, Frame *callee);
Value stitched_call_slowly(Vm *vm, Frame *frame, const Op *op);

/* For a frame that has thrown while it returned. Gives KIND_UNINIT. */
Value stitched_drop_result(Vm *vm, const Frame *frame, Value result);

/* False if serving the interrupts threw. */
bool stitched_poll(Vm *vm, Frame *frame, const Op *op);
