/* api/runtime/heap_graph.c: drawing the values that a host has. */
#include "api/runtime/embedding.h"
#include "api/shared/values.h"
#include "runtime/heap/graph.h"

typedef struct GraphRequest {
    Request request;
    const KilnValue *values;
    size_t count;
    KilnGraphFormat format;
} GraphRequest;

static bool is_acceptable(GraphRequest *graph)
{
    if ((unsigned)graph->format > KILN_GRAPH_DOT)
        return fail(&graph->request.refusal, "there is no graph format %d", (int)graph->format);
    if (graph->count && !graph->values)
        return fail(&graph->request.refusal, "the values are NULL");
    for (size_t i = 0; i < graph->count; i++) {
        if (!request_accepts(&graph->request, &graph->values[i]))
            return false;
    }
    return true;
}

static Value draw(Vm *vm, Request *request)
{
    static const GraphFormat formats[] = {
        [KILN_GRAPH_TEXT] = GRAPH_TEXT, [KILN_GRAPH_JSON] = GRAPH_JSON, [KILN_GRAPH_DOT] = GRAPH_DOT};
    GraphRequest *graph = (GraphRequest *)request;

    if (!is_acceptable(graph))
        return VALUE_UNINIT;

    Array *roots = array_new(vm->cx, graph->count);
    for (size_t i = 0; i < graph->count; i++)
        array_append_take(vm->cx, roots, value_import(vm->cx, &graph->values[i]));
    String *text = heap_graph_of_values(vm, roots->values, roots->count,
                                        &(GraphOptions){.format = formats[graph->format], .depth = NO_INDEX});
    array_release(vm->cx, roots);
    return value_string(text);
}

KilnStatus kiln_vm_heap_graph(KilnVm *vm, const KilnValue *values, size_t count, KilnGraphFormat format,
                              KilnValue *result, KilnError *error)
{
    KilnValue ignored;
    GraphRequest graph = {{.body = draw, .host = vm, .result = result ? result : &ignored}, values, count, format};

    return request_run(&graph.request, error);
}
