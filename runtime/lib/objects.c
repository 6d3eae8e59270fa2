/* runtime/lib/objects.c: builtins that look at objects and their properties, from the scope of their caller. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/lazy.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/member/native_properties.h"
#include "runtime/vm/member/typed_ref.h"
#include "runtime/vm/native.h"

NATIVE(get_object_vars)
{
    return value_array(object_visible_properties(vm, args[0].object, vm_scope(vm)));
}

NATIVE(get_mangled_object_vars)
{
    return value_array(listing_to_array_take(vm, object_stored_properties(vm, args[0].object)));
}

/* KIND_UNINIT if it has none. */
static Value property_default(Vm *vm, const Class *class, const Property *property)
{
    const Initializer *initializer = &property->info->default_value;

    if (!(property->modifiers & MOD_STATIC))
        return property->slot == NO_INDEX ? VALUE_UNINIT : value_dup(class->defaults[property->slot]);
    if (!initializer_is_present(initializer))
        return property_is_typed(property) ? VALUE_UNINIT : VALUE_NULL;

    Value value = initializer_evaluate(vm, initializer, property->unit, property->owner);
    property_coerce(vm, property, &value, true);
    return value;
}

static void add_class_vars(Vm *vm, Array *vars, const Class *class, uint32_t staticness)
{
    const Class *scope = vm_scope(vm);

    VEC_EACH (entry, class->properties.entries) {
        const Property *property = entry->value;
        if ((property->modifiers & (MOD_STATIC | MOD_VIRTUAL | MOD_HIDDEN)) != staticness ||
            !property_is_visible(property, scope))
            continue;

        Value value = property_default(vm, class, property);
        array_set_take(vm->cx, vars, key_name(property->name), value.tag == KIND_UNINIT ? VALUE_NULL : value);
    }
}

NATIVE(get_class_vars)
{
    Class *class = class_load(vm, args[0].string);

    if (!class && !vm_threw(vm))
        throw_argument_error(vm, "TypeError", 0, "must be a valid class name, %s given", args[0].string->data);
    if (!class || !class_prepare(vm, class))
        return VALUE_NULL;

    Array *vars = array_new_map(vm->cx, class->properties.entries.count);
    add_class_vars(vm, vars, class, 0);
    add_class_vars(vm, vars, class, MOD_STATIC);
    return value_array(vars);
}

NATIVE(property_exists)
{
    if (!value_is(args[0], MAY_BE_OBJECT | MAY_BE_STRING)) {
        return throw_argument_error(vm, "TypeError", 0, "must be of type object|string, %s given",
                                    value_name(vm->cx, args[0]));
    }

    const Object *object = value_kind(args[0]) == KIND_OBJECT ? args[0].object : NULL;
    const Class *class = object ? object->class : class_load(vm, args[0].string);
    const String *name = args[1].string;
    if (!class)
        return VALUE_FALSE;

    const Property *property = class_find_property(class, name);
    if (property && !(property->modifiers & MOD_HIDDEN) &&
        (!(property->modifiers & MOD_PRIVATE) || property->owner == class))
        return VALUE_TRUE;
    if (!object)
        return VALUE_FALSE;

    object = lazy_initialized_peek(vm, args[0].object);
    if (property_is_native(object, name))
        return VALUE_TRUE;
    /* An ancestor sees its own private property. */
    Lookup lookup = property_lookup(object->class, name, vm_scope(vm));
    if (lookup.meaning == MEANS_DECLARED)
        return value_bool(lookup.property->slot == NO_INDEX || object->slots[lookup.property->slot].tag != KIND_UNINIT);
    return value_bool(lookup.meaning != MEANS_REFUSED && object->dynamic && array_find_name(object->dynamic, name));
}

NATIVE(clone)
{
    Object *copy = object_clone(vm, args[0].object, vm_scope(vm), args[1].array->count ? args[1].array : NULL);
    return copy ? value_object(copy) : VALUE_NULL;
}

NATIVE(spl_object_id)
{
    return value_int(args[0].object->id);
}

NATIVE(spl_object_hash)
{
    enum {
        HALF = 16
    };
    String *hash = string_alloc(vm->cx, 2 * HALF);
    char *digit = (char *)memset(hash->data, '0', 2 * HALF) + HALF;

    for (uint32_t id = args[0].object->id; id; id >>= 4)
        *--digit = "0123456789abcdef"[id & 15];
    return value_string(hash);
}
