/* runtime/vm/stitch/memory.h: the memory that a Vm's machine code lives in. It is never writable and executable at
 * once.
 *
 * It is one reservation, so that an offset in it fits 32 bits, and lies near the runtime's own code where it can. Hot
 * code is kept apart from cold, to fill caches and pages with less.
 */
#pragma once

#include "base/common.h"

enum {
    CODE_HOT_BYTES = 32 << 20,
    CODE_MEMORY_BYTES = 96 << 20
};

typedef enum Area {
    CODE_HOT,
    CODE_COLD,
    CODE_AREAS
} Area;

typedef struct CodeMemory {
    uint8_t *base;
    uint32_t next[CODE_AREAS]; /* the offset of what is written next */
} CodeMemory;

/* False where the system has no such memory to give. */
bool code_memory_reserve(CodeMemory *memory);
void code_memory_free(CodeMemory *memory);

/* Makes each area writable up to its offset in `ends`. No machine code may run until code_memory_seal. False if there
 * is no room. */
bool code_memory_open(CodeMemory *memory, const uint64_t ends[CODE_AREAS]);

/* False if the system refuses executable memory. */
bool code_memory_seal(CodeMemory *memory, const uint64_t ends[CODE_AREAS]);
