/* runtime/heap/graph.h: values and what they reach, as text, as JSON or as a Graphviz graph (docs/startup.md). */
#pragma once

#include "runtime/vm/vm.h"

typedef enum GraphFormat {
    GRAPH_TEXT,
    GRAPH_JSON,
    GRAPH_DOT
} GraphFormat;

typedef struct GraphRoot {
    Slice name;
    Value value;
} GraphRoot;

typedef struct GraphOptions {
    GraphFormat format;
    uint32_t depth; /* nodes that are more edges than this from a root are left out; NO_INDEX for no limit */
    /* Or NULL. Called after each node, and may empty the buffer. False ends the graph. */
    bool (*drain)(Buffer *text, Diagnostic *error);
    Diagnostic *error;
} GraphOptions;

/* False for a name that is not text, json or dot. */
bool graph_format_named(Slice name, GraphFormat *format);

/* Runs no PHP code. The output is ASCII. */
void heap_graph_write(Vm *vm, Buffer *out, const GraphRoot *roots, uint32_t root_count, const GraphOptions *options);

/* The same, with roots that are called #1, #2 and so on. */
String *heap_graph_of_values(Vm *vm, const Value *values, uint32_t count, const GraphOptions *options);
