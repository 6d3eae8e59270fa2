/* runtime/vm/coroutine.c: the switch is a few instructions on x86-64. Elsewhere it is swapcontext, which makes a system
 * call each time. */
#include "runtime/vm/coroutine.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define ANNOUNCES_SWITCHES
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(ANNOUNCES_SWITCHES)
#include <sanitizer/asan_interface.h>
#define LEAVE_STACK __sanitizer_start_switch_fiber
#define ARRIVE_ON_STACK __sanitizer_finish_switch_fiber
#define CLEAN_STACK __asan_unpoison_memory_region
#else
#define LEAVE_STACK(kept, stack, size) (void)(kept)
#define ARRIVE_ON_STACK(kept, stack, size) (void)(kept)
#define CLEAN_STACK(stack, size) (void)(stack)
#endif

static void run(Coroutine *coroutine);

#ifdef COROUTINES_IN_ASSEMBLY

enum {
    SAVED_REGISTERS = 6
};

void coroutine_switch(MachineState *from, const MachineState *to);
void coroutine_enter(void);

/* A new stack has the function to call in rbx, and its argument in rbp. Unwinders stop at coroutine_enter. */
__asm__(".pushsection .text\n"
        ".globl coroutine_switch, coroutine_enter\n"
        ".hidden coroutine_switch, coroutine_enter\n"
        ".type coroutine_switch, @function\n"
        ".type coroutine_enter, @function\n"
        "coroutine_switch:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov (%rsi), %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        "coroutine_enter:\n"
        "    .cfi_startproc\n"
        "    .cfi_undefined rip\n"
        "    mov %rbp, %rdi\n"
        "    xor %ebp, %ebp\n"
        "    call *%rbx\n"
        "    .cfi_endproc\n"
        ".popsection\n");

static void prepare(Coroutine *coroutine, char *stack, size_t size)
{
    uintptr_t *top = (uintptr_t *)(stack + size);

    top[-1] = (uintptr_t)coroutine_enter;
    top[-2] = (uintptr_t)coroutine;
    top[-3] = (uintptr_t)run;
    coroutine->own = top - 1 - SAVED_REGISTERS;
}

#else

#define coroutine_switch swapcontext

/* makecontext passes only ints. */
static void enter(unsigned high, unsigned low)
{
    run((Coroutine *)(uintptr_t)((uint64_t)high << 32 | low)); // NOLINT(performance-no-int-to-ptr)
}

static void prepare(Coroutine *coroutine, char *stack, size_t size)
{
    uint64_t address = (uintptr_t)coroutine;

    getcontext(&coroutine->own);
    coroutine->own.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    makecontext(&coroutine->own, (void (*)(void))enter, 2, (unsigned)(address >> 32), (unsigned)address);
}

#endif

static void run(Coroutine *coroutine)
{
    ARRIVE_ON_STACK(NULL, &coroutine->resumer_stack, &coroutine->resumer_stack_size);
    coroutine->body(coroutine->context);
    LEAVE_STACK(NULL, coroutine->resumer_stack, coroutine->resumer_stack_size);
    coroutine_switch(&coroutine->own, &coroutine->resumer);
}

void coroutine_init(Coroutine *coroutine, char *stack, size_t size, void (*body)(void *context), void *context)
{
    *coroutine = (Coroutine){.body = body, .context = context, .stack = stack, .stack_size = size};
    CLEAN_STACK(stack, size);
    prepare(coroutine, stack, size);
}

void coroutine_resume(Coroutine *coroutine)
{
    void *kept = NULL;

    LEAVE_STACK(&kept, coroutine->stack, coroutine->stack_size);
    coroutine_switch(&coroutine->resumer, &coroutine->own);
    ARRIVE_ON_STACK(kept, NULL, NULL);
}

void coroutine_suspend(Coroutine *coroutine)
{
    void *kept = NULL;

    LEAVE_STACK(&kept, coroutine->resumer_stack, coroutine->resumer_stack_size);
    coroutine_switch(&coroutine->own, &coroutine->resumer);
    ARRIVE_ON_STACK(kept, &coroutine->resumer_stack, &coroutine->resumer_stack_size);
}
