/* runtime/lib/core/heap_graph.c: kiln_heap_graph, which draws live values. */
#include "runtime/heap/graph.h"
#include "runtime/vm/native.h"

/* False after throwing. */
static bool read_option(Vm *vm, const String *name, Value value, GraphOptions *options)
{
    if (slice_equal(string_slice(name), SLICE("format"))) {
        if (value_kind(value) != KIND_STRING || !graph_format_named(string_slice(value.string), &options->format))
            throw_error(vm->cx, "ValueError", "kiln_heap_graph(): $format must be \"text\", \"json\" or \"dot\"");
    } else if (!slice_equal(string_slice(name), SLICE("depth"))) {
        throw_error(vm->cx, "Error", "Unknown named parameter $%s", name->data);
    } else if (value.tag != KIND_INT || value.integer < 0) {
        throw_error(vm->cx, "ValueError", "kiln_heap_graph(): $depth must be an int that is not negative");
    } else {
        options->depth = (uint32_t)MIN(value.integer, (int64_t)NO_INDEX);
    }
    return !vm_threw(vm);
}

NATIVE(kiln_heap_graph)
{
    const Array *named = native_named_extras(args) ?: array_empty();
    GraphOptions options = {.depth = NO_INDEX};

    ARRAY_EACH (position, named) {
        if (!read_option(vm, array_key_at(named, position).string, value_deref(named->values[position]), &options))
            return VALUE_NULL;
    }
    return value_string(heap_graph_of_values(vm, args, native_argc(args), &options));
}
