/* runtime/lib/serialize/write.c: serialize. */
#include "runtime/lib/serialize/nesting.h"
#include "runtime/vm/lazy.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/native.h"
#include "runtime/vm/settings.h"
#include "value/number_text.h"

enum {
    UNKNOWN_PRECISION = -2,
    WRITTEN_AS_NULL = -1 /* in place of the number of an object whose serialize method gave null */
};

struct Serializer {
    Vm *vm;
    uint32_t users;
    int precision;
    int64_t count;            /* of the values numbered so far */
    Array *numbers;           /* of objects and references, by address; NULL before the first */
    Array *kept;              /* those same values, so that no address is used twice */
    const Class *plain_class; /* the latest that was found to have no say in how it is written */
};

Serializer *serializer_begin(Vm *vm)
{
    Nesting *nesting = nesting_of(vm);
    Serializer *serializer = nesting->locks ? NULL : nesting->serializer;

    if (!serializer) {
        serializer = heap_alloc(&vm->cx->heap, sizeof *serializer);
        *serializer = (Serializer){.vm = vm, .precision = UNKNOWN_PRECISION};
    }
    if (!nesting->locks)
        nesting->serializer = serializer;
    serializer->users++;
    return serializer;
}

void serializer_end(Serializer *serializer)
{
    Context *cx = serializer->vm->cx;
    Nesting *nesting = nesting_of(serializer->vm);

    if (--serializer->users)
        return;
    if (nesting->serializer == serializer)
        nesting->serializer = NULL;
    if (serializer->numbers) {
        array_release(cx, serializer->numbers);
        array_release(cx, serializer->kept);
    }
    heap_free(&cx->heap, serializer, sizeof *serializer);
}

/* A reference to an object has the object's number. */
static Value *number_place(Serializer *serializer, Value value)
{
    Context *cx = serializer->vm->cx;

    if (value_deref(value).tag == TAG_OBJECT)
        value = value_deref(value);
    if (!serializer->numbers) {
        serializer->numbers = array_new_map(cx, 0);
        serializer->kept = array_new(cx, 0);
    }

    Value *place = array_place(cx, serializer->numbers, key_index(value.integer));
    if (place->tag == KIND_NULL)
        array_append_take(cx, serializer->kept, value_dup(value));
    return place;
}

/* Such as "i:12;". */
ALWAYS_INLINE char *put_tagged(char *at, char tag, int64_t number, char ending)
{
    at[0] = tag;
    at[1] = ':';
    at = int_put(at + 2, number);
    *at = ending;
    return at + 1;
}

ALWAYS_INLINE void write_tagged(StringBuilder *out, char tag, int64_t number, char ending)
{
    builder_close_at(out, put_tagged(builder_open(out, INT_TEXT_SIZE + 3), tag, number, ending));
}

ALWAYS_INLINE void write_quoted(StringBuilder *out, char tag, const String *text, char ending)
{
    size_t length = text->length;
    char *at = put_tagged(builder_open(out, INT_TEXT_SIZE + length + 6), tag, (int64_t)length, ':');

    at[0] = '"';
    copy_bytes(at + 1, text->data, length);
    at[length + 1] = '"';
    at[length + 2] = ending;
    builder_close_at(out, at + length + 3);
}

/* Numbers an object or a reference. If it has been met before, this writes that and returns true. */
static bool write_repetition(Serializer *serializer, StringBuilder *out, Value value)
{
    Value *number = number_place(serializer, value);

    if (number->tag == KIND_NULL) {
        *number = value_int(serializer->count);
        return false;
    }
    if (number->integer == WRITTEN_AS_NULL) {
        builder_append(out, SLICE("N;"));
        return true;
    }
    serializer->count -= value.tag == TAG_REF;
    write_tagged(out, value.tag == TAG_REF ? 'R' : 'r', number->integer, ';');
    return true;
}

/* A reference that nothing shares has ended. If it leads back to its own array, the loop is cut with a null. */
static void write_element(Serializer *serializer, StringBuilder *out, Value element)
{
    bool is_lone_reference = element.tag == TAG_REF && element.header->count == 1;

    if (is_lone_reference)
        element = value_deref(element);
    if (!is_lone_reference || element.tag != TAG_ARRAY) {
        serializer_write(serializer, out, element);
    } else if (element.header->flags & HEADER_VISITING) {
        serializer_write(serializer, out, VALUE_NULL);
    } else {
        value_dup(element).header->flags |= HEADER_VISITING;
        serializer_write(serializer, out, element);
        element.header->flags &= (uint8_t)~HEADER_VISITING;
        value_release(serializer->vm->cx, element);
    }
}

/* Writes what follows the count. */
static void write_elements_take(Serializer *serializer, StringBuilder *out, Array *array)
{
    Vm *vm = serializer->vm;

    builder_append_byte(out, '{');
    context_has_stack(vm->cx);
    ARRAY_EACH (position, array) {
        Key key = array_key_at(array, position);
        if (vm_threw(vm))
            break;
        if (key.string)
            write_quoted(out, 's', key.string, ';');
        else
            write_tagged(out, 'i', key.index, ';');
        Value element = value_load(&array->values[position]);
        serializer->count += element.tag == KIND_INT;
        if (element.tag == KIND_INT)
            write_tagged(out, 'i', element.integer, ';');
        else
            write_element(serializer, out, element);
    }
    builder_append_byte(out, '}');
    array_release(vm->cx, array);
}

static void write_members_take(Serializer *serializer, StringBuilder *out, const String *class_name, Array *members)
{
    write_quoted(out, 'O', class_name, ':');
    builder_append_int(out, members->count);
    builder_append_byte(out, ':');
    write_elements_take(serializer, out, members);
}

static void write_by_magic(Serializer *serializer, StringBuilder *out, Object *object, Function *method)
{
    Vm *vm = serializer->vm;
    Value data = call_unnested(vm, object, method, NULL, 0);

    if (value_kind(data) == KIND_ARRAY)
        write_members_take(serializer, out, object->class->name, array_dup(data.array));
    else if (!vm_threw(vm))
        throw_error(vm->cx, "TypeError", "%s::__serialize() must return an array", object->class->name->data);
    value_release(vm->cx, data);
}

static void write_by_interface(Serializer *serializer, StringBuilder *out, Object *object)
{
    Vm *vm = serializer->vm;
    Value data = vm_call_method(vm, object, "serialize", NULL, 0);

    if (value_kind(data) == KIND_STRING) {
        write_quoted(out, 'C', object->class->name, ':');
        builder_format(out, "%u:{", data.string->length);
        builder_append_string(out, data.string);
        builder_append_byte(out, '}');
    } else if (data.tag == KIND_NULL) {
        *number_place(serializer, value_object(object)) = value_int(WRITTEN_AS_NULL);
        builder_append(out, SLICE("N;"));
    } else {
        throw_error(vm->cx, "Exception", "%s::serialize() must return a string or NULL", object->class->name->data);
    }
    value_release(vm->cx, data);
}

/* The name under which the property that __sleep calls `name` is listed. A private one must be the class's own. */
static String *sleeping_name(Vm *vm, const Class *class, const Array *properties, String *name, bool *is_typed)
{
    const Property *property = class_find_property(class, name);

    *is_typed = false;
    if (array_find_name(properties, name) || !property || property->slot == NO_INDEX ||
        ((property->modifiers & MOD_PRIVATE) && property->owner != class))
        return name;
    *is_typed = property_is_typed(property);
    return property_mangled_name(vm, property);
}

static void choose_property(Vm *vm, const Class *class, const Array *properties, String *name, Array *chosen)
{
    bool is_typed;
    String *listed = sleeping_name(vm, class, properties, name, &is_typed);
    const Value *value = array_find_name(properties, listed);

    if (value && array_find_name(chosen, listed))
        native_diagnose(vm, E_WARNING, "\"%s\" is returned from __sleep() multiple times", name->data);
    else if (value)
        array_set_take(vm->cx, chosen, key_name(listed), value_dup(*value));
    else if (!is_typed)
        native_diagnose(vm, E_WARNING, "\"%s\" returned as member variable from __sleep() but does not exist",
                        name->data);
}

static void warn_of_bad_sleep(Vm *vm, const Class *class)
{
    native_diagnose(vm, E_WARNING,
                    "%s::__sleep() should return an array only containing the names of instance-variables to serialize",
                    class->name->data);
}

static Array *choose_properties(Vm *vm, Object *object, const Array *names)
{
    Array *properties = object_list_properties(vm, object, LIST_FOR_SERIALIZE);
    Array *chosen = array_new_map(vm->cx, names->count);

    ARRAY_EACH (position, names) {
        if (value_kind(value_deref(names->values[position])) != KIND_STRING)
            warn_of_bad_sleep(vm, object->class);

        String *name = value_to_string(vm->cx, value_deref(names->values[position]));
        if (!vm_threw(vm))
            choose_property(vm, lazy_target_peek(vm, object)->class, properties, name, chosen);
        string_release(vm->cx, name);
        if (vm_threw(vm))
            break;
    }
    array_release(vm->cx, properties);
    return chosen;
}

static void write_after_sleep(Serializer *serializer, StringBuilder *out, Object *object, Function *method)
{
    Vm *vm = serializer->vm;
    Value names = call_unnested(vm, object, method, NULL, 0);

    if (value_kind(names) == KIND_ARRAY) {
        write_members_take(serializer, out, object->class->name, choose_properties(vm, object, names.array));
    } else if (!vm_threw(vm)) {
        warn_of_bad_sleep(vm, object->class);
        builder_append(out, SLICE("N;"));
    }
    value_release(vm->cx, names);
}

static void write_properties(Serializer *serializer, StringBuilder *out, Object *object)
{
    Vm *vm = serializer->vm;
    Array *properties = object_list_properties(vm, object, LIST_FOR_SERIALIZE);
    const String *name = object_is_incomplete(object) ? incomplete_name_peek(object) : NULL;

    if (name) {
        const Value *place = array_find_slice(properties, SLICE(INCOMPLETE_NAME_PROPERTY));
        value_release(vm->cx, array_extract_at(vm->cx, properties, (uint32_t)(place - properties->values)));
    }
    write_members_take(serializer, out, name ? name : object->class->name, properties);
}

static void write_object(Serializer *serializer, StringBuilder *out, Object *object)
{
    Vm *vm = serializer->vm;
    const Class *class = object->class;
    Function *method;

    if (class == serializer->plain_class) {
        write_properties(serializer, out, object);
    } else if (class->kind == CLASS_ENUM) {
        String *name = string_format(vm->cx, "%s:%s", class->name->data, object->slots[0].string->data);
        write_quoted(out, 'E', name, ';');
        string_release(vm->cx, name);
    } else if (class->traits & IS_NOT_SERIALIZABLE) {
        throw_error(vm->cx, "Exception", "Serialization of '%s' is not allowed", class->name->data);
    } else if ((method = class_find_method(class, SLICE("__serialize")))) {
        write_by_magic(serializer, out, object, method);
    } else if (class_is_serializable_itself(vm, class)) {
        write_by_interface(serializer, out, object);
    } else if ((method = class_find_method(class, SLICE("__sleep")))) {
        write_after_sleep(serializer, out, object, method);
    } else {
        serializer->plain_class = class;
        write_properties(serializer, out, object);
    }
}

static void write_double(Serializer *serializer, StringBuilder *out, double number)
{
    if (serializer->precision == UNKNOWN_PRECISION)
        serializer->precision = (int)MIN(setting_int(serializer->vm, "serialize_precision"), DOUBLE_MAX_PRECISION);
    builder_append(out, SLICE("d:"));
    builder_append_double(out, number, serializer->precision);
    builder_append_byte(out, ';');
}

void serializer_write(Serializer *serializer, StringBuilder *out, Value value)
{
    serializer->count++;
    if (value_is(value, MAY_BE_OBJECT | MAY_BE_REF) && write_repetition(serializer, out, value))
        return;

    value = value_deref(value);
    switch (value_kind(value)) {
    case KIND_FALSE: builder_append(out, SLICE("b:0;")); break;
    case KIND_TRUE: builder_append(out, SLICE("b:1;")); break;
    case KIND_INT: write_tagged(out, 'i', value.integer, ';'); break;
    case KIND_DOUBLE: write_double(serializer, out, value.number); break;
    case KIND_STRING: write_quoted(out, 's', value.string, ';'); break;
    case KIND_ARRAY:
        write_tagged(out, 'a', value.array->count, ':');
        write_elements_take(serializer, out, array_dup(value.array));
        break;
    case KIND_OBJECT: write_object(serializer, out, value.object); break;
    case KIND_RESOURCE: builder_append(out, SLICE("i:0;")); break;
    default: builder_append(out, SLICE("N;"));
    }
}

NATIVE(serialize)
{
    Serializer *serializer = serializer_begin(vm);
    StringBuilder out = {.cx = vm->cx};

    serializer_write(serializer, &out, args[0]);
    serializer_end(serializer);
    return value_string(builder_finish(&out));
}
