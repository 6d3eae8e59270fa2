/* inspect/dump_dot.c: a dump as a Graphviz graph: a cluster for each function, and one inside it for each region.
 *
 * A region has one dashed edge to each handler, from its border, where an edge from each block would hide the code.
 */
#include "base/quote.h"
#include "base/split.h"
#include "inspect/print_code.h"
#include "inspect/print_value.h"

enum {
    WIDEST_LINE = 64,
    WIDEST_EDGE_LABEL = 32
};

/* What lies directly in a region, or in none. */
typedef struct Cluster {
    IndexList blocks;   /* by their first instruction */
    IndexList children; /* regions */
    uint32_t anchor;    /* its last block, at any depth, which its edges are drawn from */
} Cluster;

typedef struct Graph {
    Buffer *out;
    const FunctionView *function;
    const Body *body;
    Arena *scratch;
    const char *id;     /* of the function, unique in the dump */
    bool *begins_block; /* for each instruction, and the end */
    bool *is_handler;
    Cluster *clusters; /* for each region, and last for the function */
    Buffer text;       /* .kasm text on its way into a label */
} Graph;

/* Labels */

/* Moves the graph's text, which is printable ASCII, into a quoted label. */
static void flush_text(Graph *graph, size_t widest)
{
    Slice text = buffer_slice(&graph->text);
    size_t length = text.length > widest ? widest - strlen("...") : text.length;

    quote_for_dot(graph->out, (Slice){text.data, length});
    if (length < text.length)
        buffer_append(graph->out, SLICE("..."));
    graph->text.length = 0;
}

static void add_name(Graph *graph, Slice name)
{
    for (size_t i = 0; i < name.length; i++) {
        uint8_t byte = (uint8_t)name.data[i];
        buffer_format(&graph->text, byte < ' ' || byte > '~' ? "\\x%02x" : "%c", byte);
    }
}

/* Blocks */

static uint32_t region_of(const Graph *graph, uint32_t entry)
{
    return entry == NO_INDEX ? graph->body->eh.count : graph->body->eh.items[entry].region;
}

static void find_blocks(Graph *graph)
{
    const Body *body = graph->body;

    graph->begins_block = ARENA_ARRAY(graph->scratch, bool, body->code.count + 1);
    graph->begins_block[0] = graph->begins_block[body->code.count] = true;
    for (uint32_t at = 1; at < body->code.count; at++) {
        graph->begins_block[at] = graph->function->is_target[at] || body->states[at].eh != body->states[at - 1].eh ||
                                  instruction_ends_block(&body->code.items[at - 1]);
    }
    VEC_EACH (entry, body->default_entries) {
        if (*entry != NO_INDEX)
            graph->begins_block[*entry] = true;
    }
    graph->is_handler = ARENA_ARRAY(graph->scratch, bool, body->code.count);
    VEC_EACH (entry, body->eh) {
        VEC_EACH (clause, entry->catches)
            graph->is_handler[clause->handler] = true;
    }
}

static void find_clusters(Graph *graph)
{
    const Body *body = graph->body;
    Cluster *clusters = graph->clusters = ARENA_ARRAY(graph->scratch, Cluster, body->eh.count + 1);

    for (uint32_t at = 0; at < body->code.count; at++) {
        Cluster *cluster = &clusters[region_of(graph, body->states[at].eh)];
        if (graph->begins_block[at]) {
            VEC_PUSH(graph->scratch, cluster->blocks, at);
            cluster->anchor = at;
        }
    }
    for (uint32_t i = body->eh.count; i-- > 0;) {
        Cluster *parent = &clusters[region_of(graph, body->eh.items[i].parent)];
        if (body->eh.items[i].region == i) {
            VEC_PUSH(graph->scratch, parent->children, i);
            parent->anchor = MAX(parent->anchor, clusters[i].anchor);
        }
    }
}

static uint32_t last_of_block(const Graph *graph, uint32_t start)
{
    while (!graph->begins_block[start + 1])
        start++;
    return start;
}

static void write_node(const Graph *graph, uint32_t start)
{
    buffer_format(graph->out, "%s_%u", graph->id, graph->body->states[start].offset);
}

static void write_block(Graph *graph, uint32_t start)
{
    const Body *body = graph->body;
    bool is_funclet = start >= body->first_funclet;

    write_node(graph, start);
    buffer_format(graph->out, " [label=\"@%u  line %u%s\\l", body->states[start].offset,
                  body->code.items[start].range.line, is_funclet ? "  (funclet)" : "");
    for (uint32_t at = start, last = last_of_block(graph, start); at <= last; at++) {
        buffer_append(&graph->text, SLICE("  "));
        print_instruction(&graph->text, &graph->function->names, &body->code.items[at]);
        flush_text(graph, WIDEST_LINE);
        buffer_append(graph->out, SLICE("\\l"));
    }
    buffer_format(graph->out, "\"%s];\n", is_funclet || graph->is_handler[start] ? ", fillcolor=\"#fdeceb\"" : "");
}

static void open_region(Graph *graph, uint32_t region)
{
    const EhEntry *entry = &graph->body->eh.items[region];
    bool is_try = entry->funclet == NO_INDEX;

    buffer_format(graph->out, "subgraph cluster_%s_r%u {\nlabel=\"%s", graph->id, region, is_try ? "try" : "fault");
    if (entry->iterator != NO_INDEX)
        buffer_format(graph->out, ", iterator %u", entry->iterator);
    buffer_format(graph->out, "\"; fontsize=11; style=\"rounded,filled\"; color=\"%s\"; fillcolor=\"%s\";\n",
                  is_try ? "#5b84b8" : "#c49a3c", is_try ? "#e8f0fa" : "#fdf5e0");
}

/* It takes each region off its parent's list, and so needs no stack to find its way back. */
static void write_clusters(Graph *graph)
{
    const uint32_t root = graph->body->eh.count;

    for (uint32_t region = root;;) {
        Cluster *cluster = &graph->clusters[region];
        VEC_EACH (block, cluster->blocks)
            write_block(graph, *block);
        cluster->blocks.count = 0;
        if (cluster->children.count) {
            region = VEC_POP(cluster->children);
            open_region(graph, region);
        } else if (region != root) {
            buffer_append(graph->out, SLICE("}\n"));
            region = region_of(graph, graph->body->eh.items[region].parent);
        } else {
            return;
        }
    }
}

/* Edges */

/* Its label is the graph's text. */
static void write_edge(Graph *graph, uint32_t from, uint32_t to, const char *attributes)
{
    write_node(graph, from);
    buffer_append(graph->out, SLICE(" -> "));
    write_node(graph, to);
    buffer_append(graph->out, SLICE(" ["));
    if (graph->text.length) {
        buffer_append(graph->out, SLICE("label=\" "));
        flush_text(graph, WIDEST_EDGE_LABEL);
        buffer_append(graph->out, SLICE(" \" "));
    }
    buffer_format(graph->out, "%s];\n", attributes);
}

static void add_case_key(Graph *graph, const Instruction *instruction, uint32_t which)
{
    const uint8_t *kinds = op_info[instruction->op].immediates;

    for (uint32_t i = 0; kinds[i] != IMM_NONE; i++) {
        if (kinds[i] != IMM_INT_CASES && kinds[i] != IMM_STRING_CASES)
            continue;
        if (which)
            print_value(&graph->text, instruction->imm[i].cases->items[which - 1].key);
        else
            buffer_append(&graph->text, SLICE("default"));
    }
}

static void write_normal_edges(Graph *graph, uint32_t start)
{
    uint32_t last = last_of_block(graph, start);
    const Instruction *instruction = &graph->body->code.items[last];
    bool goes_on = !(op_info[instruction->op].flags & OP_ENDS_FLOW);
    const uint32_t *target;

    for (uint32_t which = 0; (target = instruction_target(instruction, which)); which++) {
        add_case_key(graph, instruction, which);
        write_edge(graph, start, *target, goes_on ? "color=\"#23803c\" fontcolor=\"#23803c\"" : "");
    }
    if (goes_on)
        write_edge(graph, start, last + 1, "weight=4");
}

static void write_exceptional_edges(Graph *graph, uint32_t region)
{
    const EhEntry *entry = &graph->body->eh.items[region];
    uint32_t anchor = graph->clusters[region].anchor;
    const char *attributes = arena_format(
        graph->scratch, "style=dashed color=\"#c0392b\" fontcolor=\"#c0392b\" ltail=cluster_%s_r%u", graph->id, region);

    VEC_EACH (clause, entry->catches) {
        add_name(graph, clause->class_name ? string_slice(clause->class_name) : SLICE("anything"));
        write_edge(graph, anchor, clause->handler, attributes);
    }
    if (entry->funclet != NO_INDEX)
        write_edge(graph, anchor, entry->funclet, attributes);
}

/* Its label is the graph's text. */
static void write_entry(Graph *graph, uint32_t number, uint32_t start)
{
    buffer_format(graph->out, "%s_entry%u [shape=oval, fillcolor=\"#e6f4e8\", height=0.3, label=\"", graph->id, number);
    flush_text(graph, WIDEST_EDGE_LABEL);
    buffer_format(graph->out, "\"];\n%s_entry%u -> ", graph->id, number);
    write_node(graph, start);
    buffer_append(graph->out, SLICE(";\n"));
}

static void write_edges(Graph *graph)
{
    const Body *body = graph->body;

    buffer_append(&graph->text, SLICE("entry"));
    write_entry(graph, 0, 0);
    for (uint32_t i = 0; i < body->default_entries.count; i++) {
        if (body->default_entries.items[i] == NO_INDEX)
            continue;
        buffer_append(&graph->text, SLICE("default "));
        print_local(&graph->text, &graph->function->names, i);
        write_entry(graph, i + 1, body->default_entries.items[i]);
    }
    for (uint32_t at = 0; at < body->code.count; at++) {
        if (graph->begins_block[at])
            write_normal_edges(graph, at);
    }
    for (uint32_t i = 0; i < body->eh.count; i++) {
        if (body->eh.items[i].region == i)
            write_exceptional_edges(graph, i);
    }
}

/* The graph */

static void write_title(Graph *graph)
{
    Slice path = string_slice(graph->function->unit->stored->info.path);

    buffer_append(graph->out, SLICE("label=\""));
    add_name(graph, graph->function->full_name);
    flush_text(graph, WIDEST_LINE);
    buffer_append(graph->out, SLICE("  ("));
    add_name(graph, slice_after_last(path, '/'));
    flush_text(graph, WIDEST_LINE);
    buffer_append(graph->out, SLICE(")\"; fontsize=14; color=\"#b0b0b0\";\n"));
}

static void write_function(Dump *dump, const FunctionView *function)
{
    if (!function->body)
        return;

    Graph graph = {
        .out = dump->out,
        .function = function,
        .body = function->body,
        .scratch = dump->scratch,
        .id = arena_format(dump->scratch, "u%u_f%u", function->unit->stored->index, function->index),
    };
    find_blocks(&graph);
    find_clusters(&graph);
    buffer_format(dump->out, "subgraph cluster_%s {\n", graph.id);
    write_title(&graph);
    write_clusters(&graph);
    write_edges(&graph);
    buffer_append(dump->out, SLICE("}\n"));
    buffer_free(&graph.text);
}

static void begin(Dump *dump, UNUSED const SizeBreakdown *sizes)
{
    buffer_append(dump->out,
                  SLICE("digraph kiln {\n"
                        "graph [compound=true, newrank=true, fontname=\"Helvetica\", labeljust=l, ranksep=0.35];\n"
                        "node [shape=box, style=filled, fillcolor=white, fontname=\"Courier\", fontsize=10];\n"
                        "edge [fontname=\"Helvetica\", fontsize=10, arrowsize=0.7];\n"));
}

static void end(Dump *dump, UNUSED const RepoFileList *files)
{
    buffer_append(dump->out, SLICE("}\n"));
}

const DumpWriter dot_writer = {.begin = begin, .function = write_function, .end = end};
