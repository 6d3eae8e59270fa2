/* runtime/vm/coroutine.h: running C code on a stack of its own, and switching between such stacks. */
#pragma once

#include "base/common.h"

#if defined(__x86_64__) && defined(__ELF__) && !defined(KILN_PORTABLE_COROUTINES)
#define COROUTINES_IN_ASSEMBLY
typedef void *MachineState; /* the stack pointer; the other registers have been pushed */
#else
#include <ucontext.h>
typedef ucontext_t MachineState;
#endif

/* It must not move once it is initialized. */
typedef struct Coroutine {
    MachineState own, resumer;
    void (*body)(void *context);
    void *context;
    /* For AddressSanitizer, which must know the stack that a switch leads to. */
    const void *stack, *resumer_stack;
    size_t stack_size, resumer_stack_size;
} Coroutine;

/* The first resumption calls `body`, and the coroutine is over when that returns. The stack is aligned to 16 bytes. */
void coroutine_init(Coroutine *coroutine, char *stack, size_t size, void (*body)(void *context), void *context);

/* Returns when the coroutine suspends itself or ends. */
void coroutine_resume(Coroutine *coroutine);
void coroutine_suspend(Coroutine *coroutine);
