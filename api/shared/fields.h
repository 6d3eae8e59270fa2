/* api/shared/fields.h: finding a field by its path, such as "param[0].type.kinds", for the builder and the reader
 * alike.
 *
 * The names are the keywords of bytecode/schema.c. The API sees a few more records than a repo stores; their schemas go
 * on from the stored ones.
 */
#pragma once

#include "bytecode/schema.h"

/* What a reader holds. */
typedef struct InstructionListing {
    String *opcode;
    SourceRange range;
    InstructionState state;
} InstructionListing;

typedef struct FunctionListing {
    FuncInfo info;
    Body body; /* zeroed where there is none */
    VEC(InstructionListing) code;
} FunctionListing;

typedef struct UnitListing {
    UnitInfo info;
    VEC(FunctionListing) functions;
    VEC(ClassInfo) classes;
} UnitListing;

enum {
    SCHEMA_INFERRED_TYPE = SCHEMA_COUNT,
    SCHEMA_WHOLE_UNIT, /* a UnitInfo with its constants */
    SCHEMA_INSTRUCTION_LISTING,
    SCHEMA_FUNCTION_LISTING,
    SCHEMA_UNIT_LISTING
};

typedef struct Place {
    const Field *field;
    void *data;
    bool is_list; /* the field's AnyList, rather than one item */
} Place;

/* The place is not a record. "[+]" grows a list in `arena`, and is refused if that is NULL. */
bool place_find(unsigned schema, void *record, const char *path, Arena *arena, Place *place, Diagnostic *error);
