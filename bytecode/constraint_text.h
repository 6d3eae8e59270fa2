/* bytecode/constraint_text.h: declared types, from the way that PHP spells them. */
#pragma once

#include "bytecode/metadata.h"
#include "value/static_value.h"

typedef struct TypeKeyword {
    char name[12];
    KindMask kinds;
    uint32_t flags;
} TypeKeyword;

/* In the order in which PHP prints them. A keyword hides the later ones that it covers. `iterable` is apart, as PHP
 * mostly prints what it stands for. */
extern const TypeKeyword type_keywords[14], iterable_keyword;

/* Reads "?int", "A|B|null" or "(A&B)|array", with full class names and no spaces. The spelling is the text itself.
 * It checks only the syntax, and not PHP's rules against redundant types. */
bool constraint_from_text(Constraint *constraint, LiteralPool *pool, Slice text);
