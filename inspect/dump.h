/* inspect/dump.h: a whole repo as plain text. */
#pragma once

#include "bytecode/repo.h"

/* NULL selects everything. With a function's name, which is matched in any case, only functions are shown. */
typedef struct DumpFilter {
    const char *unit_path;
    const char *function_name;
} DumpFilter;

/* Fails on damage, after writing what came before it, and if the filter selects nothing. */
bool dump_repo(Buffer *out, Repo *repo, DumpFilter filter, Diagnostic *error);
