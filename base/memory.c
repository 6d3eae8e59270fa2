/* base/memory.c: allocation that ends the process rather than fail. */
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

_Noreturn void out_of_memory(void)
{
    fputs("kiln: out of memory\n", stderr);
    _Exit(1);
}

static void *checked(void *block)
{
    if (!block)
        out_of_memory();
    return block;
}

void *must_malloc(size_t size)
{
    return checked(malloc(MAX(size, 1)));
}

void *must_calloc(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *must_realloc(void *block, size_t size)
{
    return checked(realloc(block, MAX(size, 1)));
}
