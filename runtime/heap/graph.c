#include "runtime/heap/graph.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/quote.h"
#include "runtime/heap/walk.h"
#include "runtime/vm/closure.h"
#include "value/number_text.h"

enum {
    LISTED_RETAINERS = 10,
    /* A node's owner is the number of the only root that reaches it, or one of these. */
    UNREACHED = NO_INDEX,
    SHARED = NO_INDEX - 1
};

typedef struct Retainer {
    uint32_t root;
    size_t size; /* of the nodes that no other root reaches */
} Retainer;

typedef struct Graph {
    HeapWalk walk;
    Buffer *out;
    const GraphOptions *options;
    const GraphRoot *roots;
    uint32_t root_count;
    Retainer *retainers; /* by root */
    size_t total_size;
    uint32_t *owners;
    IndexList pending;
    uint32_t current; /* the node whose edges are being visited */
    bool is_first;    /* of a JSON list */
    Buffer text;      /* printable ASCII on its way to the output */
} Graph;

bool graph_format_named(Slice name, GraphFormat *format)
{
    static const char names[][5] = {[GRAPH_TEXT] = "text", [GRAPH_JSON] = "json", [GRAPH_DOT] = "dot"};

    for (*format = 0; *format < COUNT_OF(names); ++*format) {
        if (slice_equal(name, slice_of(names[*format])))
            return true;
    }
    return false;
}

/* What each root retains. A node changes its owner at most twice, so this takes linear time. */

static void claim(Graph *graph, Value value, uint32_t owner)
{
    uint32_t node = heap_walk_find(&graph->walk, value);

    if (node == NO_INDEX || graph->owners[node] == owner || graph->owners[node] == SHARED)
        return;
    graph->owners[node] = graph->owners[node] == UNREACHED ? owner : SHARED;
    VEC_PUSH(&graph->walk.arena, graph->pending, node);
}

static void claim_target(void *context, const Edge *edge)
{
    Graph *graph = context;
    claim(graph, edge->target, graph->owners[graph->current]);
}

static void measure(Graph *graph)
{
    HeapWalk *walk = &graph->walk;

    graph->owners = ARENA_ARRAY(&walk->arena, uint32_t, walk->nodes.count);
    memset(graph->owners, UINT8_MAX, walk->nodes.count * sizeof(uint32_t));
    graph->retainers = ARENA_ARRAY(&walk->arena, Retainer, graph->root_count);
    for (uint32_t root = 0; root < graph->root_count; root++) {
        graph->retainers[root].root = root;
        claim(graph, graph->roots[root].value, root);
    }
    while (graph->pending.count) {
        graph->current = VEC_POP(graph->pending);
        value_each_edge(walk->vm, walk->nodes.items[graph->current].value, claim_target, graph);
    }
    for (uint32_t node = 0; node < walk->nodes.count; node++) {
        size_t size = value_own_size(walk->nodes.items[node].value);
        graph->total_size += size;
        if (graph->owners[node] != SHARED)
            graph->retainers[graph->owners[node]].size += size;
    }
}

static int compare_retainers(const void *left, const void *right)
{
    const Retainer *a = left, *b = right;

    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->root < b->root ? -1 : a->root > b->root;
}

/* Descriptions, which all formats share. Each adds to the graph's text. */

static void describe_string(Graph *graph, const String *string)
{
    buffer_append_byte(&graph->text, '"');
    buffer_append_escaped(&graph->text, (Slice){string->data, MIN(string->length, (uint32_t)LONGEST_INLINE_STRING)});
    buffer_append(&graph->text, string->length > LONGEST_INLINE_STRING ? SLICE("\"...") : SLICE("\""));
}

/* A backslash in a name is a namespace's, and stays as it is. An anonymous class's name ends at its NUL byte. */
static void describe_name(Graph *graph, Slice name)
{
    for (size_t i = 0; i < name.length && name.data[i]; i++) {
        uint8_t byte = (uint8_t)name.data[i];
        buffer_format(&graph->text, byte < ' ' || byte > '~' ? "\\x%02X" : "%c", byte);
    }
}

static void describe_object(Graph *graph, const Object *object)
{
    Vm *vm = graph->walk.vm;

    describe_name(graph, string_slice(object->class->name));
    buffer_format(&graph->text, "#%" PRIu32, object->id);
    if (object_is_closure(vm, object) && closure_of(object)->function) {
        const Function *function = closure_of(object)->function;
        buffer_append_byte(&graph->text, ' ');
        describe_name(graph, function->info->flags & FUNC_CLOSURE ? string_slice(function->name)
                                                                  : slice_of(function_display_name(vm, function)));
    }
}

static void describe_double(Graph *graph, double number)
{
    char digits[DOUBLE_TEXT_SIZE];
    Slice text = double_to_text(digits, number, -1);

    buffer_append(&graph->text, text);
    if (!memchr(text.data, '.', text.length) && isfinite(number))
        buffer_append(&graph->text, SLICE(".0"));
}

static void describe_value(Graph *graph, Value value)
{
    Buffer *text = &graph->text;

    switch (value_kind(value)) {
    case KIND_INT: buffer_format(text, "%" PRId64, value.integer); break;
    case KIND_DOUBLE: describe_double(graph, value.number); break;
    case KIND_STRING: describe_string(graph, value.string); break;
    case KIND_ARRAY: buffer_format(text, "array(%" PRIu32 ")", value.array->count); break;
    case KIND_OBJECT: describe_object(graph, value.object); break;
    case KIND_RESOURCE: buffer_format(text, "resource#%" PRId64, value.resource->id); break;
    case KIND_REF: buffer_append(text, SLICE("reference")); break;
    default: buffer_append(text, slice_of(value_name(graph->walk.vm->cx, value)));
    }
}

static void describe_edge(Graph *graph, const Edge *edge)
{
    static const char prefixes[][12] = {
        [EDGE_ELEMENT] = "[",  [EDGE_PROPERTY] = "->",  [EDGE_CAPTURE] = "use $",    [EDGE_STATIC] = "static $",
        [EDGE_THIS] = "$this", [EDGE_TARGET] = "value", [EDGE_INTERNAL] = "internal"};

    buffer_append(&graph->text, slice_of(prefixes[edge->kind]));
    if (edge->kind == EDGE_ELEMENT) {
        describe_value(graph, key_value(edge->name));
        buffer_append_byte(&graph->text, ']');
    } else if (edge->name.string) {
        describe_name(graph, string_slice(edge->name.string));
    }
}

/* Moves the text to the output, quoted as the format needs, after some of the format's own. */
static void flush(Graph *graph, const char *before)
{
    Slice text = buffer_slice(&graph->text);

    buffer_append(graph->out, slice_of(before));
    if (graph->options->format == GRAPH_JSON)
        quote_json(graph->out, text);
    else if (graph->options->format == GRAPH_DOT)
        quote_for_dot(graph->out, text);
    else
        buffer_append(graph->out, text);
    graph->text.length = 0;
}

/* Output */

/* NO_INDEX for a value that is no node, or lies too deep. */
static uint32_t shown_node(const Graph *graph, Value value)
{
    uint32_t node = heap_walk_find(&graph->walk, value);
    return node != NO_INDEX && graph->walk.nodes.items[node].depth <= graph->options->depth ? node : NO_INDEX;
}

static const char *next_in_list(Graph *graph)
{
    bool was_first = graph->is_first;

    graph->is_first = false;
    return was_first ? "{\"name\":" : ",{\"name\":";
}

/* For text and JSON. The name is in the graph's text. A JSON object is left open. */
static void write_link(Graph *graph, Value target)
{
    bool is_json = graph->options->format == GRAPH_JSON;
    uint32_t node = shown_node(graph, target);

    flush(graph, is_json ? next_in_list(graph) : "  ");
    if (node != NO_INDEX) {
        buffer_format(graph->out, is_json ? ",\"node\":%" PRIu32 : " = @%" PRIu32, node);
        return;
    }
    describe_value(graph, target);
    if (value_is_node(target))
        buffer_append(&graph->text, SLICE(" ..."));
    flush(graph, is_json ? ",\"value\":" : " = ");
}

static void write_edge(void *context, const Edge *edge)
{
    Graph *graph = context;

    describe_edge(graph, edge);
    write_link(graph, edge->target);
    buffer_append_byte(graph->out, graph->options->format == GRAPH_JSON ? '}' : '\n');
}

/* In DOT, what has no node of its own is a line in the label of its holder. */
static void write_dot_line(void *context, const Edge *edge)
{
    Graph *graph = context;

    if (shown_node(graph, edge->target) == NO_INDEX) {
        write_edge(graph, edge);
        graph->out->length--;
        buffer_append(graph->out, SLICE("\\l"));
    }
}

static void write_dot_arrow(void *context, const Edge *edge)
{
    Graph *graph = context;
    uint32_t node = shown_node(graph, edge->target);

    if (node == NO_INDEX)
        return;
    buffer_format(graph->out, "  n%" PRIu32 " -> n%" PRIu32, graph->current, node);
    describe_edge(graph, edge);
    flush(graph, " [label=\"");
    buffer_append(graph->out, edge->target.tag == TAG_REF ? SLICE("\", style=dashed];\n") : SLICE("\"];\n"));
}

static const char *kind_word(const Graph *graph, Value value)
{
    static const char words[][10] = {[KIND_STRING] = "string",
                                     [KIND_ARRAY] = "array",
                                     [KIND_OBJECT] = "object",
                                     [KIND_RESOURCE] = "resource",
                                     [KIND_REF] = "reference"};
    bool is_closure = value_kind(value) == KIND_OBJECT && object_is_closure(graph->walk.vm, value.object);

    return is_closure ? "closure" : words[value_kind(value)];
}

static void write_node(Graph *graph, uint32_t number)
{
    const HeapNode *node = &graph->walk.nodes.items[number];
    size_t size = value_own_size(node->value);
    Buffer *out = graph->out;
    Vm *vm = graph->walk.vm;

    graph->current = number;
    graph->is_first = true;
    describe_value(graph, node->value);
    switch (graph->options->format) {
    case GRAPH_TEXT:
        buffer_format(out, "@%" PRIu32, number);
        flush(graph, " ");
        buffer_format(out, node->holders > 1 ? ", %zu bytes, held %" PRIu32 " times\n" : ", %zu bytes\n", size,
                      node->holders);
        value_each_edge(vm, node->value, write_edge, graph);
        break;
    case GRAPH_JSON:
        buffer_format(out, "%s\n{\"id\":%" PRIu32 ",\"kind\":\"%s\"", number ? "," : "", number,
                      kind_word(graph, node->value));
        flush(graph, ",\"label\":");
        buffer_format(out, ",\"size\":%zu,\"holders\":%" PRIu32 ",\"edges\":[", size, node->holders);
        value_each_edge(vm, node->value, write_edge, graph);
        buffer_append(out, SLICE("]}"));
        break;
    case GRAPH_DOT:
        buffer_format(out, "  n%" PRIu32, number);
        flush(graph, " [label=\"");
        buffer_format(out, ", %zu bytes\\l", size);
        value_each_edge(vm, node->value, write_dot_line, graph);
        buffer_append(out, SLICE("\"];\n"));
        value_each_edge(vm, node->value, write_dot_arrow, graph);
    }
}

static void write_root(Graph *graph, uint32_t number)
{
    const GraphRoot *root = &graph->roots[number];
    uint32_t node = shown_node(graph, root->value);
    Buffer *out = graph->out;

    describe_name(graph, root->name);
    if (graph->options->format != GRAPH_DOT) {
        write_link(graph, root->value);
        buffer_format(out, graph->options->format == GRAPH_JSON ? ",\"retained\":%zu}" : "\n",
                      graph->retainers[number].size);
        return;
    }
    buffer_format(out, "  r%" PRIu32 " [shape=ellipse, label=\"", number);
    if (node == NO_INDEX) {
        buffer_append(&graph->text, SLICE(" = "));
        describe_value(graph, root->value);
    }
    flush(graph, "");
    buffer_format(out, node == NO_INDEX ? "\"];\n" : "\"];\n  r%" PRIu32 " -> n%" PRIu32 ";\n", number, node);
}

static void write_summary(Graph *graph)
{
    buffer_format(graph->out, "%" PRIu32 " nodes, %zu bytes\n", graph->walk.nodes.count, graph->total_size);
    qsort(graph->retainers, graph->root_count, sizeof(Retainer), compare_retainers);
    for (uint32_t i = 0; i < MIN(graph->root_count, (uint32_t)LISTED_RETAINERS) && graph->retainers[i].size; i++) {
        describe_name(graph, graph->roots[graph->retainers[i].root].name);
        flush(graph, "  ");
        buffer_format(graph->out, " alone retains %zu bytes\n", graph->retainers[i].size);
    }
}

static void write_graph(Graph *graph)
{
    static const char openings[][72] = {[GRAPH_TEXT] = "roots\n",
                                        [GRAPH_JSON] = "{\"roots\":[",
                                        [GRAPH_DOT] =
                                            "digraph heap {\n  rankdir=LR;\n  node [shape=box, fontname=monospace];\n"};
    const GraphOptions *options = graph->options;

    buffer_append(graph->out, slice_of(openings[options->format]));
    graph->is_first = true;
    for (uint32_t root = 0; root < graph->root_count; root++)
        write_root(graph, root);
    if (options->format == GRAPH_JSON)
        buffer_format(graph->out, "],\"size\":%zu,\"nodes\":[", graph->total_size);
    for (uint32_t node = 0; node < graph->walk.nodes.count && graph->walk.nodes.items[node].depth <= options->depth;
         node++) {
        write_node(graph, node);
        if (options->drain && !options->drain(graph->out, options->error))
            return;
    }
    if (options->format == GRAPH_TEXT)
        write_summary(graph);
    else
        buffer_append(graph->out, options->format == GRAPH_JSON ? SLICE("]}\n") : SLICE("}\n"));
}

void heap_graph_write(Vm *vm, Buffer *out, const GraphRoot *roots, uint32_t root_count, const GraphOptions *options)
{
    Graph graph = {.walk.vm = vm, .out = out, .options = options, .roots = roots, .root_count = root_count};

    for (uint32_t root = 0; root < root_count; root++)
        heap_walk_add_root(&graph.walk, roots[root].value);
    heap_walk_run(&graph.walk);
    measure(&graph);
    write_graph(&graph);
    buffer_free(&graph.text);
    heap_walk_free(&graph.walk);
}

String *heap_graph_of_values(Vm *vm, const Value *values, uint32_t count, const GraphOptions *options)
{
    Arena arena = {0};
    Buffer text = {0};
    GraphRoot *roots = ARENA_ARRAY(&arena, GraphRoot, count);

    for (uint32_t i = 0; i < count; i++)
        roots[i] = (GraphRoot){slice_of(arena_format(&arena, "#%" PRIu32, i + 1)), values[i]};
    heap_graph_write(vm, &text, roots, count, options);
    arena_free(&arena);

    String *graph = string_new(vm->cx, buffer_slice(&text));
    buffer_free(&text);
    return graph;
}
