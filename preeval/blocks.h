/* preeval/blocks.h: the strings and arrays of a stored heap, which a run uses in place. */
#pragma once

#include "runtime/heap/walk.h"

/* Start with the first three fields. */
typedef struct Blocks {
    HeapWalk *walk; /* that has found every array; its arena serves here too */
    const Repo *repo;
    Buffer *section;
    uint32_t *offsets;  /* of each array that is a node, or 0 */
    bool *is_plain;     /* of each node: it holds no object or reference at any depth */
    NameMap strings;    /* of their offsets, by text */
    NameMap models;     /* the same, by their bytes before they have an address */
    IndexList borrowed; /* the strings that the units have already */
} Blocks;

/* Writes every array. One that is not plain gets a model, which has null for each element that is not. */
void blocks_write_arrays(Blocks *blocks);

/* Offsets count from the start of the repo. The text must last. */
uint32_t blocks_text(Blocks *blocks, Slice text);
uint32_t blocks_string(Blocks *blocks, const String *string);

/* Whether the value is used in place, rather than rebuilt. */
bool blocks_hold(const Blocks *blocks, Value value);
