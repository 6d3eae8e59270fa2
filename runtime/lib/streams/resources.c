/* runtime/lib/streams/resources.c: the making and listing of a program's resources. */
#include <stdlib.h>

#include "runtime/lib/streams/kinds.h"
#include "value/resource_list.h"

/* Every include opens a stream, and a heap that holds a resource is never stored. */
static const Module resources_module = {.size = sizeof(ListedResource *), .is_at_rest = module_always_rests};

/* The first ids are those of the standard streams, which are made only when the program names them. */
Resource *stream_resource_new(Vm *vm, const ResourceType *type, void *data)
{
    vm->cx->last_resource_id = MAX(vm->cx->last_resource_id, STANDARD_STREAMS);

    Resource *resource = resource_new(vm->cx, type, data);
    resource_list_add(vm_module(vm, &resources_module), resource);
    return resource;
}

static bool is_resource_type(const char *name)
{
    static const char *const names[] = {"Unknown",       "stream",  "persistent stream",         "stream-context",
                                        "stream filter", "process", "userfilter.bucket brigade", "userfilter.bucket"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0)
            return true;
    }
    return false;
}

static int compare_ids(const void *a, const void *b)
{
    int64_t first = ((const Value *)a)->resource->id, second = ((const Value *)b)->resource->id;
    return (first > second) - (first < second);
}

NATIVE(get_resources)
{
    const char *wanted = args[0].tag == KIND_NULL ? NULL : args[0].string->data;

    if (wanted && !is_resource_type(wanted))
        return throw_argument_error(vm, "ValueError", 0, "must be a valid resource type");
    for (int descriptor = 0; descriptor < STANDARD_STREAMS; descriptor++)
        standard_stream_peek(vm, descriptor);

    Array *found = array_new(vm->cx, STANDARD_STREAMS);
    for (ListedResource *listed = *(ListedResource **)vm_module(vm, &resources_module); listed; listed = listed->next) {
        const ResourceType *type = listed->resource.type;
        if (!wanted || strcmp(wanted, type ? type->name : "Unknown") == 0)
            array_append_take(vm->cx, found, value_dup(value_resource(&listed->resource)));
    }
    qsort(found->values, found->count, sizeof(Value), compare_ids);

    Array *by_id = array_new(vm->cx, found->count);
    ARRAY_EACH (position, found) {
        Value resource = found->values[position];
        array_set_take(vm->cx, by_id, key_index(resource.resource->id), value_dup(resource));
    }
    array_release(vm->cx, found);
    return value_array(by_id);
}
