#include "model/system.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "bytecode/partial_reads.h"

extern const char system_image[], system_image_end[];

/* Written once. */
static Repo *opened;

static void open_image(void)
{
    Diagnostic error = {0};

    opened = repo_open_trusted(
        (Slice){(const char *)system_image, (uintptr_t)system_image_end - (uintptr_t)system_image}, &error);
    if (!opened) {
        fprintf(stderr, "kiln: the system library is damaged: %s\n", error.message);
        abort();
    }
}

Repo *system_repo(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, open_image);
    return opened;
}

bool system_declares(SymbolKind kind, Slice name)
{
    Diagnostic ignored = {0};
    Symbol symbol;
    bool was_read = repo_find_symbol(system_repo(), kind, name, &symbol, &ignored);

    diagnostic_free(&ignored);
    return was_read && symbol.unit != NO_INDEX;
}
