/* runtime/lib/reflection/class.c: what ReflectionClass says about a class as a whole, and making instances. */
#include "runtime/lib/reflection/reflector.h"

static Reflector reflect_class(Class *class)
{
    return (Reflector){.subject = SUBJECT_CLASS,
                       .modifiers = class->modifiers & (MOD_ABSTRACT | MOD_FINAL | MOD_READONLY),
                       .is_builtin = class->traits & IS_BUILTIN,
                       .name = class->name,
                       .class = class,
                       .owner = class,
                       .unit = class->unit,
                       .doc_comment = class->info->doc_comment,
                       .attributes = &class->info->attributes};
}

Value class_reflector_new(Vm *vm, Class *class)
{
    if (!class)
        return VALUE_NULL;

    Reflector reflector = reflect_class(class);
    return reflector_new(vm, class->kind == CLASS_ENUM ? REFLECTION_Enum : REFLECTION_Class, &reflector);
}

static Class *construct(Vm *vm, Value *args, Value held)
{
    Class *class = reflected_class(vm, args[0], true);

    if (class) {
        Reflector reflector = reflect_class(class);
        reflector.held = held;
        reflector_assign(vm, native_this(args), &reflector);
    }
    return class;
}

NATIVE_METHOD(ReflectionClass, __construct)
{
    construct(vm, args, VALUE_UNINIT);
    return VALUE_NULL;
}

NATIVE_METHOD(ReflectionObject, __construct)
{
    construct(vm, args, args[0]);
    return VALUE_NULL;
}

NATIVE_METHOD(ReflectionEnum, __construct)
{
    const Class *class = construct(vm, args, VALUE_UNINIT);

    if (!class || class->kind == CLASS_ENUM)
        return VALUE_NULL;
    throw_reflection(vm, "Class \"%s\" is not an enum", class->name->data);
    return mark_exception_code(vm);
}

/* Its kind */

static bool is_abstract(const Function *method)
{
    return method && (method->modifiers & MOD_ABSTRACT);
}

static bool class_is_abstract(const Class *class)
{
    if (class->kind == CLASS_PLAIN)
        return class->modifiers & MOD_ABSTRACT;
    VEC_EACH (entry, class->methods.entries) {
        if (is_abstract(entry->value))
            return true;
    }
    VEC_EACH (entry, class->properties.entries) {
        const Property *property = entry->value;
        if (is_abstract(property->hooks[HOOK_GET]) || is_abstract(property->hooks[HOOK_SET]))
            return true;
    }
    return false;
}

static bool class_is_concrete(const Class *class)
{
    return class->kind == CLASS_PLAIN && !(class->modifiers & MOD_ABSTRACT);
}

static bool is_public_or_absent(const Function *method)
{
    return !method || (method->modifiers & MOD_PUBLIC);
}

REFLECTOR_METHOD(ReflectionClass, isAnonymous)
{
    return value_bool(self->class->info->flags & CLASS_ANONYMOUS);
}

REFLECTOR_METHOD(ReflectionClass, isInterface)
{
    return value_bool(self->class->kind == CLASS_INTERFACE);
}

REFLECTOR_METHOD(ReflectionClass, isTrait)
{
    return value_bool(self->class->kind == CLASS_TRAIT);
}

REFLECTOR_METHOD(ReflectionClass, isEnum)
{
    return value_bool(self->class->kind == CLASS_ENUM);
}

REFLECTOR_METHOD(ReflectionClass, isAbstract)
{
    return value_bool(class_is_abstract(self->class));
}

REFLECTOR_METHOD(ReflectionClass, isInstantiable)
{
    return value_bool(class_is_concrete(self->class) && is_public_or_absent(self->class->magic[MAGIC_CONSTRUCT]));
}

REFLECTOR_METHOD(ReflectionClass, isCloneable)
{
    const Class *class = self->class;
    const Function *method = class->magic[MAGIC_CLONE];

    return value_bool(class_is_concrete(class) &&
                      (method ? method->modifiers & MOD_PUBLIC : !(class->traits & IS_NOT_CLONEABLE)));
}

REFLECTOR_METHOD(ReflectionClass, isIterable)
{
    return value_bool(self->class->kind != CLASS_INTERFACE && self->class->kind != CLASS_TRAIT &&
                      !(self->modifiers & MOD_ABSTRACT) && (self->class->traits & IS_TRAVERSABLE));
}

/* Its relatives */

REFLECTOR_METHOD(ReflectionClass, getParentClass)
{
    return self->class->parent ? class_reflector_new(vm, self->class->parent) : VALUE_FALSE;
}

static Value list_classes(Vm *vm, Class *const *classes, uint32_t count, bool only_names)
{
    Array *list = array_new(vm->cx, count);

    for (uint32_t i = 0; i < count; i++) {
        if (classes[i]->modifiers & MOD_HIDDEN)
            continue;
        if (only_names)
            array_append_take(vm->cx, list, value_string(string_dup(classes[i]->name)));
        else
            array_set_take(vm->cx, list, key_name(classes[i]->name), class_reflector_new(vm, classes[i]));
    }
    return value_array(list);
}

REFLECTOR_METHOD(ReflectionClass, getInterfaces)
{
    return list_classes(vm, self->class->interfaces.items, self->class->interfaces.count, false);
}

REFLECTOR_METHOD(ReflectionClass, getInterfaceNames)
{
    return list_classes(vm, self->class->interfaces.items, self->class->interfaces.count, true);
}

REFLECTOR_METHOD(ReflectionClass, getTraits)
{
    return list_classes(vm, self->class->used_traits.items, self->class->used_traits.count, false);
}

REFLECTOR_METHOD(ReflectionClass, getTraitNames)
{
    return list_classes(vm, self->class->used_traits.items, self->class->used_traits.count, true);
}

static const String *trait_of_rule(const Class *class, const TraitRule *rule)
{
    VEC_EACH (trait, class->used_traits) {
        if (!rule->trait && class_find_method(*trait, string_slice(rule->method)))
            return (*trait)->name;
    }
    return rule->trait;
}

REFLECTOR_METHOD(ReflectionClass, getTraitAliases)
{
    Array *aliases = array_new_map(vm->cx, 0);

    VEC_EACH (rule, self->class->info->trait_rules) {
        if (rule->alias)
            array_set_take(vm->cx, aliases, key_name(rule->alias),
                           value_string(string_format(vm->cx, "%s::%s", trait_of_rule(self->class, rule)->data,
                                                      rule->method->data)));
    }
    return value_array(aliases);
}

REFLECTOR_METHOD(ReflectionClass, isInstance)
{
    return value_bool(class_is_a(args[0].object->class, self->class));
}

/* The class that a ReflectionClass or a name stands for. NULL after throwing. */
static const Class *class_argument(Vm *vm, Value given, bool is_interface)
{
    if (value_kind(given) == KIND_OBJECT) {
        if (!reflector_of(given.object)->subject)
            throw_error(vm->cx, "Error", "Internal error: Failed to retrieve the argument's reflection object");
        return reflector_of(given.object)->class;
    }
    if (!is_interface)
        return reflected_class(vm, given, true);

    const Class *class = class_load(vm, given.string);
    if (!class && !vm_threw(vm))
        throw_reflection(vm, "Interface \"%s\" does not exist", given.string->data);
    return class;
}

REFLECTOR_METHOD(ReflectionClass, isSubclassOf)
{
    const Class *other = class_argument(vm, args[0], false);
    return value_bool(other && other != self->class && class_is_a(self->class, other));
}

REFLECTOR_METHOD(ReflectionClass, implementsInterface)
{
    const Class *other = class_argument(vm, args[0], true);

    if (other && other->kind != CLASS_INTERFACE)
        return throw_reflection(vm, "%s is not an interface", other->name->data);
    return value_bool(other && class_is_a(self->class, other));
}

/* Instances */

static Value instantiate(Vm *vm, Class *class, const Value *args, uint32_t argc, const Array *more)
{
    Object *object = object_new(vm, class);
    Function *constructor = class->magic[MAGIC_CONSTRUCT];

    if (!object)
        return VALUE_NULL;
    if (!is_public_or_absent(constructor))
        throw_reflection(vm, "Access to non-public constructor of class %s", class->name->data);
    else if (constructor)
        value_release(vm->cx, vm_call_with_array(vm, &(Callable){constructor, value_object(object)}, args, argc, more));
    else if (argc || (more && more->count))
        throw_reflection(vm, "Class %s does not have a constructor, so you cannot pass any constructor arguments",
                         class->name->data);
    if (vm_threw(vm) && constructor)
        object->flags |= OBJECT_DESTRUCTED;
    return value_object(object);
}

REFLECTOR_METHOD(ReflectionClass, newInstance)
{
    return instantiate(vm, self->class, args, native_argc(args), native_named_extras(args));
}

REFLECTOR_METHOD(ReflectionClass, newInstanceArgs)
{
    return instantiate(vm, self->class, NULL, 0, args[0].array);
}

REFLECTOR_METHOD(ReflectionClass, newInstanceWithoutConstructor)
{
    const NativeClass *native = self->class->native;

    /* Such a class refuses only `new`, and has no data that a constructor must set up. */
    if (native && native->refusal && !native->size)
        return class_prepare(vm, self->class) ? value_object(object_new_unchecked(vm, self->class, 0)) : VALUE_NULL;
    if (self->is_builtin && native && (self->modifiers & MOD_FINAL))
        return throw_reflection(vm,
                                "Class %s is an internal class marked as final that cannot be instantiated without "
                                "invoking its constructor",
                                self->name->data);

    Object *object = object_new(vm, self->class);
    return object ? value_object(object) : VALUE_NULL;
}
