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

/* Holders are listed by their own id, except for an object's one WeakReference, which is under this. */
enum {
    REFERENCE_KEY = 0
};

typedef struct Registry {
    Array *holders; /* by the id of the held object: an array of uncounted objects */
} Registry;

typedef struct WeakReference {
    Object *target; /* or NULL */
} WeakReference;

typedef struct WeakMap {
    Array *entries; /* by the id of the key; never shared */
} WeakMap;

static void start_registry(Vm *vm, void *state)
{
    ((Registry *)state)->holders = array_new_map(vm->cx, 0);
}

/* It has entries only for objects with OBJECT_WEAKLY_HELD, which are never stored. */
static const Module registry_module = {
    .size = sizeof(Registry), .start = start_registry, .is_at_rest = module_always_rests};

static Array *registry(Vm *vm)
{
    return ((Registry *)vm_module(vm, &registry_module))->holders;
}

static Array *holders_of(Vm *vm, const Object *object)
{
    return array_find_index(registry(vm), object->id)->array;
}

static void add_holder(Vm *vm, Object *object, uint32_t key, Object *holder)
{
    if (!(object->flags & OBJECT_WEAKLY_HELD))
        array_set_take(vm->cx, registry(vm), key_index(object->id), value_array(array_new(vm->cx, 1)));
    object->flags |= OBJECT_WEAKLY_HELD;
    array_set_take(vm->cx, holders_of(vm, object), key_index(key), (Value){.object = holder, .tag = KIND_OBJECT});
}

static void unregister(Vm *vm, Object *object)
{
    object->flags &= ~(uint32_t)OBJECT_WEAKLY_HELD;
    array_remove(vm->cx, registry(vm), key_index(object->id));
}

static void remove_holder(Vm *vm, Object *object, uint32_t key)
{
    Array *holders = holders_of(vm, object);

    array_remove(vm->cx, holders, key_index(key));
    if (!holders->count)
        unregister(vm, object);
}

static Array *entries_of(const Object *map)
{
    return OBJECT_DATA(WeakMap, map)->entries;
}

static Object *key_at(const Vm *vm, const Array *entries, uint32_t position)
{
    return vm->objects.items[array_key_at(entries, position).index];
}

void weak_forget(Vm *vm, Object *object)
{
    Array *holders = holders_of(vm, object);

    /* Each value takes its map's place in the list, so that no destructor runs before all the maps have forgotten. */
    ARRAY_EACH (position, holders) {
        Object *holder = holders->values[position].object;
        if (array_key_at(holders, position).index == REFERENCE_KEY) {
            OBJECT_DATA(WeakReference, holder)->target = NULL;
        } else {
            Array *entries = entries_of(holder);
            uint32_t at = (uint32_t)(array_find_index(entries, object->id) - entries->values);
            holders->values[position] = array_extract_at(vm->cx, entries, at);
        }
    }
    unregister(vm, object);
}

/* The cycle collector's view */

static void each_entry_under(const Object *key, const Array *holders, const Object *skipped, EntryVisitor *visit,
                             void *context)
{
    ARRAY_EACH (position, holders) {
        const Object *map = holders->values[position].object;
        if (array_key_at(holders, position).index != REFERENCE_KEY && map != skipped)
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
        each_entry_under(object, holders_of(vm, object), object, visit, context);
}

void weak_each_entry(Vm *vm, EntryVisitor *visit, void *context)
{
    const Array *held = registry(vm);

    ARRAY_EACH (position, held)
        each_entry_under(key_at(vm, held, position), held->values[position].array, NULL, visit, context);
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
        remove_holder(vm, reference->target, REFERENCE_KEY);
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
    const Value *known =
        target->flags & OBJECT_WEAKLY_HELD ? array_find_index(holders_of(vm, target), REFERENCE_KEY) : NULL;

    if (known)
        return value_object(object_dup(known->object));

    Object *reference = object_new_unchecked(vm, builtin_class(vm, "WeakReference"), 0);
    OBJECT_DATA(WeakReference, reference)->target = target;
    add_holder(vm, target, REFERENCE_KEY, reference);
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
        remove_holder(vm, key_at(vm, entries, position), object->id);
    array_release(vm->cx, entries);
}

static void map_set_take(Vm *vm, Object *map, Object *key, Value value)
{
    add_holder(vm, key, map->id, map);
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
        remove_holder(vm, key.object, map->id);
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
