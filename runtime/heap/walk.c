#include "runtime/heap/walk.h"

#include <stdlib.h>

#include "base/memory.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/code.h"
#include "runtime/vm/lazy.h"
#include "value/static_value.h"

enum {
    FIRST_SLOT_COUNT = 64
};

typedef struct Visit {
    EdgeVisitor *visitor;
    void *context;
} Visit;

static void visit_edge(const Visit *visit, EdgeKind kind, Key name, Value target)
{
    if (target.tag != KIND_UNINIT && target.tag != KIND_CLASS)
        visit->visitor(visit->context, &(Edge){kind, name, target});
}

static void visit_internal(void *visit, Value target)
{
    visit_edge(visit, EDGE_INTERNAL, key_index(0), target);
}

static void visit_elements(const Visit *visit, EdgeKind kind, const Array *array)
{
    ARRAY_EACH (position, array)
        visit_edge(visit, kind, array_key_at(array, position), array->values[position]);
}

static void visit_closure(Vm *vm, const Visit *visit, const Object *object)
{
    const Closure *closure = closure_of(object);
    Function *function = closure->function;

    visit_edge(visit, EDGE_THIS, key_index(0), closure->self);
    for (uint32_t i = 0; i < function->info->captures.count; i++) {
        const Body *body = (function->code ? function->code : function_load_code(vm, function))->body;
        const String *name = body->locals.items[function->info->captures.items[i].local].name;
        visit_edge(visit, EDGE_CAPTURE, name ? key_name(name) : key_index(i), object->slots[i]);
    }
    for (uint32_t i = 0; closure->statics && i < function->info->statics.count; i++)
        visit_edge(visit, EDGE_STATIC, key_name(function->info->statics.items[i].name), closure->statics[i]);
}

static void visit_object(Vm *vm, Visit *visit, Object *object)
{
    const Class *class = object->class;

    for (uint32_t slot = 0; slot < class->slot_count; slot++) {
        if (class->slots[slot])
            visit_edge(visit, EDGE_PROPERTY, key_name(class->slots[slot]->name),
                       object->slots[class->slots[slot]->slot]);
    }
    if (object->dynamic)
        visit_elements(visit, EDGE_PROPERTY, object->dynamic);
    if (object->flags & OBJECT_LAZY)
        lazy_visit(vm, object, visit_internal, visit);
    if (object_is_closure(vm, object) && closure_of(object)->function)
        visit_closure(vm, visit, object);
    else if (class->native && class->native->visit)
        class->native->visit(object, visit_internal, visit);
}

void value_each_edge(Vm *vm, Value value, EdgeVisitor *visit, void *context)
{
    Visit visiting = {visit, context};

    if (value_kind(value) == KIND_ARRAY)
        visit_elements(&visiting, EDGE_ELEMENT, value.array);
    else if (value_kind(value) == KIND_OBJECT)
        visit_object(vm, &visiting, value.object);
    else if (value_kind(value) == KIND_REF)
        visit_edge(&visiting, EDGE_TARGET, key_index(0), value.ref->value);
}

/* Spare capacity is left out, so that a value has the same size live and stored. */
size_t value_own_size(Value value)
{
    switch (value_kind(value)) {
    case KIND_STRING: return static_string_size(value.string->length);
    case KIND_ARRAY: return static_array_size(value.array);
    case KIND_OBJECT:
        return heap_class_size(value.header->size_class) +
               (value.object->dynamic ? static_array_size(value.object->dynamic) : 0);
    case KIND_REF: return sizeof(Ref);
    default: return sizeof(Resource);
    }
}

/* The slot that has the node, or the free one where it belongs. */
static uint32_t *find_slot(const HeapWalk *walk, const Header *header)
{
    size_t mask = walk->slot_count - 1, at = index_hash((int64_t)(uintptr_t)header) & mask;

    while (walk->slots[at] && walk->nodes.items[walk->slots[at] - 1].value.header != header)
        at = (at + 1) & mask;
    return &walk->slots[at];
}

static void grow_slots(HeapWalk *walk)
{
    free(walk->slots);
    walk->slot_count = MAX(2 * walk->slot_count, (size_t)FIRST_SLOT_COUNT);
    walk->slots = must_calloc(walk->slot_count, sizeof *walk->slots);
    for (uint32_t i = 0; i < walk->nodes.count; i++)
        *find_slot(walk, walk->nodes.items[i].value.header) = i + 1;
}

static uint32_t reach(HeapWalk *walk, Value value, uint32_t depth)
{
    if (!value_is_node(value))
        return NO_INDEX;
    if (2 * (size_t)walk->nodes.count >= walk->slot_count)
        grow_slots(walk);

    uint32_t *slot = find_slot(walk, value.header);
    if (!*slot) {
        VEC_PUSH(&walk->arena, walk->nodes, (HeapNode){value, depth, 0});
        *slot = walk->nodes.count;
    }
    walk->nodes.items[*slot - 1].holders++;
    return *slot - 1;
}

uint32_t heap_walk_add_root(HeapWalk *walk, Value value)
{
    return reach(walk, value, 0);
}

uint32_t heap_walk_find(const HeapWalk *walk, Value value)
{
    return walk->slots && value_is_node(value) ? *find_slot(walk, value.header) - 1 : NO_INDEX;
}

static void follow_edge(void *context, const Edge *edge)
{
    HeapWalk *walk = context;
    reach(walk, edge->target, walk->nodes.items[walk->expanded].depth + 1);
}

void heap_walk_run(HeapWalk *walk)
{
    for (; walk->expanded < walk->nodes.count; walk->expanded++)
        value_each_edge(walk->vm, walk->nodes.items[walk->expanded].value, follow_edge, walk);
}

void heap_walk_free(HeapWalk *walk)
{
    free(walk->slots);
    arena_free(&walk->arena);
}
