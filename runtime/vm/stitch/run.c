#include "runtime/vm/stitch/run.h"

#include <stdlib.h>

#include "runtime/vm/interpreter.h"
#include "runtime/vm/register/give_up.h"
#include "runtime/vm/register/op_calls.h"
#include "runtime/vm/stitch/stencil.h"

#ifdef __x86_64__
#define TEXT_OF(number) #number
#define OPEN_SPILLS(bytes) "    subq $" TEXT_OF(bytes) ", %rsp\n"

/* Saves the registers that C preserves, aligns the stack, and sets those that stencils.c reserves. */
__asm__(".pushsection .text\n"
        ".globl stitched_enter\n"
        ".hidden stitched_enter\n"
        ".type stitched_enter, @function\n"
        "stitched_enter:\n"
        "    pushq %rbx\n"
        "    pushq %rbp\n"
        "    pushq %r12\n"
        "    pushq %r13\n"
        "    pushq %r14\n"
        "    pushq %r15\n"
        "    pushq %rax\n"
        "    movq %rdi, %r14\n"
        "    movq %rsi, %rbx\n"
        "    call 1f\n"
        "    popq %rcx\n"
        "    popq %r15\n"
        "    popq %r14\n"
        "    popq %r13\n"
        "    popq %r12\n"
        "    popq %rbp\n"
        "    popq %rbx\n"
        "    ret\n"
        "1:\n" OPEN_SPILLS(SPILL_BYTES) "    jmp *%rdx\n"
                                        ".size stitched_enter, . - stitched_enter\n"
                                        ".popsection\n");
#else
/* No Op has machine code. */
Value stitched_enter(UNUSED Vm *vm, UNUSED Frame *frame, UNUSED const void *code)
{
    abort();
}
#endif

static Resumption go_on(Vm *vm, Frame *frame, Resumption resumption)
{
    if (resumption.tag != TAG_GOES_ON)
        return resumption;
    const Op *op = resumption_op(resumption);
    if (LIKELY(stitched_may_run(vm, op)))
        return (Value){.integer = op->machine_code, .tag = TAG_GOES_ON};
    return interpret_rest(vm, frame, op);
}

Resumption stitched_enter_slowly(Vm *vm, Frame *frame)
{
    return go_on(vm, frame, go_on_or_unwind(vm, frame, frame_enter(vm, frame)));
}

Resumption stitched_give_up(Vm *vm, Frame *frame, const Op *op)
{
    return go_on(vm, frame, op_give_up(vm, frame, op, false));
}

Resumption stitched_unwind(Vm *vm, Frame *frame, const Op *op)
{
    frame->position = op;
    return go_on(vm, frame, go_on_or_unwind(vm, frame, NULL));
}

Value stitched_call_slowly(Vm *vm, Frame *frame, const Op *op)
{
    if (!call_prepare_at(vm, frame, op))
        return VALUE_UNINIT;
    return unless_thrown(vm, frame_run(vm, (Frame *)frame_cell(frame, op->b)));
}

Value stitched_call_cold(Vm *vm, Frame *callee)
{
    const Function *function = callee->function;

    if (function->compiled)
        return compiled_run(vm, function, callee, START_CALL);
    if (is_called_directly_from_c(function))
        return unless_thrown(vm, native_invoke(vm, callee));
    if (!frame_may_start_at_entry(vm, callee))
        return stitched_call_slowly(vm, callee->caller, callee->caller->position);
    return interpret_rest(vm, callee, function->entry);
}

Value stitched_drop_result(Vm *vm, const Frame *frame, Value result)
{
    vm->frame = frame->caller;
    value_release(vm->cx, result);
    return VALUE_UNINIT;
}

bool stitched_poll(Vm *vm, Frame *frame, const Op *op)
{
    frame->position = op;
    vm->frame = frame;
    vm_serve_interrupts(vm);
    return !vm_threw(vm);
}
