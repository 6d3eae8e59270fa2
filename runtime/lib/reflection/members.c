/* runtime/lib/reflection/members.c: finding and listing the members of a class through ReflectionClass. */
#include "runtime/lib/reflection/reflector.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/member/place.h"

static bool passes_filter(Value filter, uint32_t modifiers)
{
    return !(modifiers & MOD_HIDDEN) && (filter.tag != KIND_INT || (filter.integer & modifiers & (MOD_PROMOTED - 1)));
}

/* Methods */

REFLECTOR_METHOD(ReflectionClass, getConstructor)
{
    Function *constructor = self->class->magic[MAGIC_CONSTRUCT];

    if (!constructor)
        return VALUE_NULL;
    Reflector method = reflect_method(self->class, constructor);
    return reflector_new(vm, REFLECTION_Method, &method);
}

REFLECTOR_METHOD(ReflectionClass, hasMethod)
{
    Reflector method;
    return value_bool(reflect_method_named(vm, self->class, self->held, string_slice(args[0].string), &method));
}

REFLECTOR_METHOD(ReflectionClass, getMethod)
{
    Reflector method;

    if (!reflect_method_named(vm, self->class, self->held, string_slice(args[0].string), &method))
        return throw_reflection(vm, "Method %s::%s() does not exist", self->name->data, args[0].string->data);
    return reflector_new(vm, REFLECTION_Method, &method);
}

REFLECTOR_METHOD(ReflectionClass, getMethods)
{
    Array *methods = array_new(vm->cx, self->class->methods.entries.count);

    VEC_EACH (entry, self->class->methods.entries) {
        Reflector method = reflect_method(self->class, entry->value);
        if (method.modifiers & MOD_HIDDEN)
            reflect_method_named(vm, self->class, self->held, string_slice(method.name), &method);
        if (passes_filter(args[0], method.modifiers) &&
            (!(method.modifiers & MOD_PRIVATE) || method.owner == self->class))
            array_append_take(vm->cx, methods, reflector_new(vm, REFLECTION_Method, &method));
    }
    return value_array(methods);
}

/* Properties */

REFLECTOR_METHOD(ReflectionClass, hasProperty)
{
    Reflector property;
    return value_bool(reflect_property_named(vm, self->class, self->held, args[0].string, &property));
}

static Value get_property(Vm *vm, Class *class, Value object, String *name)
{
    Reflector property;

    if (!reflect_property_named(vm, class, object, name, &property))
        return throw_reflection(vm, "Property %s::$%s does not exist", class->name->data, name->data);
    return reflector_new(vm, REFLECTION_Property, &property);
}

static Value get_qualified_property(Vm *vm, const Class *class, Slice qualifier, Slice member)
{
    String *written = string_new(vm->cx, qualifier), *name = string_new(vm->cx, member);
    String *base_name = string_lower(vm->cx, written);
    Class *base = reflected_class(vm, value_string(base_name), true);
    Value result = VALUE_NULL;

    if (base && class_is_a(class, base)) {
        result = get_property(vm, base, VALUE_NULL, name);
    } else if (base) {
        throw_reflection(vm, "Fully qualified property name %s::$%s does not specify a base class of %s",
                         base->name->data, name->data, class->name->data);
        mark_exception_code(vm);
    }
    string_release(vm->cx, written);
    string_release(vm->cx, base_name);
    string_release(vm->cx, name);
    return result;
}

REFLECTOR_METHOD(ReflectionClass, getProperty)
{
    Reflector property;
    Slice qualifier, member;

    if (reflect_property_named(vm, self->class, self->held, args[0].string, &property))
        return reflector_new(vm, REFLECTION_Property, &property);
    if (method_name_split(string_slice(args[0].string), &qualifier, &member))
        return get_qualified_property(vm, self->class, qualifier, member);
    return get_property(vm, self->class, self->held, args[0].string);
}

REFLECTOR_METHOD(ReflectionClass, getProperties)
{
    Array *properties = array_new(vm->cx, self->class->properties.entries.count);
    const Array *dynamic =
        passes_filter(args[0], MOD_PUBLIC) ? reflected_dynamic_properties(vm, self->held) : array_empty();

    VEC_EACH (entry, self->class->properties.entries) {
        Reflector property = reflect_property(self->class, entry->value);
        if (property_is_reflected(self->class, entry->value) && passes_filter(args[0], property.modifiers))
            array_append_take(vm->cx, properties, reflector_new(vm, REFLECTION_Property, &property));
    }
    ARRAY_EACH (position, dynamic) {
        Reflector property = reflect_dynamic_property(self->class, array_key_at(dynamic, position).string);
        array_append_take(vm->cx, properties, reflector_new(vm, REFLECTION_Property, &property));
    }
    return value_array(properties);
}

static bool is_reflected_static(const Class *class, const Property *property)
{
    return property_is_reflected(class, property) && (property->modifiers & MOD_STATIC);
}

REFLECTOR_METHOD(ReflectionClass, getStaticProperties)
{
    Class *class = self->class;

    if (!class_prepare(vm, class))
        return VALUE_NULL;

    Array *values = array_new_map(vm->cx, 0);
    VEC_EACH (entry, class->properties.entries) {
        const Property *property = entry->value;
        if (is_reflected_static(class, property) && property->static_value.tag != KIND_UNINIT)
            array_set_take(vm->cx, values, key_name(property->name), value_dup(value_deref(property->static_value)));
    }
    return value_array(values);
}

REFLECTOR_METHOD(ReflectionClass, getStaticPropertyValue)
{
    Class *class = self->class;
    const Property *property =
        class_prepare(vm, class) ? static_property_resolve(vm, class, args[0].string, class, true) : NULL;

    if (property && property->static_value.tag != KIND_UNINIT)
        return value_dup(value_deref(property->static_value));
    if (args[1].tag != KIND_UNINIT || vm_threw(vm))
        return value_dup(args[1]);
    if (property)
        return throw_error(vm->cx, "Error", "Typed property %s::$%s must not be accessed before initialization",
                           PROPERTY_ARGS(property));
    return throw_reflection(vm, "Property %s::$%s does not exist", class->name->data, args[0].string->data);
}

REFLECTOR_METHOD(ReflectionClass, setStaticPropertyValue)
{
    Class *class = self->class;
    Property *property =
        class_prepare(vm, class) ? static_property_resolve(vm, class, args[0].string, class, true) : NULL;

    if (property)
        place_assign(vm, property_place_at(&property->static_value, property), &args[1]);
    else if (!vm_threw(vm))
        throw_reflection(vm, "Class %s does not have a property named %s", class->name->data, args[0].string->data);
    return VALUE_NULL;
}

static void add_defaults(Vm *vm, Array *values, const Class *class, uint32_t staticness)
{
    VEC_EACH (entry, class->properties.entries) {
        const Property *property = entry->value;
        if (!property_is_reflected(class, property) || (property->modifiers & MOD_STATIC) != staticness)
            continue;
        Value value = property_default(vm, property);
        if (value.tag != KIND_UNINIT)
            array_set_take(vm->cx, values, key_name(property->name), value);
    }
}

REFLECTOR_METHOD(ReflectionClass, getDefaultProperties)
{
    Class *class = self->class;

    if (!class_prepare(vm, class))
        return VALUE_NULL;

    Array *values = array_new_map(vm->cx, class->properties.entries.count);
    add_defaults(vm, values, class, MOD_STATIC);
    add_defaults(vm, values, class, 0);
    return value_array(values);
}

/* Constants */

static ClassConstant *find_constant(const Class *class, const String *name)
{
    ClassConstant *constant = class_find_constant(class, name);
    return constant && !(constant->modifiers & MOD_HIDDEN) ? constant : NULL;
}

static Value constant_reflector_new(Vm *vm, ReflectionClass which, ClassConstant *constant)
{
    Reflector reflector = reflect_class_constant(constant);
    return reflector_new(vm, which, &reflector);
}

REFLECTOR_METHOD(ReflectionClass, hasConstant)
{
    return value_bool(find_constant(self->class, args[0].string));
}

static bool evaluate_constants(Vm *vm, const Class *class)
{
    VEC_EACH (entry, class->constants.entries) {
        if (!class_constant_value(vm, entry->value))
            return false;
    }
    return true;
}

REFLECTOR_METHOD(ReflectionClass, getConstant)
{
    const ClassConstant *constant = find_constant(self->class, args[0].string);

    if (!evaluate_constants(vm, self->class))
        return VALUE_NULL;
    if (constant)
        return value_dup(constant->value);
    diagnose(vm->cx, E_DEPRECATED,
             "ReflectionClass::getConstant() for a non-existent constant is deprecated, use "
             "ReflectionClass::hasConstant() to check if the constant exists");
    return VALUE_FALSE;
}

REFLECTOR_METHOD(ReflectionClass, getConstants)
{
    const Class *class = self->class;

    if (!evaluate_constants(vm, class))
        return VALUE_NULL;

    Array *values = array_new_map(vm->cx, class->constants.entries.count);
    VEC_EACH (entry, class->constants.entries) {
        const ClassConstant *constant = entry->value;
        if (passes_filter(args[0], constant->modifiers))
            array_set_take(vm->cx, values, key_name(constant->name), value_dup(constant->value));
    }
    return value_array(values);
}

REFLECTOR_METHOD(ReflectionClass, getReflectionConstant)
{
    ClassConstant *constant = find_constant(self->class, args[0].string);
    return constant ? constant_reflector_new(vm, REFLECTION_ClassConstant, constant) : VALUE_FALSE;
}

REFLECTOR_METHOD(ReflectionClass, getReflectionConstants)
{
    Array *constants = array_new(vm->cx, self->class->constants.entries.count);

    VEC_EACH (entry, self->class->constants.entries) {
        ClassConstant *constant = entry->value;
        if (passes_filter(args[0], constant->modifiers))
            array_append_take(vm->cx, constants, constant_reflector_new(vm, REFLECTION_ClassConstant, constant));
    }
    return value_array(constants);
}

/* Enum cases */

static Value case_reflector_new(Vm *vm, ClassConstant *constant)
{
    return constant_reflector_new(
        vm, constant->owner->info->enum_base ? REFLECTION_EnumBackedCase : REFLECTION_EnumUnitCase, constant);
}

REFLECTOR_METHOD(ReflectionEnum, hasCase)
{
    const ClassConstant *constant = find_constant(self->class, args[0].string);
    return value_bool(constant && (constant->modifiers & MOD_ENUM_CASE));
}

REFLECTOR_METHOD(ReflectionEnum, getCase)
{
    ClassConstant *constant = find_constant(self->class, args[0].string);

    if (!constant)
        return throw_reflection(vm, "Case %s::%s does not exist", self->name->data, args[0].string->data);
    if (!(constant->modifiers & MOD_ENUM_CASE))
        return throw_reflection(vm, "%s::%s is not a case", self->name->data, constant->name->data);
    return case_reflector_new(vm, constant);
}

REFLECTOR_METHOD(ReflectionEnum, getCases)
{
    Array *cases = array_new(vm->cx, self->class->constants.entries.count);

    VEC_EACH (entry, self->class->constants.entries) {
        ClassConstant *constant = entry->value;
        if (constant->modifiers & MOD_ENUM_CASE)
            array_append_take(vm->cx, cases, case_reflector_new(vm, constant));
    }
    return value_array(cases);
}

REFLECTOR_METHOD(ReflectionEnum, isBacked)
{
    return value_bool(self->class->info->enum_base);
}

REFLECTOR_METHOD(ReflectionEnum, getBackingType)
{
    if (!self->class->info->enum_base)
        return VALUE_NULL;

    const Property *value = name_map_find(&self->class->properties, SLICE("value"));
    return type_reflector_new(vm, &value->info->constraint);
}
