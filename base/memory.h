/* base/memory.h: malloc for callers that cannot go on without the memory. */
#pragma once

#include "base/common.h"

/* Each prints one line and exits with status 1 when the system has no memory left. Free the results with free. */
_Noreturn void out_of_memory(void);
void *must_malloc(size_t size) __attribute__((malloc, returns_nonnull));
void *must_calloc(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *must_realloc(void *block, size_t size) __attribute__((returns_nonnull));
