/* runtime/lib/spl/array_iterator.c: the elements of an ArrayIterator, in order.
 *
 * The positions in a wrapped object are its slots and then those of its dynamic properties. Only public ones count.
 */
#include <inttypes.h>

#include "runtime/lib/spl/array_object.h"
#include "runtime/vm/member/lookup.h"

/* Where an iterator stands. It is valid until PHP code runs. */
typedef struct Spot {
    uint32_t *position;
    Value *element; /* NULL at the end */
    Key key;
    const Property *property; /* if it is a declared one */
} Spot;

/* The next in a walk of the tree of a root's viewers, or NULL. */
static Object *next_viewer(const Object *root, const Object *object)
{
    if (wrapper_of(object)->first_viewer)
        return wrapper_of(object)->first_viewer;
    while (object != root && !wrapper_of(object)->next_viewer)
        object = wrapper_of(object)->storage.object;
    return object == root ? NULL : wrapper_of(object)->next_viewer;
}

void wrapper_track_positions(Vm *vm, Object *root)
{
    for (const Object *object = root; object; object = next_viewer(root, object)) {
        Wrapper *viewer = wrapper_of(object);
        /* Nothing moves the start. */
        if (!viewer->cursor && viewer->position) {
            viewer->cursor = array_cursor_new(vm->cx, place_writable_array(vm->cx, &wrapper_of(root)->storage));
            viewer->cursor->position = viewer->position;
        }
    }
}

static Spot spot_in_object(const Object *subject, uint32_t *position)
{
    const Class *class = subject->class;

    for (; *position < class->slot_count; ++*position) {
        const Property *property = class->slots[*position];
        if (property && !(property->modifiers & (MOD_PRIVATE | MOD_PROTECTED | MOD_HIDDEN)) &&
            subject->slots[property->slot].tag != KIND_UNINIT)
            return (Spot){position, (Value *)&subject->slots[property->slot], key_name(property->name), property};
    }
    for (const Array *dynamic = subject->dynamic; dynamic && *position - class->slot_count < dynamic->used;
         ++*position) {
        uint32_t at = *position - class->slot_count;
        Key key = array_has_position(dynamic, at) ? array_key_at(dynamic, at) : key_index(0);
        if (key.string && (!key.string->length || key.string->data[0]))
            return (Spot){position, &dynamic->values[at], key, NULL};
    }
    return (Spot){.position = position};
}

ALWAYS_INLINE Spot spot_of(Vm *vm, Object *object)
{
    Wrapper *iterator = wrapper_of(object);
    Object *root = wrapper_root(object), *subject = root_subject(root);
    Value *storage = &wrapper_of(root)->storage;

    if (UNLIKELY(subject))
        return spot_in_object(subject, &iterator->position);
    if (iterator->cursor)
        array_cursor_follow(vm->cx, iterator->cursor, storage);

    const Array *array = storage->array;
    uint32_t *position = iterator->cursor ? &iterator->cursor->position : &iterator->position;
    uint32_t at = array_skip_holes(array, *position);
    if (at >= array->used)
        return (Spot){.position = position};
    *position = at;
    return (Spot){position, &array->values[at], array_key_at(array, at), NULL};
}

static void rewind_iterator(Vm *vm, Object *object)
{
    *spot_of(vm, object).position = 0;
}

static void step(Vm *vm, Object *object)
{
    Spot spot = spot_of(vm, object);
    *spot.position += spot.element != NULL;
}

static Value share_current(Vm *vm, Object *object)
{
    Object *root = wrapper_root(object);

    if (!root_subject(root))
        place_writable_array(vm->cx, &wrapper_of(root)->storage);

    Spot spot = spot_of(vm, object);
    if (!spot.element)
        return VALUE_NULL;
    if (spot.property && (spot.property->modifiers & MOD_READONLY))
        return throw_error(vm->cx, "Error", "Cannot acquire reference to readonly property %s::$%s",
                           PROPERTY_ARGS(spot.property));

    Ref *ref = place_share(vm, spot.property ? property_place_at(spot.element, spot.property)
                                             : (Place){.value = spot.element});
    return ref ? value_ref(ref) : VALUE_NULL;
}

static bool traverse(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    Object *object = iterator->source.object;

    if (iterator->position)
        step(vm, object);
    else
        rewind_iterator(vm, object);
    iterator->position = 1;

    Spot spot = spot_of(vm, object);
    if (!spot.element)
        return false;
    if (LIKELY(!iterator->by_ref))
        return spl_give(key, key_value(spot.key), value, value_deref(value_load(spot.element)));
    *value = share_current(vm, object);
    return !vm_threw(vm) && spl_give(key, key_value(spot.key), NULL, VALUE_NULL);
}

const TraversalHooks wrapper_traversal = {.next = traverse};

NATIVE_METHOD(ArrayObject, count)
{
    Object *root = wrapper_root(native_this(args));
    const Object *subject = root_subject(root);
    uint32_t count = 0;

    if (!subject)
        return value_int(wrapper_of(root)->storage.array->count);
    for (uint32_t position = 0; spot_in_object(subject, &position).element; position++)
        count++;
    return value_int(count);
}

NATIVE_METHOD(ArrayIterator, rewind)
{
    rewind_iterator(vm, native_this(args));
    return VALUE_NULL;
}

NATIVE_METHOD(ArrayIterator, valid)
{
    return value_bool(spot_of(vm, native_this(args)).element);
}

NATIVE_METHOD(ArrayIterator, current)
{
    const Value *element = spot_of(vm, native_this(args)).element;
    return element ? value_dup(value_deref(value_load(element))) : VALUE_NULL;
}

NATIVE_METHOD(ArrayIterator, currentByReference)
{
    return share_current(vm, native_this(args));
}

NATIVE_METHOD(ArrayIterator, key)
{
    Spot spot = spot_of(vm, native_this(args));
    return spot.element ? value_dup(key_value(spot.key)) : VALUE_NULL;
}

NATIVE_METHOD(ArrayIterator, next)
{
    step(vm, native_this(args));
    return VALUE_NULL;
}

NATIVE_METHOD(ArrayIterator, seek)
{
    Object *object = native_this(args), *root = wrapper_root(object);
    int64_t target = args[0].integer;

    if (target >= 0) {
        Spot spot = spot_of(vm, object);
        const Array *array = root_subject(root) ? NULL : wrapper_of(root)->storage.array;
        bool is_direct = array && array->used == array->count;

        *spot.position = is_direct ? (uint32_t)MIN(target, (int64_t)array->used) : 0;
        for (int64_t i = 0; !is_direct && i < target && spot_of(vm, object).element; i++)
            step(vm, object);
        if (spot_of(vm, object).element)
            return VALUE_NULL;
    }
    return throw_error(vm->cx, "OutOfBoundsException", "Seek position %" PRId64 " is out of range", target);
}

/* RecursiveArrayIterator */

static bool may_be_child(const Object *object, Value element)
{
    return element.tag != TAG_OBJECT || !(wrapper_of(object)->flags & CHILD_ARRAYS_ONLY);
}

NATIVE_METHOD(RecursiveArrayIterator, hasChildren)
{
    const Value *element = spot_of(vm, native_this(args)).element;

    return value_bool(element && value_is(value_deref(*element), MAY_BE_ARRAY | MAY_BE_OBJECT) &&
                      may_be_child(native_this(args), value_deref(*element)));
}

NATIVE_METHOD(RecursiveArrayIterator, getChildren)
{
    Object *object = native_this(args);
    const Value *element = spot_of(vm, object).element;

    if (!element || !may_be_child(object, value_deref(*element)))
        return VALUE_NULL;

    Value arguments[] = {value_dup(value_deref(*element)), value_int(wrapper_of(object)->flags)};
    if (arguments[0].tag == TAG_OBJECT && class_is_a(arguments[0].object->class, object->class))
        return arguments[0];

    Object *child = object_construct(vm, object->class, arguments, COUNT_OF(arguments));
    value_release(vm->cx, arguments[0]);
    return child ? value_object(child) : VALUE_NULL;
}
