/* runtime/lib/class_queries.c: the builtins that ask whether a class exists, and about its relatives and methods. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/method.h"
#include "runtime/vm/native.h"

static Class *class_named(Vm *vm, String *name, bool autoloads)
{
    return autoloads ? class_load(vm, name) : class_find(vm, slice_from(string_slice(name), name->data[0] == '\\'));
}

/* An object's class, or the one that a string names. NULL for anything else. */
static Class *class_given(Vm *vm, Value value, bool autoloads)
{
    if (value_kind(value) == KIND_OBJECT)
        return value.object->class;
    return value_kind(value) == KIND_STRING ? class_named(vm, value.string, autoloads) : NULL;
}

static Value name_of(const Class *class)
{
    return class ? value_string(string_dup(class->name)) : VALUE_FALSE;
}

static bool check_object_or_string(Vm *vm, Value value)
{
    if (value_is(value, MAY_BE_OBJECT | MAY_BE_STRING))
        return true;
    throw_argument_error(vm, "TypeError", 0, "must be of type object|string, %s given", value_name(vm->cx, value));
    return false;
}

/* NULL after throwing. */
static Class *class_required(Vm *vm, Value value)
{
    Class *class = class_given(vm, value, true);

    if (!class && !vm_threw(vm))
        throw_argument_error(vm, "TypeError", 0, "must be an object or a valid class name, %s given",
                             value_name(vm->cx, value));
    return class;
}

static Value exists_as(Vm *vm, const Value *args, unsigned kinds)
{
    const Class *class = class_named(vm, args[0].string, args[1].tag == KIND_TRUE);
    return value_bool(class && (kinds >> class->kind & 1));
}

NATIVE(class_exists)
{
    return exists_as(vm, args, 1U << CLASS_PLAIN | 1U << CLASS_ENUM);
}

NATIVE(interface_exists)
{
    return exists_as(vm, args, 1U << CLASS_INTERFACE);
}

NATIVE(trait_exists)
{
    return exists_as(vm, args, 1U << CLASS_TRAIT);
}

NATIVE(enum_exists)
{
    return exists_as(vm, args, 1U << CLASS_ENUM);
}

NATIVE(get_class)
{
    if (value_kind(args[0]) == KIND_OBJECT)
        return name_of(args[0].object->class);

    const Class *scope = vm_scope(vm);
    if (!scope)
        return throw_error(vm->cx, "Error", "get_class() without arguments must be called from within a class");
    diagnose(vm->cx, E_DEPRECATED, "Calling get_class() without arguments is deprecated");
    return name_of(scope);
}

NATIVE(get_called_class)
{
    const Frame *user = frame_find_user(vm->frame);
    const Class *class = user ? frame_static_class(user) : NULL;

    return class ? name_of(class)
                 : throw_error(vm->cx, "Error", "get_called_class() must be called from within a class");
}

NATIVE(get_parent_class)
{
    if (args[0].tag == KIND_UNINIT)
        diagnose(vm->cx, E_DEPRECATED, "Calling get_parent_class() without arguments is deprecated");

    const Class *class = args[0].tag == KIND_UNINIT ? vm_scope(vm) : class_required(vm, args[0]);
    return name_of(class ? class->parent : NULL);
}

NATIVE(get_class_methods)
{
    const Class *class = class_required(vm, args[0]);
    if (!class)
        return VALUE_NULL;

    const Class *scope = vm_scope(vm);
    Array *names = array_new(vm->cx, class->methods.entries.count);
    VEC_EACH (entry, class->methods.entries) {
        const Function *method = entry->value;
        if (!(method->modifiers & MOD_HIDDEN) && method_is_visible(method, scope))
            array_append_take(vm->cx, names, value_string(string_dup(method->name)));
    }
    return value_array(names);
}

NATIVE(method_exists)
{
    const Class *class = check_object_or_string(vm, args[0]) ? class_given(vm, args[0], true) : NULL;
    const Function *method = class ? method_find_for_instance(vm, class, string_slice(args[1].string), NULL) : NULL;

    /* An ancestor's private method counts for an object, but not for a class's name. */
    return value_bool(
        method && (value_kind(args[0]) == KIND_OBJECT || !(method->modifiers & MOD_PRIVATE) || method->scope == class));
}

static Value descends(Vm *vm, const Value *args, bool allows_same)
{
    if (value_kind(args[0]) == KIND_STRING && args[2].tag == KIND_FALSE)
        return VALUE_FALSE;

    const Class *class = class_given(vm, args[0], true);
    const Class *other = class ? class_named(vm, args[1].string, false) : NULL;
    return value_bool(other && (class == other ? allows_same : class_is_a(class, other)));
}

NATIVE(is_a)
{
    return descends(vm, args, true);
}

NATIVE(is_subclass_of)
{
    return descends(vm, args, false);
}

/* The class whose relatives are asked for; NULL after a warning or an exception. */
static const Class *class_with_relatives(Vm *vm, const Value *args)
{
    bool autoloads = args[1].tag == KIND_TRUE;

    if (!check_object_or_string(vm, args[0]))
        return NULL;

    const Class *class = class_given(vm, args[0], autoloads);
    if (!class && !vm_threw(vm))
        native_diagnose(vm, E_WARNING, "Class %s does not exist%s", args[0].string->data,
                        autoloads ? " and could not be loaded" : "");
    return class;
}

static void add_relative(Vm *vm, Array *names, const Class *class)
{
    if (!(class->modifiers & MOD_HIDDEN))
        array_set_take(vm->cx, names, key_name(class->name), name_of(class));
}

static Value list_relatives(Vm *vm, Class *const *classes, uint32_t count)
{
    Array *names = array_new_map(vm->cx, count);

    for (uint32_t i = 0; i < count; i++)
        add_relative(vm, names, classes[i]);
    return value_array(names);
}

NATIVE(class_implements)
{
    const Class *class = class_with_relatives(vm, args);
    return class ? list_relatives(vm, class->interfaces.items, class->interfaces.count) : VALUE_FALSE;
}

NATIVE(class_uses)
{
    const Class *class = class_with_relatives(vm, args);
    return class ? list_relatives(vm, class->used_traits.items, class->used_traits.count) : VALUE_FALSE;
}

NATIVE(class_parents)
{
    const Class *class = class_with_relatives(vm, args);
    if (!class)
        return VALUE_FALSE;

    Array *names = array_new_map(vm->cx, class->depth);
    for (const Class *parent = class->parent; parent; parent = parent->parent)
        add_relative(vm, names, parent);
    return value_array(names);
}
