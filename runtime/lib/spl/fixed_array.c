/* runtime/lib/spl/fixed_array.c: SplFixedArray.
 *
 * Invariant: the elements are a packed PHP array without references, which toArray and clone share until a write.
 */
#include "runtime/lib/spl/common.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/internal_iterator.h"

typedef struct FixedArray {
    Value elements;
} FixedArray;

static Value *elements_of(const Object *object)
{
    return &OBJECT_DATA(FixedArray, object)->elements;
}

static uint32_t size_of(const Object *object)
{
    return elements_of(object)->array->count;
}

/* The elements that go are released last, with the array that held them. */
static void resize(Vm *vm, Object *object, size_t size)
{
    Value *elements = elements_of(object);
    size_t old_size = size_of(object);

    if (size > old_size) {
        Array *array = place_writable_array(vm->cx, elements);
        array_reserve(vm->cx, array, size - old_size);
        for (size_t i = old_size; i < size; i++)
            array_append_take(vm->cx, array, VALUE_NULL);
    } else if (size < old_size) {
        Array *array = array_new(vm->cx, size);
        for (size_t i = 0; i < size; i++)
            array_append_take(vm->cx, array, value_dup(elements->array->values[i]));
        value_replace_take(vm->cx, elements, value_array(array));
    }
}

/* False if that threw. */
static NOINLINE bool convert_index(Vm *vm, Value key, int64_t *index)
{
    Key converted;

    if (key.tag == KIND_UNINIT) {
        throw_error(vm->cx, "Error", "[] operator not supported for SplFixedArray");
    } else if (value_is(key, MAY_BE_BOOL | MAY_BE_DOUBLE | MAY_BE_RESOURCE)) {
        if (value_to_key(vm->cx, key, KEY_FOR_ACCESS, &converted))
            *index = converted.index;
    } else if (value_kind(key) != KIND_STRING || !string_is_index(key.string, index)) {
        throw_error(vm->cx, "TypeError", "Cannot access offset of type %s on SplFixedArray",
                    value_type_name(vm->cx, key));
    }
    return !vm_threw(vm);
}

/* NO_INDEX where there is no such element, or if that threw. */
ALWAYS_INLINE uint32_t find(Vm *vm, const Object *object, Value key)
{
    int64_t index = key.integer;

    if (UNLIKELY(key.tag != KIND_INT) && !convert_index(vm, key, &index))
        return NO_INDEX;
    return (uint64_t)index < size_of(object) ? (uint32_t)index : NO_INDEX;
}

static COLD Value refuse_index(Vm *vm)
{
    return vm_threw(vm) ? VALUE_NULL : throw_error(vm->cx, "OutOfBoundsException", "Index invalid or out of range");
}

static Value read_element(Vm *vm, Object *object, Value key)
{
    uint32_t index = find(vm, object, key);
    return index == NO_INDEX ? refuse_index(vm) : value_dup(value_load(&elements_of(object)->array->values[index]));
}

static void write_element(Vm *vm, Object *object, Value key, Value value)
{
    uint32_t index = find(vm, object, key);

    if (index == NO_INDEX)
        refuse_index(vm);
    else
        value_replace_take(vm->cx, &place_writable_array(vm->cx, elements_of(object))->values[index], value_dup(value));
}

static Value *peek_element(UNUSED Vm *vm, Object *object, Value key, bool for_write)
{
    const Array *elements = elements_of(object)->array;
    bool is_plain = key.tag == KIND_INT && (uint64_t)key.integer < elements->count;

    return is_plain && (!for_write || elements->header.count == 1) ? &elements->values[key.integer] : NULL;
}

static void unset_element(Vm *vm, Object *object, Value key)
{
    write_element(vm, object, key, VALUE_NULL);
}

static bool test_stored(Vm *vm, const Object *object, Value key, bool needs_truth)
{
    uint32_t index = find(vm, object, key);
    Value element = index == NO_INDEX ? VALUE_NULL : elements_of(object)->array->values[index];

    return needs_truth ? value_to_bool(vm->cx, element) : element.tag != KIND_NULL;
}

static bool test_element(Vm *vm, Object *object, Value key, bool needs_truth)
{
    if (!element_hooks_for(object, MAGIC_OFFSET_EXISTS))
        return offset_ask(vm, object, MAGIC_OFFSET_EXISTS, key);
    return test_stored(vm, object, key, needs_truth);
}

static bool traverse(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    const Array *elements = elements_of(iterator->source.object)->array;
    uint32_t index = iterator->position++;

    return !spl_refuses_references(vm, iterator) && index < elements->count &&
           spl_give(key, value_int(index), value, value_load(&elements->values[index]));
}

static void init_array(UNUSED Vm *vm, Object *object)
{
    *elements_of(object) = value_array(array_empty());
}

static void free_array(Vm *vm, Object *object)
{
    value_replace_take(vm->cx, elements_of(object), value_array(array_empty()));
}

static void clone_array(UNUSED Vm *vm, Object *copy, Object *original)
{
    *elements_of(copy) = value_dup(*elements_of(original));
}

static void visit_array(Object *object, ValueVisitor *visit, void *context)
{
    visit(context, *elements_of(object));
}

/* The elements, and then the properties. */
static Array *list_array(Vm *vm, Object *object, UNUSED ListingPurpose purpose)
{
    Array *listing = array_copy(vm->cx, elements_of(object)->array), *members = object_stored_properties(vm, object);

    ARRAY_EACH (position, members)
        array_set_take(vm->cx, listing, array_key_at(members, position), value_dup(members->values[position]));
    array_release(vm->cx, members);
    return listing;
}

static const ElementHooks element_access = {
    .read = read_element, .write = write_element, .unset = unset_element, .test = test_element, .peek = peek_element};
static const TraversalHooks traversal = {.next = traverse};

NATIVE_CLASS(SplFixedArray) = {.size = sizeof(FixedArray),
                               .init = init_array,
                               .free = free_array,
                               .clone = clone_array,
                               .visit = visit_array,
                               .list = list_array,
                               .elements = &element_access,
                               .traversal = &traversal};

NATIVE_METHOD(SplFixedArray, setSize)
{
    if (args[0].integer < 0)
        return throw_argument_error(vm, "ValueError", 0, "must be greater than or equal to 0");
    resize(vm, native_this(args), (size_t)args[0].integer);
    return VALUE_TRUE;
}

/* A second call leaves the elements alone. */
NATIVE_METHOD(SplFixedArray, __construct)
{
    if (args[0].integer < 0 || !size_of(native_this(args)))
        native_SplFixedArray__setSize(vm, args);
    return VALUE_NULL;
}

NATIVE_METHOD(SplFixedArray, count)
{
    return value_int(size_of(native_this(args)));
}

NATIVE_METHOD(SplFixedArray, toArray)
{
    return value_dup(*elements_of(native_this(args)));
}

/* One more than the greatest key. False if that threw. */
static bool size_for_keys(Vm *vm, const Array *array, size_t *size)
{
    *size = 0;
    ARRAY_EACH (position, array) {
        Key key = array_key_at(array, position);
        if (key.string || key.index < 0) {
            throw_error(vm->cx, "InvalidArgumentException", "array must contain only positive integer keys");
            return false;
        }
        *size = MAX(*size, (size_t)key.index + 1);
    }
    if (*size > INT64_MAX)
        throw_error(vm->cx, "InvalidArgumentException", "integer overflow detected");
    return !vm_threw(vm);
}

NATIVE_METHOD(SplFixedArray, fromArray)
{
    const Array *source = args[0].array;
    bool keeps_keys = args[1].tag == KIND_TRUE;
    size_t size = source->count, next = 0;

    if (keeps_keys && !size_for_keys(vm, source, &size))
        return VALUE_NULL;

    Object *object = object_new(vm, native_frame(args)->function->scope);
    resize(vm, object, size);
    ARRAY_EACH (position, source) {
        size_t index = keeps_keys ? (size_t)array_key_at(source, position).index : next++;
        elements_of(object)->array->values[index] = value_dup(value_deref(source->values[position]));
    }
    return value_object(object);
}

NATIVE_METHOD(SplFixedArray, offsetExists)
{
    return value_bool(test_stored(vm, native_this(args), args[0], false));
}

NATIVE_METHOD(SplFixedArray, offsetGet)
{
    return read_element(vm, native_this(args), args[0]);
}

NATIVE_METHOD(SplFixedArray, offsetSet)
{
    write_element(vm, native_this(args), args[0], args[1]);
    return VALUE_NULL;
}

NATIVE_METHOD(SplFixedArray, offsetUnset)
{
    unset_element(vm, native_this(args), args[0]);
    return VALUE_NULL;
}

NATIVE_METHOD(SplFixedArray, __serialize)
{
    return value_array(list_array(vm, native_this(args), LIST_FOR_SERIALIZE));
}

NATIVE_METHOD(SplFixedArray, __unserialize)
{
    Object *object = native_this(args);
    const Array *data = args[0].array;

    if (size_of(object))
        return VALUE_NULL;

    Array *members = array_new_map(vm->cx, 0), *elements = place_writable_array(vm->cx, elements_of(object));
    ARRAY_EACH (position, data) {
        Key key = array_key_at(data, position);
        if (key.string)
            array_set_take(vm->cx, members, key, value_dup(data->values[position]));
        else
            array_append_take(vm->cx, elements, value_dup(value_deref(data->values[position])));
    }
    object_restore_properties(vm, object, members);
    array_release(vm->cx, members);
    return VALUE_NULL;
}

/* An old format kept the elements among the properties. */
NATIVE_METHOD(SplFixedArray, __wakeup)
{
    Object *object = native_this(args);
    Array *stored = object->dynamic;

    if (size_of(object) || !stored)
        return VALUE_NULL;

    Array *elements = place_writable_array(vm->cx, elements_of(object));
    ARRAY_EACH (position, stored)
        array_append_take(vm->cx, elements, value_dup(value_deref(stored->values[position])));
    ARRAY_EACH (position, stored)
        value_release(vm->cx, array_extract_at(vm->cx, stored, position));
    return VALUE_NULL;
}

/* The iterator that getIterator gives */

static void step_rewind(UNUSED Vm *vm, InternalIterator *iterator)
{
    iterator->index = 0;
}

static bool step_is_valid(UNUSED Vm *vm, const InternalIterator *iterator)
{
    return iterator->index < size_of(iterator->source);
}

static void step_next(UNUSED Vm *vm, InternalIterator *iterator)
{
    iterator->index++;
}

static Value step_key(UNUSED Vm *vm, const InternalIterator *iterator)
{
    return value_int(iterator->index);
}

static Value step_current(Vm *vm, const InternalIterator *iterator, UNUSED bool by_ref)
{
    return read_element(vm, iterator->source, value_int(iterator->index));
}

static const IteratorSteps steps = {step_rewind, step_is_valid, step_next, step_key, step_current, false};

NATIVE_METHOD(SplFixedArray, getIterator)
{
    return value_object(internal_iterator_new(vm, native_this(args), &steps));
}
