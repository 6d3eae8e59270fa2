/* native/c_compiler.h: running $CC on generated files, with a cache of the objects.
 *
 * The shell splits $CC into words, as it does for make. All other arguments reach the compiler as they are.
 */
#pragma once

#include "analysis/options.h"
#include "native/source_file.h"

typedef struct CompilerRun {
    unsigned jobs;          /* or 0 for one for each processor */
    const TextList *linked; /* what makes an executable of the objects; NULL for a shared object */
    uint32_t cached;        /* set to how many objects the cache had */
} CompilerRun;

/* Appends the linked ELF file. */
bool compile_and_link(const SourceFiles *files, CompilerRun *run, Buffer *linked, Diagnostic *error);
