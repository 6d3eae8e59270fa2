#include "runtime/vm/fiber_memory.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"
#include "runtime/vm/c_stack.h"
#include "runtime/vm/settings.h"

enum {
    DEFAULT_C_STACK = 2 << 20,
    ROOMY_FRAMES = 256 << 20, /* more than the default memory_limit, which should be what ends a recursion */
    SCARCE_FRAMES = 1 << 20,  /* where the address space is limited */
    MAX_SPARE = 1024,
    MAX_SPARE_DEPTH = 64 << 10 /* one that has grown deeper gives its pages back */
};

typedef struct Pool {
    FiberMemory all; /* the head of a ring */
    FiberMemory *spare[MAX_SPARE];
    uint32_t spare_count;
    size_t page_size, frames_size;
} Pool;

static void unmap(const Pool *pool, FiberMemory *memory)
{
    memory->previous->next = memory->next;
    memory->next->previous = memory->previous;
    munmap(memory->c_stack - pool->page_size, pool->page_size + memory->c_stack_size + memory->frames.size);
    free(memory);
}

static void start_pool(UNUSED Vm *vm, void *state)
{
    Pool *pool = state;
    struct rlimit limit;

    getrlimit(RLIMIT_AS, &limit);
    pool->all.previous = pool->all.next = &pool->all;
    pool->page_size = (size_t)sysconf(_SC_PAGESIZE);
    pool->frames_size = limit.rlim_cur == RLIM_INFINITY ? ROOMY_FRAMES : SCARCE_FRAMES;
}

static void stop_pool(UNUSED Vm *vm, void *state)
{
    Pool *pool = state;

    for (FiberMemory *memory = pool->all.next, *next; memory != &pool->all; memory = next) {
        next = memory->next;
        unmap(pool, memory);
    }
}

static const Module pool_module = {.size = sizeof(Pool), .start = start_pool, .stop = stop_pool};

static FiberMemory *map(Vm *vm, Pool *pool, size_t c_stack_size)
{
    size_t size = pool->page_size + c_stack_size + pool->frames_size;
    char *start =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);

    if (start == MAP_FAILED || mprotect(start, pool->page_size, PROT_NONE) != 0) {
        throw_error(vm->cx, "Exception", "Fiber stack %s failed: %s (%d)",
                    start == MAP_FAILED ? "allocate failed: mmap" : "protect failed: mprotect", strerror(errno), errno);
        if (start != MAP_FAILED)
            munmap(start, size);
        return NULL;
    }
    madvise(start, size, MADV_NOHUGEPAGE);

    FiberMemory *memory = must_calloc(1, sizeof *memory);
    char *c_stack = start + pool->page_size, *frames = c_stack + c_stack_size;
    *memory = (FiberMemory){
        c_stack,    c_stack_size,  c_stack + C_STACK_RESERVE, {frames, frames, pool->frames_size, (Frame *)frames},
        &pool->all, pool->all.next};
    pool->all.next = memory->next->previous = memory;
    return memory;
}

FiberMemory *fiber_memory_acquire(Vm *vm)
{
    Pool *pool = vm_module(vm, &pool_module);
    const String *setting = setting_peek(vm, "fiber.stack_size");
    int64_t wanted = setting ? setting_parse_quantity(vm, "fiber.stack_size", setting) : DEFAULT_C_STACK;

    if (wanted < 0)
        wanted = DEFAULT_C_STACK;
    if ((size_t)wanted < 2 * pool->page_size) {
        throw_error(vm->cx, "Exception", "Fiber stack size is too small, it needs to be at least %zu bytes",
                    2 * pool->page_size);
        return NULL;
    }

    size_t size = align_up((size_t)wanted, pool->page_size) + C_STACK_RESERVE;
    while (pool->spare_count) {
        FiberMemory *spare = pool->spare[--pool->spare_count];
        if (spare->c_stack_size == size)
            return spare;
        unmap(pool, spare);
    }
    return map(vm, pool, size);
}

void fiber_memory_release(Vm *vm, FiberMemory *memory, const Stack *frames)
{
    Pool *pool = vm_module(vm, &pool_module);
    size_t depth = (size_t)(frames->limit - frames->start);

    vm->cx->heap.used -= depth;
    if (pool->spare_count < MAX_SPARE && depth <= MAX_SPARE_DEPTH)
        pool->spare[pool->spare_count++] = memory;
    else
        unmap(pool, memory);
}
