/* runtime/vm/fiber_memory.h: the two stacks of a fiber.
 *
 * They share one mapping: a guard page, the C stack, which grows down, and then the frames, which grow up. So a shallow
 * fiber touches a few neighbouring pages. Mappings are used again, as making one costs more than most fibers do.
 */
#pragma once

#include "runtime/vm/vm.h"

typedef struct FiberMemory {
    char *c_stack;
    size_t c_stack_size;
    const char *c_floor; /* for Context.stack_floor */
    Stack frames;
    struct FiberMemory *previous, *next;
} FiberMemory;

/* NULL after throwing. What is never released is unmapped with the Vm. */
FiberMemory *fiber_memory_acquire(Vm *vm);

/* `frames` is its stack of frames, as far as that has grown. */
void fiber_memory_release(Vm *vm, FiberMemory *memory, const Stack *frames);
