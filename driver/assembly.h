/* driver/assembly.h: .kasm text as an input of a build. */
#pragma once

#include "frontend/asm/assemble.h"

static inline bool is_assembly_path(const char *path)
{
    return slice_ends_with(slice_of(path), SLICE(".kasm"));
}

/* Assembles, and runs the verifier over every unit: the optimizer takes its rules for granted. An error points into
 * the text, even where `at` gives the instruction another position. */
bool assemble_and_verify(Slice path, Slice text, AsmOptions options, Assembly *assembly, Diagnostic *error);
