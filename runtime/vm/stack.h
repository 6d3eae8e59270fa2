/* runtime/vm/stack.h: the memory that frames live in.
 *
 * A stack is reserved whole and never moves. It counts against memory_limit as it deepens, which is what ends an
 * endless recursion.
 */
#pragma once

#include "runtime/vm/code.h"

enum {
    /* Room above Stack.limit. A frame of at most half this size needs no check but that it starts below the limit. */
    STACK_SLACK = 32 * 1024
};

void stack_init(Stack *stack, size_t size);
void stack_free(Vm *vm, Stack *stack);

/* Moves the limit past `end`, or stops the program. */
void stack_extend(Vm *vm, const void *end) COLD;

static inline void stack_reserve(Vm *vm, const void *end)
{
    if (UNLIKELY((const char *)end > vm->stack.limit))
        stack_extend(vm, end);
}

/* Where a call from C may put its frame. */
ALWAYS_INLINE Frame *stack_top(const Vm *vm)
{
    const Frame *frame = vm->frame;

    if ((uintptr_t)frame - (uintptr_t)vm->stack.start >= vm->stack.size)
        return vm->stack.vacant;
    if (!frame->function->native)
        return (Frame *)frame_cell(frame, frame->function->code->layout.starts[AREA_COUNT]);
    return (Frame *)&frame->cells[MAX(frame->argc, frame->function->info->params.count) + 1];
}
