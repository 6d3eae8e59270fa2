/* emit/literals.h: the strings, arrays and shapes that one unit uses, each once.
 *
 * A literal's id is its place in the list plus one, so that zero can mean "none". Ids follow the order of first use,
 * and a literal comes after all that it links to.
 */
#pragma once

#include "base/diagnostic.h"
#include "base/name_map.h"
#include "bytecode/literal.h"

typedef struct Literal {
    LiteralKind kind;
    uint32_t hash; /* of the bytes */
    Slice bytes;   /* a string's text, or a block for address 0 that has ids in place of its links */
} Literal;

typedef VEC(Literal) LiteralList;

/* Start with both arenas and nothing else. */
typedef struct LiteralTable {
    Arena *arena;   /* of the list and its bytes */
    Arena *scratch; /* of the rest; it lives as long as the table */
    LiteralList list;
    NameMap ids[LITERAL_KIND_COUNT]; /* by bytes */
    void *ids_by_address;            /* a JudyL array, so that no array or shape is walked twice */
} LiteralTable;

/* Returns the id of a String, Array or ArrayShape, or 0 for one that cannot be stored. It need not be static. */
uint32_t literals_add(LiteralTable *table, LiteralKind kind, const void *source, Diagnostic *error);

/* Leaves the list. */
void literals_finish(LiteralTable *table);
