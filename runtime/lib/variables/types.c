/* runtime/lib/variables/types.c: the builtins that name, test and change the type of a value. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/vm/native.h"
#include "runtime/vm/object.h"
#include "value/number_text.h"
#include "value/static_value.h"

typedef struct TypeNames {
    String *old[KIND_REF], *modern[KIND_REF];
} TypeNames;

static void make_type_names(Vm *vm, void *state)
{
    static const char *const names[KIND_REF][2] = {
        [KIND_UNINIT] = {"NULL", "null"},     [KIND_NULL] = {"NULL", "null"},
        [KIND_FALSE] = {"boolean", "bool"},   [KIND_TRUE] = {"boolean", "bool"},
        [KIND_INT] = {"integer", "int"},      [KIND_DOUBLE] = {"double", "float"},
        [KIND_STRING] = {"string", "string"}, [KIND_ARRAY] = {"array", "array"},
        [KIND_OBJECT] = {"object", "object"}, [KIND_RESOURCE] = {"resource", "resource"},
    };
    TypeNames *made = state;

    for (size_t kind = 0; kind < KIND_REF; kind++) {
        made->old[kind] = static_string(&vm->arena, slice_of(names[kind][0]));
        made->modern[kind] = static_string(&vm->arena, slice_of(names[kind][1]));
    }
}

static const Module type_names_module = {
    .size = sizeof(TypeNames), .start = make_type_names, .is_at_rest = module_always_rests};

static const TypeNames *type_names(Vm *vm)
{
    return vm_module(vm, &type_names_module);
}

NATIVE(gettype)
{
    if (value_kind(args[0]) == KIND_RESOURCE && !args[0].resource->type)
        return value_text(vm->cx, SLICE("resource (closed)"));
    return value_string(type_names(vm)->old[value_kind(args[0])]);
}

NATIVE(get_debug_type)
{
    if (value_kind(args[0]) == KIND_RESOURCE) {
        const ResourceType *type = args[0].resource->type;
        return value_string(string_format(vm->cx, "resource (%s)", type ? type->name : "closed"));
    }
    if (value_kind(args[0]) != KIND_OBJECT)
        return value_string(type_names(vm)->modern[value_kind(args[0])]);

    const Class *class = args[0].object->class;
    return class->info->flags & CLASS_ANONYMOUS ? value_text(vm->cx, slice_of(class->name->data))
                                                : value_string(string_dup(class->name));
}

/* KIND_TRUE stands for bool, and KIND_UNINIT for a name that is no type. */
static Kind kind_named(Slice name)
{
    static const struct {
        const char *name;
        Kind kind;
    } kinds[] = {
        {"int", KIND_INT},       {"integer", KIND_INT}, {"float", KIND_DOUBLE},      {"double", KIND_DOUBLE},
        {"string", KIND_STRING}, {"array", KIND_ARRAY}, {"object", KIND_OBJECT},     {"bool", KIND_TRUE},
        {"boolean", KIND_TRUE},  {"null", KIND_NULL},   {"resource", KIND_RESOURCE},
    };

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (slice_equal_folded(name, slice_of(kinds[i].name)))
            return kinds[i].kind;
    }
    return KIND_UNINIT;
}

static Value convert(Vm *vm, Value value, Kind kind)
{
    switch (kind) {
    case KIND_TRUE: return value_bool(value_to_bool(vm->cx, value));
    case KIND_INT: return value_int(value_to_int(vm->cx, value));
    case KIND_DOUBLE: return value_double(value_to_double(vm->cx, value));
    case KIND_STRING: return value_string(value_to_string(vm->cx, value));
    case KIND_ARRAY: return value_array(value_to_array(vm->cx, value));
    case KIND_OBJECT: return value_object(value_to_object(vm, value));
    default:
        if (value_kind(value) == KIND_DOUBLE && isnan(value.number))
            diagnose(vm->cx, E_WARNING, "unexpected NAN value was coerced to null");
        return VALUE_NULL;
    }
}

NATIVE(settype)
{
    Kind kind = kind_named(string_slice(args[1].string));

    if (kind == KIND_RESOURCE)
        return throw_error(vm->cx, "ValueError", "Cannot convert to resource type");
    if (kind == KIND_UNINIT)
        return throw_argument_error(vm, "ValueError", 1, "must be a valid type");

    Value old = value_dup(args[0].ref->value);
    Value converted = convert(vm, old, kind);
    /* NAN is wrapped only after its warning, whose handler may have changed the variable. */
    if (old.tag == KIND_DOUBLE && isnan(old.number) && (kind == KIND_ARRAY || kind == KIND_OBJECT)) {
        Array *wrapper = kind == KIND_ARRAY ? converted.array : converted.object->dynamic;
        value_store(&wrapper->values[0], value_dup(args[0].ref->value));
    }
    native_assign_take(vm, args[0], converted);
    value_release(vm->cx, old);
    return VALUE_TRUE;
}

/* strtoll knows the prefixes "0x" and "0". PHP adds "0b". */
static int64_t parse_in_base(Vm *vm, const char *text, int base)
{
    while (isspace((unsigned char)*text))
        text++;

    int sign_length = *text == '-' || *text == '+';
    if ((base != 0 && base != 2) || text[sign_length] != '0' || ascii_lower(text[sign_length + 1]) != 'b')
        return strtoll(text, NULL, base);

    String *digits = string_format(vm->cx, "%.*s%s", sign_length, text, text + sign_length + 2);
    int64_t integer = strtoll(digits->data, NULL, 2);
    string_release(vm->cx, digits);
    return integer;
}

NATIVE(intval)
{
    if (value_kind(args[0]) != KIND_STRING || args[1].integer == 10)
        return convert(vm, args[0], KIND_INT);
    return value_int(parse_in_base(vm, args[0].string->data, (int)args[1].integer));
}

NATIVE(floatval)
{
    return convert(vm, args[0], KIND_DOUBLE);
}

NATIVE(strval)
{
    return convert(vm, args[0], KIND_STRING);
}

NATIVE(boolval)
{
    return convert(vm, args[0], KIND_TRUE);
}

NATIVE(is_null)
{
    return value_bool(value_is(args[0], MAY_BE_NULL));
}

NATIVE(is_bool)
{
    return value_bool(value_is(args[0], MAY_BE_BOOL));
}

NATIVE(is_int)
{
    return value_bool(value_is(args[0], MAY_BE_INT));
}

NATIVE(is_float)
{
    return value_bool(value_is(args[0], MAY_BE_DOUBLE));
}

NATIVE(is_string)
{
    return value_bool(value_is(args[0], MAY_BE_STRING));
}

NATIVE(is_array)
{
    return value_bool(value_is(args[0], MAY_BE_ARRAY));
}

NATIVE(is_object)
{
    return value_bool(value_is(args[0], MAY_BE_OBJECT));
}

NATIVE(is_scalar)
{
    return value_bool(value_is(args[0], MAY_BE_BOOL | MAY_BE_NUMBER | MAY_BE_STRING));
}

NATIVE(is_resource)
{
    return value_bool(value_is(args[0], MAY_BE_RESOURCE) && args[0].resource->type);
}

NATIVE(is_numeric)
{
    Value number;

    if (value_kind(args[0]) == KIND_STRING)
        return value_bool(text_to_number(string_slice(args[0].string), &number, NULL) == NUMERIC_YES);
    return value_bool(value_is(args[0], MAY_BE_NUMBER));
}

NATIVE(is_iterable)
{
    return value_bool(value_is(args[0], MAY_BE_ARRAY) ||
                      (value_is(args[0], MAY_BE_OBJECT) && (args[0].object->class->traits & IS_TRAVERSABLE)));
}

NATIVE(is_countable)
{
    return value_bool(value_is(args[0], MAY_BE_ARRAY) ||
                      (value_is(args[0], MAY_BE_OBJECT) && args[0].object->class->magic[MAGIC_COUNT]));
}

static Value throw_not_resource(Vm *vm, Value value)
{
    return throw_argument_error(vm, "TypeError", 0, "must be of type resource, %s given", value_name(vm->cx, value));
}

NATIVE(get_resource_type)
{
    if (value_kind(args[0]) != KIND_RESOURCE)
        return throw_not_resource(vm, args[0]);
    return value_text(vm->cx, slice_of(args[0].resource->type ? args[0].resource->type->name : "Unknown"));
}

NATIVE(get_resource_id)
{
    return value_kind(args[0]) == KIND_RESOURCE ? value_int(args[0].resource->id) : throw_not_resource(vm, args[0]);
}
