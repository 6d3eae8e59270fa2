/* inspect/dump.h: a repo, or a unit of the representation, as .kasm text, as JSON or as a graph (docs/dumps.md).
 *
 * Whatever bytes its names and literals hold, a dump is ASCII.
 */
#pragma once

#include "bytecode/repo.h"

typedef enum DumpFormat {
    DUMP_TEXT,
    DUMP_JSON,
    DUMP_DOT
} DumpFormat;

/* All zero gives the whole repo as text, which assembles to the same units. */
typedef struct DumpOptions {
    DumpFormat format;
    const char *unit_path;     /* only the units whose path is this, or ends in a slash and this */
    const char *function_name; /* only the functions of this name or "Class::name", in any case */
    bool is_terse;             /* text without comments, source positions or lines, and with labels numbered from 1 */

    /* If set, it is offered the output between units and functions, so that the buffer stays small. */
    bool (*drain)(Buffer *out, Diagnostic *error);
} DumpOptions;

/* Fails on damage, after writing what came before it, and if the filters select nothing. */
bool dump_repo(Buffer *out, Repo *repo, DumpOptions options, Diagnostic *error);

/* Emits the unit and dumps the result, so it fails for a unit that breaks a rule of the verifier. */
struct Unit;
bool dump_unit(Buffer *out, const struct Unit *unit, DumpOptions options, Diagnostic *error);

/* Only the statements between the braces of one function, terse and joined by "; ": for tests of passes. Declarations
 * are left out, other than those of locals that have a type. */
bool dump_code(Buffer *out, const struct Unit *unit, uint32_t function, Diagnostic *error);
