/* runtime/vm/weak.c: WeakReference and WeakMap.
 *
 * Invariant: an object has OBJECT_WEAKLY_HELD exactly while the registry lists a holder for its id, and a map has an
 * entry under an id exactly while it is listed as a holder of that id.
 */
#include "runtime/vm/weak.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/internal_iterator.h"
#include "runtime/vm/iterate.h"
#include "runtime/vm/member/element.h"
#include "runtime/vm/native.h"
#include "value/array_cursor.h"

/* By the id of the held object: its one holder, or an array of them by their ids. They are not counted. */
typedef struct Registry {
    Header **holders;
    uint32_t capacity;
} Registry;

typedef struct WeakReference {
    Object *target; /* or NULL */
} WeakReference;

typedef struct WeakMap {
    Array *entries; /* by the id of the key; never shared */
} WeakMap;

/* It has entries only for objects with OBJECT_WEAKLY_HELD, which are never stored. */
static const Module registry_module = {.size = sizeof(Registry), .is_at_rest = module_always_rests};

static Header **holders_of(Vm *vm, const Object *object)
{
    Registry *registry = vm_module(vm, &registry_module);
    size_t had = registry->capacity;

    if (UNLIKELY(object->id >= had)) {
        size_t size = vm->objects.capacity * sizeof(Header *);
        registry->holders = heap_resize(&vm->cx->heap, (void *)registry->holders, had * sizeof(Header *), size);
        registry->capacity = vm->objects.capacity;
        memset((void *)&registry->holders[had], 0, size - had * sizeof(Header *));
    }
    return &registry->holders[object->id];
}

extern NATIVE_CLASS(WeakReference);

static bool is_reference(const Object *holder)
{
    return holder->class->native == &native_class_WeakReference;
}

/* In an array of holders, an object's one WeakReference is under an id that no object has. */
static Key holder_key(const Object *holder)
{
    return key_index(is_reference(holder) ? 0 : holder->id);
}

static void list_holder(Vm *vm, Array *list, Object *holder)
{
    array_set_take(vm->cx, list, holder_key(holder), (Value){.object = holder, .tag = KIND_OBJECT});
}

static void add_holder(Vm *vm, Object *object, Object *holder)
{
    Header **holders = holders_of(vm, object);

    object->flags |= OBJECT_WEAKLY_HELD;
    if (!*holders || *holders == &holder->header) {
        *holders = &holder->header;
        return;
    }
    if ((*holders)->kind == KIND_OBJECT) {
        Array *list = array_new_map(vm->cx, 2);
        list_holder(vm, list, (Object *)*holders);
        *holders = &list->header;
    }
    list_holder(vm, (Array *)*holders, holder);
}

static Header *unregister(Vm *vm, Object *object)
{
    Header **place = holders_of(vm, object), *holders = *place;

    object->flags &= ~(uint32_t)OBJECT_WEAKLY_HELD;
    *place = NULL;
    return holders;
}

static void remove_holder(Vm *vm, Object *object, const Object *holder)
{
    Header *holders = *holders_of(vm, object);

    if (holders->kind == KIND_ARRAY) {
        array_remove(vm->cx, (Array *)holders, holder_key(holder));
        if (((Array *)holders)->count)
            return;
        array_release(vm->cx, (Array *)holders);
    }
    unregister(vm, object);
}

static Object *reference_to(Vm *vm, const Object *object)
{
    Header *holders = object->flags & OBJECT_WEAKLY_HELD ? *holders_of(vm, object) : NULL;

    if (!holders || holders->kind == KIND_OBJECT)
        return holders && is_reference((Object *)holders) ? (Object *)holders : NULL;
    const Value *listed = array_find_index((Array *)holders, 0);
    return listed ? listed->object : NULL;
}

static Array *entries_of(const Object *map)
{
    return OBJECT_DATA(WeakMap, map)->entries;
}

static Object *key_at(const Vm *vm, const Array *entries, uint32_t position)
{
    return vm->objects.items[array_key_at(entries, position).index];
}

/* Gives what a map had for the object. */
static Value forget(Vm *vm, const Object *object, Object *holder)
{
    if (is_reference(holder)) {
        OBJECT_DATA(WeakReference, holder)->target = NULL;
        return VALUE_NULL;
    }
    Array *entries = entries_of(holder);
    return array_extract_at(vm->cx, entries, (uint32_t)(array_find_index(entries, object->id) - entries->values));
}

void weak_forget(Vm *vm, Object *object)
{
    Header *holders = unregister(vm, object);

    if (holders->kind == KIND_OBJECT) {
        value_release(vm->cx, forget(vm, object, (Object *)holders));
        return;
    }
    /* Each value takes its map's place in the list, so that no destructor runs before all the maps have forgotten. */
    Array *list = (Array *)holders;
    ARRAY_EACH (position, list)
        list->values[position] = forget(vm, object, list->values[position].object);
    array_release(vm->cx, list);
}

/* The cycle collector's view */

static void each_entry_under(const Object *key, const Header *holders, const Object *skipped, EntryVisitor *visit,
                             void *context)
{
    const Object *map = (const Object *)holders;
    const Array *list = (const Array *)holders;

    if (holders->kind == KIND_ARRAY) {
        ARRAY_EACH (position, list)
            each_entry_under(key, list->values[position].header, skipped, visit, context);
    } else if (!is_reference(map) && map != skipped) {
        visit(context, map, key, *array_find_index(entries_of(map), key->id));
    }
}

void weak_each_entry_of(Vm *vm, const Object *object, EntryVisitor *visit, void *context)
{
    if (object->class->native == &native_class_WeakMap) {
        const Array *entries = entries_of(object);
        ARRAY_EACH (position, entries)
            visit(context, object, key_at(vm, entries, position), entries->values[position]);
    }
    if (object->flags & OBJECT_WEAKLY_HELD)
        each_entry_under(object, *holders_of(vm, object), object, visit, context);
}

void weak_each_entry(Vm *vm, EntryVisitor *visit, void *context)
{
    const Registry *registry = vm_module(vm, &registry_module);

    for (uint32_t id = 0; id < registry->capacity; id++) {
        if (registry->holders[id])
            each_entry_under(vm->objects.items[id], registry->holders[id], NULL, visit, context);
    }
}

/* WeakReference */

static Value reference_target(const Object *reference)
{
    Object *target = OBJECT_DATA(WeakReference, reference)->target;
    return target ? value_object(object_dup(target)) : VALUE_NULL;
}

static void free_reference(Vm *vm, Object *object)
{
    WeakReference *reference = OBJECT_DATA(WeakReference, object);

    if (reference->target)
        remove_holder(vm, reference->target, object);
    reference->target = NULL;
}

static Array *list_reference(Vm *vm, Object *object, ListingPurpose purpose)
{
    if (purpose != LIST_FOR_DEBUG)
        return array_empty();

    Array *listing = array_new_map(vm->cx, 1);
    array_set_field_take(vm->cx, listing, "object", reference_target(object));
    return listing;
}

NATIVE_CLASS(WeakReference) = {.size = sizeof(WeakReference), .free = free_reference, .list = list_reference};

NATIVE_METHOD(WeakReference, __construct)
{
    return throw_error(vm->cx, "Error",
                       "Direct instantiation of WeakReference is not allowed, use WeakReference::create instead");
}

NATIVE_METHOD(WeakReference, create)
{
    Object *target = args[0].object;
    Object *known = reference_to(vm, target);

    if (known)
        return value_object(object_dup(known));

    Object *reference = object_new_unchecked(vm, builtin_class(vm, "WeakReference"), 0);
    OBJECT_DATA(WeakReference, reference)->target = target;
    add_holder(vm, target, reference);
    return value_object(reference);
}

NATIVE_METHOD(WeakReference, get)
{
    return reference_target(native_this(args));
}

/* WeakMap */

static void init_map(Vm *vm, Object *object)
{
    OBJECT_DATA(WeakMap, object)->entries = array_new_map(vm->cx, 0);
}

static void free_map(Vm *vm, Object *object)
{
    Array *entries = entries_of(object);

    OBJECT_DATA(WeakMap, object)->entries = array_empty();
    ARRAY_EACH (position, entries)
        remove_holder(vm, key_at(vm, entries, position), object);
    array_release(vm->cx, entries);
}

static void map_set_take(Vm *vm, Object *map, Object *key, Value value)
{
    add_holder(vm, key, map);
    array_set_take(vm->cx, entries_of(map), key_index(key->id), value);
}

static void clone_map(Vm *vm, Object *copy, Object *original)
{
    const Array *entries = entries_of(original);

    if (!entries_of(copy))
        init_map(vm, copy);
    ARRAY_EACH (position, entries)
        map_set_take(vm, copy, key_at(vm, entries, position), value_dup_element(entries->values[position]));
}

static Array *list_map(Vm *vm, Object *object, ListingPurpose purpose)
{
    if (purpose != LIST_FOR_DEBUG)
        return array_empty();

    const Array *entries = entries_of(object);
    Array *listing = array_new(vm->cx, entries->count);
    ARRAY_EACH (position, entries) {
        Array *pair = array_new_map(vm->cx, 2);
        array_set_field_take(vm->cx, pair, "key", value_object(object_dup(key_at(vm, entries, position))));
        array_set_field_take(vm->cx, pair, "value", value_dup(entries->values[position]));
        array_append_take(vm->cx, listing, value_array(pair));
    }
    return listing;
}

static bool check_key(Vm *vm, Value key)
{
    if (key.tag == KIND_UNINIT)
        throw_error(vm->cx, "Error", "Cannot append to WeakMap");
    else if (value_kind(key) != KIND_OBJECT)
        throw_error(vm->cx, "TypeError", "WeakMap key must be an object");
    return value_kind(key) == KIND_OBJECT;
}

static Value *find_entry(Vm *vm, const Object *map, Value key)
{
    return check_key(vm, key) ? array_find_index(entries_of(map), key.object->id) : NULL;
}

static Value *require_entry(Vm *vm, const Object *map, Value key)
{
    Value *entry = find_entry(vm, map, key);

    if (!entry && !vm_threw(vm))
        throw_error(vm->cx, "Error", "Object %s#%u not contained in WeakMap", key.object->class->name->data,
                    key.object->id);
    return entry;
}

static Value read_element(Vm *vm, Object *map, Value key)
{
    const Value *entry = require_entry(vm, map, key);
    return entry ? value_dup(value_deref(*entry)) : VALUE_NULL;
}

static void write_element(Vm *vm, Object *map, Value key, Value value)
{
    if (check_key(vm, key))
        map_set_take(vm, map, key.object, value_dup(value));
}

static void unset_element(Vm *vm, Object *map, Value key)
{
    if (find_entry(vm, map, key)) {
        remove_holder(vm, key.object, map);
        array_remove(vm->cx, entries_of(map), key_index(key.object->id));
    }
}

static bool test_element(Vm *vm, Object *map, Value key, bool needs_truth)
{
    const Value *entry = find_entry(vm, map, key);
    return entry && (needs_truth ? value_to_bool(vm->cx, value_deref(*entry)) : value_deref(*entry).tag != KIND_NULL);
}

static bool find_element_place(Vm *vm, Object *map, Value key, UNUSED WriteMode mode, Place *place)
{
    *place = (Place){.value = require_entry(vm, map, key), .is_in_table = true};
    return place->value;
}

static const ElementHooks map_elements = {.read = read_element,
                                          .write = write_element,
                                          .unset = unset_element,
                                          .test = test_element,
                                          .find_place = find_element_place};

static Value entry_value(Vm *vm, Value *entry, bool by_ref)
{
    return value_dup(by_ref ? value_ref(place_box(vm->cx, entry)) : value_deref(*entry));
}

static bool traverse_map(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    Array *entries = entries_of(iterator->source.object);

    if (!iterator->cursor) {
        iterator->cursor = array_cursor_new(vm->cx, entries);
        iterator->cursor->position = 0;
    }
    uint32_t position = array_skip_holes(entries, iterator->cursor->position);
    if (position >= entries->used)
        return false;
    iterator->cursor->position = position + 1;
    if (key)
        *key = value_object(object_dup(key_at(vm, entries, position)));
    if (value)
        *value = entry_value(vm, &entries->values[position], iterator->by_ref);
    return true;
}

static void end_traversal(Vm *vm, Iterator *iterator)
{
    if (iterator->cursor)
        array_cursor_free(vm->cx, iterator->cursor);
}

static const TraversalHooks map_traversal = {traverse_map, end_traversal};

/* It has no `visit`, because the collector asks for entries instead. */
NATIVE_CLASS(WeakMap) = {.size = sizeof(WeakMap),
                         .init = init_map,
                         .free = free_map,
                         .clone = clone_map,
                         .list = list_map,
                         .elements = &map_elements,
                         .traversal = &map_traversal};

NATIVE_METHOD(WeakMap, offsetGet)
{
    return read_element(vm, native_this(args), args[0]);
}

NATIVE_METHOD(WeakMap, offsetSet)
{
    write_element(vm, native_this(args), args[0], args[1]);
    return VALUE_NULL;
}

NATIVE_METHOD(WeakMap, offsetExists)
{
    return value_bool(test_element(vm, native_this(args), args[0], false));
}

NATIVE_METHOD(WeakMap, offsetUnset)
{
    unset_element(vm, native_this(args), args[0]);
    return VALUE_NULL;
}

NATIVE_METHOD(WeakMap, count)
{
    return value_int(entries_of(native_this(args))->count);
}

/* Its iterator keeps a cursor, which follows the entries as they move. */

static uint32_t walk_position(const InternalIterator *walk)
{
    return array_skip_holes(entries_of(walk->source), walk->cursor->position);
}

static void walk_rewind(UNUSED Vm *vm, InternalIterator *walk)
{
    walk->cursor->position = 0;
}

static bool walk_is_valid(UNUSED Vm *vm, const InternalIterator *walk)
{
    return walk_position(walk) < entries_of(walk->source)->used;
}

static void walk_next(Vm *vm, InternalIterator *walk)
{
    if (walk_is_valid(vm, walk))
        walk->cursor->position = walk_position(walk) + 1;
}

static Value walk_key(Vm *vm, const InternalIterator *walk)
{
    if (!walk_is_valid(vm, walk))
        return VALUE_NULL;
    return value_object(object_dup(key_at(vm, entries_of(walk->source), walk_position(walk))));
}

static Value walk_current(Vm *vm, const InternalIterator *walk, bool by_ref)
{
    if (!walk_is_valid(vm, walk))
        return VALUE_NULL;

    Value *entry = &entries_of(walk->source)->values[walk_position(walk)];
    return entry_value(vm, entry, by_ref);
}

static const IteratorSteps map_steps = {walk_rewind, walk_is_valid, walk_next, walk_key, walk_current, true};

NATIVE_METHOD(WeakMap, getIterator)
{
    Object *iterator = internal_iterator_new(vm, native_this(args), &map_steps);

    internal_iterator_of(iterator)->cursor = array_cursor_new(vm->cx, entries_of(native_this(args)));
    return value_object(iterator);
}
