/* value/value.c: freeing values; references and resources; the names of types.
 *
 * Values are freed depth first, as PHP frees them. Where the C stack runs short, a list of doomed values takes the
 * place of the recursion and keeps the order of destructors.
 */
#include "value/value.h"

#include "value/array.h"
#include "value/resource_list.h"

enum {
    DEPTH_LIMIT = 200 /* for a context that does not know its floor */
};

static void destroy_container(Context *cx, Header *header)
{
    if (header->kind == KIND_ARRAY)
        array_destroy(cx, (Array *)header);
    else
        cx->hooks->destroy_object(cx, (Object *)header);
}

/* The list holds a count, as the collector or a weak reference may come upon the value meanwhile. */
static void doom(Context *cx, Header *header)
{
    if (cx->doomed.count == cx->doomed.capacity) {
        size_t capacity = MAX(2 * cx->doomed.capacity, 32);
        cx->doomed.items =
            heap_resize(&cx->heap, cx->doomed.items, cx->doomed.capacity * sizeof(void *), capacity * sizeof(void *));
        cx->doomed.capacity = capacity;
    }
    header->count = 1;
    cx->doomed.items[cx->doomed.count++] = header;
}

static void reverse_doomed_from(Context *cx, size_t start)
{
    for (size_t end = cx->doomed.count; start + 1 < end; start++, end--) {
        Header *first = cx->doomed.items[start];
        cx->doomed.items[start] = cx->doomed.items[end - 1];
        cx->doomed.items[end - 1] = first;
    }
}

static NOINLINE void destroy_without_recursion(Context *cx, Header *header)
{
    size_t outer_count = cx->doomed.count;

    doom(cx, header);
    if (cx->destroy_puts_off)
        return;
    cx->destroy_puts_off = true;
    while (cx->doomed.count > outer_count) {
        size_t waiting = --cx->doomed.count;
        Header *next = cx->doomed.items[waiting];
        if (--next->count == 0)
            destroy_container(cx, next);
        reverse_doomed_from(cx, waiting);
    }
    cx->destroy_puts_off = false;
}

static NOINLINE void destroy_by_depth(Context *cx, Header *header)
{
    if (cx->destroy_depth >= DEPTH_LIMIT) {
        destroy_without_recursion(cx, header);
        return;
    }
    cx->destroy_depth++;
    destroy_container(cx, header);
    cx->destroy_depth--;
}

static NOINLINE void destroy_ref(Context *cx, Ref *ref)
{
    Value value = value_load(&ref->value);
    ref->previous->next = ref->next;
    ref->next->previous = ref->previous;
    heap_free(&cx->heap, ref, sizeof *ref);
    value_release(cx, value);
}

static NOINLINE void destroy_resource(Context *cx, Resource *resource)
{
    resource->header.count = 1; /* closing may run PHP code that handles the resource */
    resource_close(cx, resource);
    if (--resource->header.count == 0) {
        resource_list_remove(resource);
        heap_free(&cx->heap, resource, sizeof(ListedResource));
    }
}

void value_destroy(Context *cx, Header *header)
{
    if (header->kind == KIND_STRING) {
        heap_free_class(&cx->heap, header, header->size_class);
    } else if (UNLIKELY(header->kind > KIND_OBJECT)) {
        if (header->kind == KIND_REF)
            destroy_ref(cx, (Ref *)header);
        else
            destroy_resource(cx, (Resource *)header);
    } else if (has_stack_to_destroy(cx)) {
        destroy_container(cx, header);
    } else if (!cx->stack_floor) {
        destroy_by_depth(cx, header);
    } else {
        destroy_without_recursion(cx, header);
    }
}

Ref *ref_new_take(Context *cx, Value value)
{
    Ref *ref = heap_alloc(&cx->heap, sizeof *ref);
    ref->header = (Header){1, KIND_REF, 0, heap_class(sizeof *ref)};
    value_store(&ref->value, value);
    ref->sources = NULL;
    ref->previous = &cx->refs;
    ref->next = cx->refs.next;
    ref->next->previous = ref;
    cx->refs.next = ref;
    return ref;
}

Ref *place_box(Context *cx, Value *place)
{
    if (place->tag != TAG_REF)
        value_store(place, value_ref(ref_new_take(cx, place->tag == KIND_UNINIT ? VALUE_NULL : value_load(place))));
    return place->ref;
}

Value value_unbox_take(Context *cx, Value value)
{
    if (value.tag != TAG_REF)
        return value;
    Value inner = value_dup(value_load(&value.ref->value));
    value_release(cx, value);
    return inner;
}

Resource *resource_new(Context *cx, const ResourceType *type, void *data)
{
    ListedResource *listed = heap_alloc(&cx->heap, sizeof *listed);
    Header header = {1, KIND_RESOURCE, 0, heap_class(sizeof *listed)};

    *listed = (ListedResource){.resource = {header, ++cx->last_resource_id, type, data}};
    return &listed->resource;
}

void resource_close(Context *cx, Resource *resource)
{
    const ResourceType *type = resource->type;
    resource->type = NULL;
    if (type && type->close)
        type->close(cx, resource);
}

const char *value_type_name(Context *cx, Value value)
{
    value = value_deref(value);
    switch (value_kind(value)) {
    case KIND_FALSE:
    case KIND_TRUE: return "bool";
    case KIND_INT: return "int";
    case KIND_DOUBLE: return "float";
    case KIND_STRING: return "string";
    case KIND_ARRAY: return "array";
    case KIND_OBJECT: return cx->hooks->class_name(cx, value.object);
    case KIND_RESOURCE: return "resource";
    default: return "null";
    }
}

const char *value_name(Context *cx, Value value)
{
    value = value_deref(value);
    if (value_is(value, MAY_BE_BOOL))
        return value.tag == KIND_TRUE ? "true" : "false";
    return value_type_name(cx, value);
}
