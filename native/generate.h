/* native/generate.h: the C function for one specimen. */
#pragma once

#include "native/inlining.h"

typedef struct Generation {
    uint32_t file;            /* the assembler's number for its source, or 0 for no lines */
    const Inlining *inlining; /* NULL for the copy that others inline */
} Generation;

/* Its name in C, which has only the letters and digits of its own. */
void append_symbol(Buffer *out, const Specimen *specimen);

void generate_function(Buffer *out, const Specimen *specimen, const Generation *generation);
