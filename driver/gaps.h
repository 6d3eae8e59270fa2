/* driver/gaps.h: the functions and classes that a program needs, and that neither it nor Kiln declares.
 *
 * Each unit is read alone, on its worker and before it is freed. What other units declare is crossed out at the end.
 */
#pragma once

#include "base/buffer.h"
#include "bytecode/repo.h"
#include "repr/repr.h"

typedef struct Mention {
    SymbolKind kind; /* a function or a class */
    uint32_t line;
    Slice name;
    Slice namespaced; /* the function that an unqualified call tries first; or empty */
} Mention;

/* Zeroed, it is empty. Its names are its own. */
typedef struct UnitNeeds {
    Arena arena;
    const char *path;
    VEC(Mention) declared;
    VEC(Mention) needed; /* the first unguarded use of each name that is not builtin */
} UnitNeeds;

/* `path` is what the report calls the unit. */
void unit_list_needs(const Unit *unit, const char *path, UnitNeeds *needs);

/* A line for each of the first few gaps, with its first use. */
void gaps_report(const UnitNeeds *const *units, size_t unit_count, Buffer *out);
