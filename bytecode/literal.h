/* bytecode/literal.h: the blocks that a repo stores in their runtime layout: strings, arrays and array shapes.
 *
 * A *link* is a pointer from one block to another. The emitter, the linker and the reader each rewrite links in their
 * own way, so these functions find them by the block's layout and never follow one.
 */
#pragma once

#include "bytecode/type.h"

typedef enum LiteralKind {
    LITERAL_STRING,
    LITERAL_ARRAY,
    LITERAL_SHAPE,
    LITERAL_KIND_COUNT
} LiteralKind;

typedef union LiteralLink {
    const void *pointer;
    uintptr_t number;
} LiteralLink;

/* The rest of this file is for arrays and shapes, as strings have no links. */

static inline size_t literal_header_size(LiteralKind kind)
{
    return kind == LITERAL_ARRAY ? sizeof(Array) : sizeof(ArrayShape);
}

/* Reads only the header. */
size_t literal_size(LiteralKind kind, const void *block);

/* Place number `which` below the count holds a link to a block of the kind `*target`, or else the result is NULL. */
size_t literal_link_count(LiteralKind kind, const void *block);
LiteralLink *literal_link(LiteralKind kind, const void *block, size_t which, LiteralKind *target);

/* Makes the block's pointers into itself right for a block at `address`. */
void literal_set_address(LiteralKind kind, void *block, uintptr_t address);
bool literal_has_address(LiteralKind kind, const void *block, uintptr_t address);

/* Whether the runtime can use a block whose links are sound. */
bool literal_is_valid(LiteralKind kind, const void *block);

static inline bool value_can_be_literal(Value value)
{
    return value_kind(value) >= KIND_NULL && value_kind(value) <= KIND_ARRAY;
}
