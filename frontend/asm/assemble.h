/* frontend/asm/assemble.h: the assembler, from .kasm text (docs/kasm.md) to units of the representation.
 *
 * It checks names and syntax. The rules of the code itself are the emitter's: see driver/assembly.h.
 */
#pragma once

#include "bytecode/repo_files.h"
#include "repr/repr.h"

/* All false is right for a user's file that is not going to be optimized. */
typedef struct AsmOptions {
    bool frees_layout;      /* never set `fixed_order`, which a pass would leave out of date */
    bool is_fragment;       /* needs no version line, and may use the optimizer's own instructions: for tests */
    bool ignores_positions; /* give each instruction its place in the text, whatever `at` says */
} AsmOptions;

typedef struct AssembledUnit {
    Unit *unit;
    const char *path;  /* a copy of the unit's */
    SourceRange range; /* of its start in the text */
    bool is_verbatim;
} AssembledUnit;

typedef struct Assembly {
    Arena arena;
    VEC(AssembledUnit) units; /* at least one, in the order of the text */
    uint32_t entry;           /* the unit that is marked so, or else the first */
    RepoFileList files;
} Assembly;

/* `path` is the text's own, which the paths of its units are relative to. After a failure the error has a line and a
 * column, and the assembly is empty. */
bool assemble(Slice path, Slice text, AsmOptions options, Assembly *assembly, Diagnostic *error);

/* Frees the units too, except those that the caller has taken and replaced with NULL. */
void assembly_free(Assembly *assembly);

/* For a text that holds exactly one unit, which the caller owns. NULL after a failure. */
Unit *assemble_unit(Slice path, Slice text, AsmOptions options, Diagnostic *error);
