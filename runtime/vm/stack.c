#include "runtime/vm/stack.h"

#include <sys/mman.h>

#include "base/memory.h"
#include "runtime/vm/code.h"

enum {
    STACK_STEP = 256 * 1024
};

void stack_init(Stack *stack, size_t size)
{
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        out_of_memory();
    *stack = (Stack){.start = start, .limit = start, .size = size, .vacant = (Frame *)start};
}

void stack_free(Vm *vm, Stack *stack)
{
    vm->cx->heap.used -= (size_t)(stack->limit - stack->start);
    munmap(stack->start, stack->size);
    *stack = (Stack){0};
}

void stack_extend(Vm *vm, const void *end)
{
    Stack *stack = &vm->stack;
    Heap *heap = &vm->cx->heap;
    size_t depth = (size_t)(stack->limit - stack->start);
    size_t growth = align_up((size_t)((const char *)end - stack->limit), depth < STACK_STEP ? 4096 : STACK_STEP);

    if (heap->used + growth > heap->limit)
        heap->exhausted(heap, growth);
    if (depth + growth + STACK_SLACK > stack->size)
        fatal_error(vm->cx, "Maximum call stack size of %zu bytes reached. Infinite recursion?", stack->size);
    heap->used += growth;
    heap->peak = MAX(heap->peak, heap->used);
    stack->limit += growth;
}
