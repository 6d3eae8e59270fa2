/* runtime/heap/walk.h: the one walk over values, which heap graphs and the stored heap share.
 *
 * It is breadth first, so it needs no stack and finds each node at its least depth. It runs no PHP code and changes
 * no value. Nodes are borrowed, and numbered in the order in which they are found.
 */
#pragma once

#include "runtime/vm/vm.h"

enum {
    LONGEST_INLINE_STRING = 40
};

typedef enum EdgeKind {
    EDGE_ELEMENT,
    EDGE_PROPERTY,
    EDGE_CAPTURE,
    EDGE_STATIC,
    EDGE_THIS,
    EDGE_TARGET,  /* of a reference */
    EDGE_INTERNAL /* held by a native class, or by a lazy object */
} EdgeKind;

typedef struct Edge {
    EdgeKind kind;
    Key name; /* of the first four kinds */
    Value target;
} Edge;

typedef void EdgeVisitor(void *context, const Edge *edge);

typedef struct HeapNode {
    Value value;
    uint32_t depth;
    uint32_t holders; /* the roots and edges that lead to it */
} HeapNode;

/* Start with `{.vm = vm}`. */
typedef struct HeapWalk {
    Vm *vm;
    Arena arena;
    VEC(HeapNode) nodes;
    uint32_t expanded; /* the nodes below this have had their edges followed */
    uint32_t *slots;   /* by address; each holds a node's number plus one, or zero */
    size_t slot_count;
} HeapWalk;

/* Scalars and short strings are only a part of what holds them. */
static inline bool value_is_node(Value value)
{
    return value_is(value, MAY_BE_ARRAY | MAY_BE_OBJECT | MAY_BE_RESOURCE | MAY_BE_REF) ||
           (value_kind(value) == KIND_STRING && value.string->length > LONGEST_INLINE_STRING);
}

/* Visits all that the value holds, nodes or not. */
void value_each_edge(Vm *vm, Value value, EdgeVisitor *visit, void *context);

/* The bytes that a node takes by itself. */
size_t value_own_size(Value value);

/* Both give the value's number, or NO_INDEX if it has none. */
uint32_t heap_walk_add_root(HeapWalk *walk, Value value);
uint32_t heap_walk_find(const HeapWalk *walk, Value value);

/* Finds all that the roots reach. More roots may follow. */
void heap_walk_run(HeapWalk *walk);
void heap_walk_free(HeapWalk *walk);
