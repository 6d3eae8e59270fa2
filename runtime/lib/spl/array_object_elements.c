/* runtime/lib/spl/array_object_elements.c: the elements of an ArrayObject or an ArrayIterator, by key.
 *
 * The properties of a wrapped object are reached as they are stored: no visibility, type, hook or accessor applies.
 * Writes do respect a declared type and readonly, though, because compiled code relies on those.
 */
#include "runtime/lib/spl/array_object.h"
#include "runtime/vm/member/lookup.h"

bool wrapper_check_writable(Vm *vm, Object *object)
{
    if (UNLIKELY(wrapper_of(wrapper_root(object))->sorts)) {
        throw_error(vm->cx, "Error", "Modification of ArrayObject during sorting is prohibited");
        return false;
    }
    return true;
}

static NOINLINE bool convert_key_slowly(Vm *vm, Value value, KeyUse use, Key *key)
{
    if (!value_is(value, MAY_BE_ARRAY | MAY_BE_OBJECT) || use == KEY_FOR_ISSET)
        return value_to_key(vm->cx, value, use, key);
    throw_error(vm->cx, "TypeError", "Cannot %s offset of type %s on ArrayObject",
                use == KEY_FOR_UNSET ? "unset" : "access", value_type_name(vm->cx, value));
    return false;
}

/* False if that threw. */
ALWAYS_INLINE bool convert_key(Vm *vm, Value value, KeyUse use, Key *key)
{
    if (value.tag == KIND_INT)
        *key = key_index(value.integer);
    else if (value_kind(value) == KIND_STRING)
        *key = key_text(value.string);
    else
        return convert_key_slowly(vm, value, use, key);
    return true;
}

/* The properties of an object */

/* The declared one that is listed under this key, or NULL. */
static const Property *declared_under(Vm *vm, const Object *subject, Key key)
{
    for (uint32_t i = 0; key.string && i < subject->class->slot_count; i++) {
        const Property *property = subject->class->slots[i];
        if (property && !(property->modifiers & MOD_HIDDEN) &&
            string_equal(property_mangled_name(vm, property), key.string))
            return property;
    }
    return NULL;
}

static Value *find_dynamic(Vm *vm, Object *subject, Key key, bool adds)
{
    String *name = value_to_string(vm->cx, key_value(key));
    Array *dynamic = object_dynamic_properties(vm, subject);
    Value *found = adds ? array_place(vm->cx, dynamic, key_name(name)) : array_find_name(dynamic, name);

    string_release(vm->cx, name);
    return found;
}

static Value *find_property(Vm *vm, Object *subject, Key key)
{
    const Property *property = declared_under(vm, subject, key);

    if (!property)
        return find_dynamic(vm, subject, key, false);
    return subject->slots[property->slot].tag == KIND_UNINIT ? NULL : &subject->slots[property->slot];
}

static bool find_property_place(Vm *vm, Object *subject, Key key, Place *place)
{
    const Property *property = declared_under(vm, subject, key);

    if (!property) {
        *place = (Place){.value = find_dynamic(vm, subject, key, true), .is_in_table = true};
        return true;
    }
    if (property->modifiers & MOD_READONLY) {
        throw_error(vm->cx, "Error", "Cannot modify readonly property %s::$%s", PROPERTY_ARGS(property));
        return false;
    }
    *place = property_place_at(&subject->slots[property->slot], property);
    if (place->value->tag == KIND_UNINIT && !place->typed)
        value_store(place->value, VALUE_NULL);
    return true;
}

static Key next_property_key(const Object *subject)
{
    int64_t next = 0, index;

    for (uint32_t i = 0; subject->dynamic && i < subject->dynamic->used; i++) {
        if (array_has_position(subject->dynamic, i) &&
            string_is_index(array_key_at(subject->dynamic, i).string, &index) && index >= next && index < INT64_MAX)
            next = index + 1;
    }
    return key_index(next);
}

static void unset_property(Vm *vm, Object *subject, Key key)
{
    const Property *property = declared_under(vm, subject, key);
    const Value *found = find_property(vm, subject, key);

    if (found && property)
        property_unset(vm, subject, property->name, property->owner);
    else if (found)
        value_release(vm->cx, array_extract_at(vm->cx, subject->dynamic, (uint32_t)(found - subject->dynamic->values)));
}

/* Either kind of storage */

ALWAYS_INLINE Value *find(Vm *vm, Object *object, Key key)
{
    Object *root = wrapper_root(object), *subject = root_subject(root);
    const Array *array = wrapper_of(root)->storage.array;

    if (UNLIKELY(subject))
        return find_property(vm, subject, key);
    return key.string ? array_find_name(array, key.string) : array_find_index(array, key.index);
}

/* Only closing up holes moves elements. */
ALWAYS_INLINE Array *writable_array(Vm *vm, Object *root)
{
    const Array *array = wrapper_of(root)->storage.array;

    if (UNLIKELY(array->used != array->count))
        wrapper_track_positions(vm, root);
    return place_writable_array(vm->cx, &wrapper_of(root)->storage);
}

static COLD void warn_missing(Vm *vm, Object *object, Key key)
{
    String *name = root_subject(wrapper_root(object)) ? value_to_string(vm->cx, key_value(key)) : NULL;

    warn_undefined_key(vm, name ? key_name(name) : key);
    if (name)
        string_release(vm->cx, name);
}

static Value read_element(Vm *vm, Object *object, Value offset)
{
    Key key;

    if (offset.tag == KIND_UNINIT || !convert_key(vm, offset, KEY_FOR_ACCESS, &key))
        return VALUE_NULL;

    const Value *element = find(vm, object, key);
    if (LIKELY(element))
        return value_dup(value_deref(value_load(element)));
    warn_missing(vm, object, key);
    return VALUE_NULL;
}

static bool find_place(Vm *vm, Object *object, Value offset, WriteMode mode, Place *place)
{
    Key key;

    if (offset.tag != KIND_UNINIT && !convert_key(vm, offset, KEY_FOR_ACCESS, &key))
        return false;
    if (offset.tag == KIND_UNINIT || (mode == MODE_UNSET && !find(vm, object, key))) {
        diagnose(vm->cx, E_NOTICE, "Indirect modification of overloaded element of %s has no effect",
                 object->class->name->data);
        return false;
    }
    if (mode == MODE_UPDATE && !find(vm, object, key))
        warn_missing(vm, object, key);
    if (vm_threw(vm) || !wrapper_check_writable(vm, object))
        return false;

    Object *root = wrapper_root(object), *subject = root_subject(root);
    if (subject)
        return find_property_place(vm, subject, key, place);
    *place = (Place){.value = array_place(vm->cx, writable_array(vm, root), key), .is_in_table = true};
    return true;
}

static Value *peek_element(Vm *vm, Object *object, Value offset, bool for_write)
{
    const Wrapper *wrapper = wrapper_of(object);
    Key key;

    if (value_kind(wrapper->storage) != KIND_ARRAY || wrapper->sorts || !value_is(offset, MAY_BE_INT | MAY_BE_STRING) ||
        !convert_key(vm, offset, KEY_FOR_ACCESS, &key))
        return NULL;
    return for_write ? array_place(vm->cx, writable_array(vm, object), key) : find(vm, object, key);
}

static void write_property(Vm *vm, Object *subject, Key key, Value value)
{
    Value copy = value_dup(value);
    Place place;

    object_dup(subject);
    if (find_property_place(vm, subject, key, &place))
        place_assign(vm, place, &copy);
    value_release(vm->cx, copy);
    object_release(vm, subject);
}

static void write_element(Vm *vm, Object *object, Value offset, Value value)
{
    bool appends = value_kind(offset) <= KIND_NULL;
    Key key = {0};

    if ((!appends && !convert_key(vm, offset, KEY_FOR_ACCESS, &key)) || !wrapper_check_writable(vm, object))
        return;

    Object *root = wrapper_root(object), *subject = root_subject(root);
    if (subject)
        write_property(vm, subject, appends ? next_property_key(subject) : key, value);
    else if (appends)
        array_append_take(vm->cx, writable_array(vm, root), value_dup(value));
    else
        array_set_take(vm->cx, writable_array(vm, root), key, value_dup(value));
}

static void unset_element(Vm *vm, Object *object, Value offset)
{
    Key key;

    if (!convert_key(vm, offset, KEY_FOR_UNSET, &key) || !wrapper_check_writable(vm, object))
        return;

    Object *root = wrapper_root(object), *subject = root_subject(root);
    if (subject) {
        unset_property(vm, subject, key);
        return;
    }
    wrapper_track_positions(vm, root);
    array_remove(vm->cx, place_writable_array(vm->cx, &wrapper_of(root)->storage), key);
}

static const Value *find_for_test(Vm *vm, Object *object, Value offset)
{
    Key key;
    return convert_key(vm, offset, KEY_FOR_ISSET, &key) ? find(vm, object, key) : NULL;
}

/* An overriding offsetExists decides isset, and an overriding offsetGet gives the value that empty tests. */
static bool test_element(Vm *vm, Object *object, Value offset, bool needs_truth)
{
    bool asks_for_value = needs_truth && !element_hooks_for(object, MAGIC_OFFSET_GET);

    if (!element_hooks_for(object, MAGIC_OFFSET_EXISTS)) {
        if (!offset_ask(vm, object, MAGIC_OFFSET_EXISTS, offset))
            return false;
        if (!needs_truth || asks_for_value)
            return !needs_truth || offset_ask(vm, object, MAGIC_OFFSET_GET, offset);
    }

    const Value *element = find_for_test(vm, object, offset);
    if (!element)
        return false;
    if (asks_for_value)
        return offset_ask(vm, object, MAGIC_OFFSET_GET, offset);
    return needs_truth ? value_to_bool(vm->cx, value_deref(*element)) : value_deref(*element).tag != KIND_NULL;
}

static bool serves_properties(const Object *object)
{
    return wrapper_of(object)->flags & ARRAY_AS_PROPS;
}

const ElementHooks wrapper_elements = {read_element, write_element, unset_element,    test_element,
                                       find_place,   peek_element,  serves_properties};

NATIVE_METHOD(ArrayObject, offsetExists)
{
    return value_bool(find_for_test(vm, native_this(args), args[0]));
}

NATIVE_METHOD(ArrayObject, offsetGet)
{
    return read_element(vm, native_this(args), args[0]);
}

NATIVE_METHOD(ArrayObject, offsetSet)
{
    write_element(vm, native_this(args), args[0], args[1]);
    return VALUE_NULL;
}

NATIVE_METHOD(ArrayObject, offsetUnset)
{
    unset_element(vm, native_this(args), args[0]);
    return VALUE_NULL;
}

NATIVE_METHOD(ArrayObject, append)
{
    Object *object = native_this(args);

    if (root_subject(wrapper_root(object))) {
        return throw_error(vm->cx, "Error", "Cannot append properties to objects, use %s::offsetSet() instead",
                           object->class->name->data);
    }
    value_release(vm->cx, offset_call(vm, object, MAGIC_OFFSET_SET, VALUE_NULL, &args[0]));
    return VALUE_NULL;
}
