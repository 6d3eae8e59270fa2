/* bytecode/repo.h: reading a repo, which is mapped and used in place.
 *
 * Opening costs the same whatever the size. Each piece is checked when it is first read, and decoded into the
 * reader's arena; the strings and arrays in it belong to the Repo. Threads may share a Repo, but not a StoredUnit.
 * A function that returns NULL or false has described the damage, with its section and offset.
 */
#pragma once

#include "bytecode/body.h"

typedef struct Repo Repo;

/* Whether the bytes start as a repo of any version does. */
bool repo_has_magic(Slice bytes);

Repo *repo_open(const char *path, Diagnostic *error);

/* For a repo in memory, aligned to 8 bytes. The bytes must outlive it. They are only read. */
Repo *repo_open_bytes(const void *bytes, size_t size, Diagnostic *error);
void repo_close(Repo *repo);

uint32_t repo_unit_count(const Repo *repo);

/* The unit that the program starts with, or NO_INDEX. */
uint32_t repo_entry_unit(const Repo *repo);

/* Sets `*unit` to NO_INDEX where the repo holds no such path. */
bool repo_find_path(Repo *repo, Slice path, uint32_t *unit, Diagnostic *error);

typedef enum SymbolKind {
    SYMBOL_FUNCTION, /* any named function that is not a method; these and classes are found in any case */
    SYMBOL_CLASS,
    SYMBOL_CONSTANT /* a hoisted one */
} SymbolKind;

typedef struct Symbol {
    uint32_t unit;  /* NO_INDEX where the repo declares no such name */
    uint32_t index; /* among the unit's functions, classes or constants */
} Symbol;

/* Finds the first declaration of a name. */
bool repo_find_symbol(Repo *repo, SymbolKind kind, Slice name, Symbol *symbol, Diagnostic *error);

/* What a UNIT_SYSTEM unit declares is read by name, so its hoisted lists and `info.constants` are empty. */
typedef struct StoredUnit {
    UnitInfo info;
    Repo *repo;
    Arena *arena;
    uint32_t index;
    uint32_t function_count, class_count, constant_count;
    IndexList hoisted_functions, hoisted_classes; /* in source order */
    struct UnitDirectory *directory;
} StoredUnit;

StoredUnit *repo_read_unit(Repo *repo, uint32_t index, Arena *arena, Diagnostic *error);

/* These two decode once and remember the result. */
const FuncInfo *unit_read_function(StoredUnit *unit, uint32_t index, Diagnostic *error);
const ClassInfo *unit_read_class(StoredUnit *unit, uint32_t index, Diagnostic *error);

/* Decodes into the unit's arena at each call. */
const ConstantInfo *unit_read_constant(StoredUnit *unit, uint32_t index, Diagnostic *error);

/* Decodes into `arena` and verifies. Native and abstract functions have no body. */
Body *unit_read_body(StoredUnit *unit, uint32_t function, Arena *arena, Diagnostic *error);

static inline bool function_has_body(const FuncInfo *info)
{
    return !(info->flags & FUNC_NATIVE) && !(info->modifiers & MOD_ABSTRACT);
}
