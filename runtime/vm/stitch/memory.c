#include "runtime/vm/stitch/memory.h"

#include <sys/mman.h>

enum {
    PAGE_BYTES = 4096,
    /* Further from the runtime than this many reservations, its functions are out of a direct call's reach. */
    NEAR_PLACES = 16
};

static void *reserve_at(uintptr_t address, int flags)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return mmap((void *)address, CODE_MEMORY_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1,
                0);
}

bool code_memory_reserve(CodeMemory *memory)
{
    uintptr_t address = (uintptr_t)code_memory_reserve & ~(uintptr_t)(PAGE_BYTES - 1);
    void *base = MAP_FAILED;

    for (int place = 0; place < NEAR_PLACES && base == MAP_FAILED && address > (uintptr_t)2 * CODE_MEMORY_BYTES;
         place++) {
        address -= CODE_MEMORY_BYTES;
        base = reserve_at(address, MAP_FIXED_NOREPLACE);
    }
    if (base == MAP_FAILED)
        base = reserve_at(0, 0);
    *memory = (CodeMemory){.base = base == MAP_FAILED ? NULL : base, .next = {0, CODE_HOT_BYTES}};
    return memory->base;
}

void code_memory_free(CodeMemory *memory)
{
    if (memory->base)
        munmap(memory->base, CODE_MEMORY_BYTES);
}

static bool protect(const CodeMemory *memory, const uint64_t ends[CODE_AREAS], int protection)
{
    bool succeeded = true;

    for (Area area = 0; area < CODE_AREAS; area++) {
        size_t start = memory->next[area] & ~(size_t)(PAGE_BYTES - 1);
        succeeded &= mprotect(memory->base + start, align_up(ends[area], PAGE_BYTES) - start, protection) == 0;
    }
    return succeeded;
}

bool code_memory_open(CodeMemory *memory, const uint64_t ends[CODE_AREAS])
{
    if (ends[CODE_HOT] > CODE_HOT_BYTES || ends[CODE_COLD] > CODE_MEMORY_BYTES)
        return false;
    if (protect(memory, ends, PROT_READ | PROT_WRITE))
        return true;
    protect(memory, ends, PROT_READ | PROT_EXEC);
    return false;
}

bool code_memory_seal(CodeMemory *memory, const uint64_t ends[CODE_AREAS])
{
    bool succeeded = protect(memory, ends, PROT_READ | PROT_EXEC);

    for (Area area = 0; area < CODE_AREAS; area++)
        memory->next[area] = (uint32_t)ends[area];
    return succeeded;
}
