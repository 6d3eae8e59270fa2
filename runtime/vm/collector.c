/* runtime/vm/collector.c: trial deletion, after Bacon and Rajan, "Concurrent Cycle Collection in Reference Counted
 * Systems", with every object and reference as a candidate.
 *
 * A search first subtracts from each count the edges that come from candidates and their arrays. What still has a count
 * is held from outside, and gives its edges back to all that it reaches. The rest is garbage, and gives its edges back
 * too, so counts are true again whenever PHP code runs. A weak map's value is reached only with both map and key.
 */
#include "runtime/vm/collector.h"

#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "bytecode/partial_reads.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/fiber.h"
#include "runtime/vm/lazy.h"
#include "runtime/vm/native.h"
#include "runtime/vm/settings.h"
#include "runtime/vm/weak.h"
#include "value/heap_spares.h"

/* A value with no colour is outside the search, or has given its edges back. */
enum {
    COLOUR_SUSPECT = 0x04,
    COLOUR_QUEUED = 0x08,
    COLOUR_DUE = 0x0c /* between searches: garbage whose destructor is to run */
};

enum {
    MIN_OBJECT_GROWTH = 20000,
    MIN_HEAP_GROWTH = 1 << 20,
    SMALL_HEAP_SIZE = 8 << 20, /* below which a run is cheap */
    DESTRUCTOR_ROUNDS = 2      /* garbage that the last round's destructors leave waits for the next run */
};

typedef struct Nodes {
    Header **items;
    size_t count, capacity;
} Nodes;

typedef struct Collector {
    CollectorStatus status;
    Vm *vm;
    Nodes queue;
    Nodes shared_arrays; /* those that something outside the search may hold */
    Nodes garbage;
    size_t suspects;
    uint32_t *due; /* object ids */
    size_t due_count, next_due;
    Object *destructing_fiber; /* that works through `due`, if that is not the main program */
} Collector;

static void stop_collector(UNUSED Vm *vm, void *state)
{
    Collector *collector = state;

    free((void *)collector->queue.items);
    free((void *)collector->shared_arrays.items);
    free((void *)collector->garbage.items);
    free(collector->due);
}

static const Module collector_module = {
    .size = sizeof(Collector), .stop = stop_collector, .is_at_rest = module_always_rests};

static NOINLINE void nodes_grow(Nodes *nodes)
{
    nodes->capacity = MAX(nodes->capacity * 2, 256);
    nodes->items = (Header **)must_realloc((void *)nodes->items, nodes->capacity * sizeof(Header *));
}

ALWAYS_INLINE void nodes_push(Nodes *nodes, Header *node)
{
    if (UNLIKELY(nodes->count == nodes->capacity))
        nodes_grow(nodes);
    nodes->items[nodes->count++] = node;
}

ALWAYS_INLINE unsigned colour_of(const Header *node)
{
    return node->flags & HEADER_COLOUR;
}

ALWAYS_INLINE void paint(Header *node, unsigned colour)
{
    node->flags = (uint8_t)((node->flags & ~HEADER_COLOUR) | colour);
}

ALWAYS_INLINE bool is_edge(Value value)
{
    return value_is_counted(value) && value_is(value, MAY_BE_ARRAY | MAY_BE_OBJECT | MAY_BE_REF);
}

/* Inlined with `visit`, so that only native data costs an indirect call. */
ALWAYS_INLINE void each_edge(Collector *collector, Header *node, ValueVisitor *visit)
{
    if (node->kind == KIND_OBJECT) {
        Object *object = (Object *)node;
        const Class *class = object->class;
        for (uint32_t i = 0, count = class->slot_count; i < count; i++)
            visit(collector, object->slots[i]);
        if (object->dynamic)
            visit(collector, value_array(object->dynamic));
        if (UNLIKELY(object->flags & OBJECT_LAZY))
            lazy_visit(collector->vm, object, visit, collector);
        if (class->native && class->native->visit)
            class->native->visit(object, visit, collector);
    } else if (node->kind == KIND_ARRAY) {
        const Array *array = (Array *)node;
        for (const Value *value = array->values, *end = value + array->used; value < end; value++)
            visit(collector, *value);
    } else {
        visit(collector, ((Ref *)node)->value);
    }
}

/* Every object, in the order of ids, and then every reference. */
ALWAYS_INLINE void each_candidate(Collector *collector, void (*act)(Collector *collector, Header *node))
{
    Vm *vm = collector->vm;

    for (uint32_t id = 1; id < vm->objects.count; id++) {
        Object *object = vm->objects.items[id];
        if (!((uintptr_t)object & 1))
            act(collector, &object->header);
    }
    for (Ref *ref = vm->cx->refs.next; ref != &vm->cx->refs; ref = ref->next)
        act(collector, &ref->header);
}

/* Subtracting */

/* An object without an id is no candidate, so its edges are never subtracted and must not be given back. */
ALWAYS_INLINE bool is_searched(Value value)
{
    return is_edge(value) && (value.tag != TAG_OBJECT || value.object->id);
}

static inline void subtract_edge(void *context, Value value)
{
    Collector *collector = context;

    if (!is_searched(value))
        return;
    Header *node = value.header;
    node->count--;
    if (colour_of(node))
        return;
    paint(node, COLOUR_SUSPECT);
    collector->suspects++;
    if (value.tag == TAG_ARRAY) {
        nodes_push(&collector->queue, node);
        if (node->count)
            nodes_push(&collector->shared_arrays, node);
    }
}

ALWAYS_INLINE void subtract_arrays(Collector *collector)
{
    while (collector->queue.count)
        each_edge(collector, VEC_POP(collector->queue), subtract_edge);
}

static inline void subtract_candidate(Collector *collector, Header *node)
{
    if (!colour_of(node)) {
        /* With no count before any was subtracted, it is being freed, and its edges may dangle. */
        if (!node->count)
            return;
        paint(node, COLOUR_SUSPECT);
        collector->suspects++;
    }
    each_edge(collector, node, subtract_edge);
    subtract_arrays(collector);
}

/* Every candidate has its colour by now. An entry between two that are being freed would never give its edge back. */
static void subtract_entry(void *context, const Object *map, const Object *key, Value value)
{
    if (colour_of(&map->header) || colour_of(&key->header))
        subtract_edge(context, value);
    subtract_arrays(context);
}

/* Giving back */

static inline void restore_edge(void *context, Value value)
{
    Collector *collector = context;

    if (!is_searched(value))
        return;
    value.header->count++;
    if (colour_of(value.header) == COLOUR_SUSPECT) {
        paint(value.header, COLOUR_QUEUED);
        nodes_push(&collector->queue, value.header);
    }
}

/* The edge to an entry's value comes back with whichever of the map and the key is the later. */
static void restore_entry(void *context, const Object *map, const Object *key, Value value)
{
    if (!colour_of(&map->header) && !colour_of(&key->header))
        restore_edge(context, value);
}

/* `record`, if it is not NULL, receives everything that is reached. */
static void restore_from(Collector *collector, Header *start, Nodes *record)
{
    nodes_push(&collector->queue, start);
    while (collector->queue.count) {
        Header *node = VEC_POP(collector->queue);
        paint(node, 0);
        collector->suspects--;
        if (record)
            nodes_push(record, node);
        each_edge(collector, node, restore_edge);
        if (node->kind == KIND_OBJECT && UNLIKELY(object_has_weak_entries((Object *)node)))
            weak_each_entry_of(collector->vm, (Object *)node, restore_entry, collector);
    }
}

static inline void restore_if_held(Collector *collector, Header *node)
{
    if (node->count && colour_of(node))
        restore_from(collector, node, NULL);
}

static bool needs_destruction(const Header *node)
{
    const Object *object = (const Object *)node;

    return node->kind == KIND_OBJECT && !(object->flags & OBJECT_DESTRUCTED) &&
           (object->class->magic[MAGIC_DESTRUCT] || (object->class->native && object->class->native->destruct));
}

static inline void restore_if_undestructed(Collector *collector, Header *node)
{
    if (colour_of(node) && needs_destruction(node))
        restore_from(collector, node, NULL);
}

static inline void restore_as_garbage(Collector *collector, Header *node)
{
    if (colour_of(node))
        restore_from(collector, node, &collector->garbage);
}

static void find_garbage(Collector *collector, bool spares_undestructed)
{
    collector->garbage.count = collector->shared_arrays.count = 0;
    each_candidate(collector, subtract_candidate);
    weak_each_entry(collector->vm, subtract_entry, collector);
    each_candidate(collector, restore_if_held);
    for (size_t i = 0; i < collector->shared_arrays.count; i++)
        restore_if_held(collector, collector->shared_arrays.items[i]);
    if (collector->suspects && spares_undestructed)
        each_candidate(collector, restore_if_undestructed);
    if (collector->suspects)
        each_candidate(collector, restore_as_garbage);
    assert(!collector->suspects);
}

/* Disposing */

/* A fiber that a destructor suspends is replaced, and only finishes that destructor. */
static void destruct_due(Collector *collector)
{
    Vm *vm = collector->vm;

    while (collector->destructing_fiber == vm->fiber && collector->next_due < collector->due_count) {
        Object *object = vm->objects.items[collector->due[collector->next_due++]];
        if ((uintptr_t)object & 1 || colour_of(&object->header) != COLOUR_DUE)
            continue;
        paint(&object->header, 0);
        object_destruct(vm, object_dup(object));
        collector->status.collected += object->header.count == 1;
        object_release(vm, object);
    }
}

NATIVE(gc_destructor_fiber)
{
    destruct_due(vm_module(vm, &collector_module));
    return VALUE_NULL;
}

/* Returns whether any ran. They are listed by id, as one destructor may free the object of another. */
static bool run_destructors(Collector *collector)
{
    Vm *vm = collector->vm;
    size_t count = 0;

    collector->due = must_realloc(collector->due, (collector->garbage.count + 1) * sizeof(uint32_t));
    for (size_t i = 0; i < collector->garbage.count; i++) {
        Header *node = collector->garbage.items[i];
        if (needs_destruction(node)) {
            paint(node, COLOUR_DUE);
            collector->due[count++] = ((Object *)node)->id;
        }
    }
    collector->due_count = count;
    collector->next_due = 0;
    while (vm->fiber && collector->next_due < count) {
        size_t before = collector->next_due;
        fiber_run_aside(vm, function_find(vm, SLICE("gc_destructor_fiber"), true), &collector->destructing_fiber);
        if (collector->next_due == before)
            break;
    }
    collector->destructing_fiber = vm->fiber;
    destruct_due(collector);
    collector->destructing_fiber = NULL;
    return count;
}

/* Leaves the objects and references in the list, each with one more count. PHP's tally is of objects and arrays. */
static void hold_garbage(Collector *collector)
{
    Nodes *garbage = &collector->garbage;
    size_t held = 0;

    for (size_t i = 0; i < garbage->count; i++) {
        Header *node = garbage->items[i];
        const Array *table = node->kind == KIND_OBJECT ? ((Object *)node)->dynamic : NULL;
        collector->status.collected += (node->kind != KIND_REF) - (table && table->header.count == 1);
        if (node->kind != KIND_ARRAY) {
            node->count++;
            garbage->items[held++] = node;
        }
    }
    garbage->count = held;
}

/* Emptying every object and reference breaks every cycle, and counting then frees the arrays. */
static void free_garbage(Collector *collector)
{
    Vm *vm = collector->vm;
    const Nodes *garbage = &collector->garbage;

    hold_garbage(collector);
    for (size_t i = 0; i < garbage->count; i++) {
        Header *node = garbage->items[i];
        if (node->kind == KIND_OBJECT)
            object_clear(vm, (Object *)node);
        else
            value_replace_take(vm->cx, &((Ref *)node)->value, VALUE_NULL);
    }
    for (size_t i = 0; i < garbage->count; i++) {
        Header *node = garbage->items[i];
        if (node->kind == KIND_OBJECT)
            object_free(vm, (Object *)node);
        else
            value_release(vm->cx, value_ref((Ref *)node));
    }
}

/* Scheduling */

double collector_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void note_heap_growth(Heap *heap)
{
    heap->watermark = SIZE_MAX;
    vm_of((Context *)heap)->interrupts |= INTERRUPT_COLLECT;
}

/* Runs come closer together while they find much, and near the memory limit, so that garbage alone does not reach it.
 */
static void schedule(Collector *collector, size_t used_before)
{
    Heap *heap = &collector->vm->cx->heap;
    uint32_t ids = collector->vm->objects.count;
    size_t used = heap_set_spares_aside(heap);
    size_t room = heap->limit > heap->used ? heap->limit - heap->used : 0;
    bool comes_soon = used < SMALL_HEAP_SIZE || used_before > used + used / 8;
    size_t growth = MAX(comes_soon ? used / 2 : used, MIN_HEAP_GROWTH);

    collector->status.threshold = (uint64_t)ids + MAX(ids, MIN_OBJECT_GROWTH);
    heap->watermark = heap->used + MIN(growth, MAX(room / 2, used / 16));
}

void collector_start(Vm *vm)
{
    Collector *collector = vm_module(vm, &collector_module);

    collector->vm = vm;
    collector->status.started_at = collector_clock();
    vm->cx->heap.grown = note_heap_growth;
    schedule(collector, 0);
}

void collector_postpone(Vm *vm)
{
    vm->interrupts &= ~INTERRUPT_COLLECT;
    schedule(vm_module(vm, &collector_module), 0);
}

void collector_note_objects(Vm *vm)
{
    if (vm->objects.count >= collector_status(vm)->threshold)
        vm->interrupts |= INTERRUPT_COLLECT;
}

const CollectorStatus *collector_status(Vm *vm)
{
    return &((const Collector *)vm_module(vm, &collector_module))->status;
}

static void collect(Collector *collector)
{
    CollectorStatus *status = &collector->status;
    double start = collector_clock();

    for (int round = 0;; round++) {
        find_garbage(collector, round == DESTRUCTOR_ROUNDS);
        double found = collector_clock();
        if (!run_destructors(collector))
            break;
        status->destructor_time += collector_clock() - found;
    }

    double settled = collector_clock();
    free_garbage(collector);
    double end = collector_clock();
    status->free_time += end - settled;
    status->total_time += end - start;
    status->runs++;
}

int64_t collector_run(Vm *vm, bool requested)
{
    Collector *collector = vm_module(vm, &collector_module);
    int64_t before = collector->status.collected;

    if (collector->status.is_running)
        return 0;
    size_t used = heap_set_spares_aside(&vm->cx->heap);
    if (requested || setting_bool(vm, "zend.enable_gc")) {
        collector->status.is_running = true;
        collect(collector);
        collector->status.is_running = false;
    }
    /* A program that gets here has mostly decoded its code, and will not read the stored form again. */
    if (!requested && vm->options.repo && __builtin_popcountll(collector->status.runs) == 1)
        repo_shed_pages(vm->options.repo);
    schedule(collector, used);
    return collector->status.collected - before;
}
