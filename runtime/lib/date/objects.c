/* runtime/lib/date/objects.c: dumping, serializing and restoring the objects of every date class. */
#include "runtime/lib/date/objects.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/property.h"

static const Representation *representation_of(const Class *class)
{
    static const Representation *const all[] = {&date_representation, &immutable_representation,
                                                &timezone_representation, &interval_representation,
                                                &period_representation};
    size_t i = 0;

    while (strcmp(all[i]->class_name, class->ancestors[0]->name->data) != 0)
        i++;
    return all[i];
}

Class *called_class_or(Vm *vm, const Value *args, const char *name)
{
    Class *class = frame_static_class(native_frame(args));
    return class ? class : builtin_class(vm, name);
}

void throw_date_unconstructed(Vm *vm, const Class *class)
{
    static const char problem[] =
        "has not been correctly initialized by calling parent::__construct() in its constructor";

    if (class->parent) {
        throw_error(vm->cx, "DateObjectError", "Object of type %s (inheriting %s) %s", class->name->data,
                    class->ancestors[0]->name->data, problem);
    } else {
        throw_error(vm->cx, "DateObjectError", "Object of type %s %s", class->name->data, problem);
    }
}

String *describe_parse_error(Vm *vm, const char *what, const String *text, const Parsed *parsed, const char *when)
{
    const Issues *errors = &parsed->errors;

    return string_format(vm->cx, "%s (%s) at position %zu (%c)%s: %s", what, text->data, errors->first_position,
                         errors->first_byte ? errors->first_byte : ' ', when, errors->first_message);
}

Value field_peek(const Array *data, const char *name)
{
    const Value *field = array_find_slice(data, slice_of(name));
    return field ? *field : VALUE_UNINIT;
}

Array *list_date_object(Vm *vm, Object *object, UNUSED ListingPurpose purpose)
{
    const Representation *representation = representation_of(object->class);
    Array *listing = object_stored_properties(vm, object);

    if (representation->is_constructed(object))
        representation->list(vm, object, listing);
    return listing;
}

NATIVE_METHOD(DateTime, __serialize)
{
    Object *object = native_this(args);
    const Representation *representation = representation_of(object->class);

    if (!representation->is_constructed(object)) {
        throw_date_unconstructed(vm, object->class);
        return VALUE_NULL;
    }

    Array *data = array_new_map(vm->cx, 4), *own = object_stored_properties(vm, object);
    representation->list(vm, object, data);
    ARRAY_EACH (position, own) {
        Key key = array_key_at(own, position);
        if (!array_find(data, key))
            array_set_take(vm->cx, data, key, value_dup(own->values[position]));
    }
    array_release(vm->cx, own);
    return value_array(listing_to_array_take(vm, data));
}

static bool restore(Vm *vm, Object *object, const Array *data)
{
    const Representation *representation = representation_of(object->class);

    if (!representation->restore(vm, object, data) && !vm_threw(vm))
        throw_error(vm->cx, "Error", "Invalid serialization data for %s object", representation->class_name);
    return !vm_threw(vm);
}

static bool is_among(const char *const *names, const String *name)
{
    while (*names && !slice_equal(slice_of(*names), string_slice(name)))
        names++;
    return *names;
}

/* A private property of a class that is unknown is dropped. */
static void restore_property(Vm *vm, Object *object, String *mangled, Value value)
{
    const char *end =
        mangled->length && !mangled->data[0] ? memchr(mangled->data + 1, '\0', mangled->length - 1) : NULL;
    Class *scope = end && mangled->data[1] != '*' ? class_find(vm, slice_of(mangled->data + 1)) : object->class;
    String *name = string_new(vm->cx, slice_from(string_slice(mangled), end ? (size_t)(end + 1 - mangled->data) : 0));

    if (scope)
        property_set(vm, object, name, scope, value);
    string_release(vm->cx, name);
}

NATIVE_METHOD(DateTime, __unserialize)
{
    Object *object = native_this(args);
    const Array *data = args[0].array;

    if (!restore(vm, object, data))
        return VALUE_NULL;
    ARRAY_EACH (position, data) {
        String *name = array_key_at(data, position).string;
        Value value = data->values[position];
        if (name && value.tag != TAG_REF && !is_among(representation_of(object->class)->keys, name) && !vm_threw(vm))
            restore_property(vm, object, name, value);
    }
    return VALUE_NULL;
}

NATIVE_METHOD(DateTime, __wakeup)
{
    Object *object = native_this(args);
    Array *data = object->class->native->properties ? list_date_object(vm, object, LIST_FOR_SERIALIZE)
                                                    : object_stored_properties(vm, object);

    restore(vm, object, data);
    array_release(vm->cx, data);
    return VALUE_NULL;
}

/* It makes an object of the builtin class, whichever it is called on. */
NATIVE_METHOD(DateTime, __set_state)
{
    Object *object = object_new(vm, frame_static_class(native_frame(args))->ancestors[0]);

    if (!object)
        return VALUE_NULL;
    restore(vm, object, args[0].array);
    return value_object(object);
}
