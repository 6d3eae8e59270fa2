/* runtime/vm/member/lookup.c: the visibility of properties. */
#include "runtime/vm/member/lookup.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/frame.h"

static bool is_hidden_from(const Property *property, const Class *scope)
{
    return UNLIKELY(property->modifiers & MOD_HIDDEN) && !(scope && (scope->traits & IS_BUILTIN));
}

bool property_is_visible(const Property *property, const Class *scope)
{
    if (property->owner == scope)
        return true;
    if (is_hidden_from(property, scope) || (property->modifiers & MOD_PRIVATE))
        return false;
    return !(property->modifiers & MOD_PROTECTED) || class_is_related(scope, property->prototype->owner);
}

/* A class's own private property, or a hidden one that it inherits, wins over one of the same name that a subclass
 * declares. */
static const Property *find_shadowed(const Property *found, const Class *scope)
{
    if (!scope || scope == found->owner || !class_is_a(found->owner, scope))
        return NULL;

    const Property *own = class_find_property(scope, found->name);
    if (own && (own->modifiers & MOD_HIDDEN) && !is_hidden_from(own, scope) && !(own->modifiers & MOD_PRIVATE))
        return own;
    if (!own || own->owner != scope || !(own->modifiers & MOD_PRIVATE))
        return NULL;
    return (own->modifiers & MOD_STATIC) && !(found->modifiers & MOD_STATIC) ? NULL : own;
}

Lookup property_lookup(const Class *class, const String *name, const Class *scope)
{
    const Property *property = class->properties.entries.count ? class_find_property(class, name) : NULL;
    if (!property && UNLIKELY(class->native) && class->native->hides_dynamic_properties)
        return (Lookup){MEANS_REFUSED, NULL};
    if (!property)
        return (Lookup){UNLIKELY(name->data[0] == '\0') && name->length ? MEANS_REFUSED : MEANS_DYNAMIC, NULL};

    const Property *shadowed = find_shadowed(property, scope);
    if (shadowed)
        property = shadowed;
    if (property_is_visible(property, scope))
        return (Lookup){property->modifiers & MOD_STATIC ? MEANS_STATIC : MEANS_DECLARED, property};
    if (is_hidden_from(property, scope) || ((property->modifiers & MOD_PRIVATE) && property->owner != class))
        return (Lookup){MEANS_DYNAMIC, NULL};
    return (Lookup){MEANS_REFUSED, property};
}

const Property *property_find_accessible(const Class *class, const String *name, const Class *scope)
{
    Lookup lookup = property_lookup(class, name, scope);
    return lookup.meaning == MEANS_DECLARED ? lookup.property : NULL;
}

bool property_is_settable(const Property *property, const Class *scope)
{
    uint32_t modifiers = property->modifiers;

    if (!(modifiers & (MOD_READONLY | MOD_PROTECTED_SET | MOD_PRIVATE_SET)) || (modifiers & MOD_PUBLIC_SET))
        return true;
    if (property->owner == scope)
        return true;
    return !(modifiers & MOD_PRIVATE_SET) && class_is_related(scope, property->prototype->owner);
}

bool property_check_settable(Vm *vm, const Property *property, const Class *scope, const char *action)
{
    if (LIKELY(property_is_settable(property, scope)))
        return true;

    const char *visibility = property->modifiers & MOD_READONLY ? "protected(set) readonly" : "protected(set)";
    if (property->modifiers & MOD_PRIVATE_SET)
        visibility = "private(set)";
    throw_error(vm->cx, "Error", "Cannot %s %s property %s::$%s from %s%s", action, visibility, PROPERTY_ARGS(property),
                SCOPE_ARGS(scope));
    return false;
}

const Property *property_stored_at(const Class *class, uint32_t slot)
{
    const Property *property = class->slots[slot];

    /* A value that has moved is listed at an earlier slot. */
    for (uint32_t i = 0; !property || property->slot != slot; i++) {
        assert(i < slot);
        property = class->slots[i];
    }
    return property;
}

bool property_hook_is_running(const Vm *vm, const Object *object, const Property *property)
{
    const Frame *frame = vm->frame;
    if (!frame || frame_this(frame) != object)
        return false;

    Slice running = string_slice(frame->function->name), name = string_slice(property->name);
    if (running.length != name.length + strlen("$::get") || running.data[0] != '$' ||
        !slice_starts_with(slice_from(running, 1), name))
        return false;

    /* A private property of the same name is another property. */
    const Property *own = class_find_property(frame->function->scope, property->name);
    return own == property || (own && !((own->modifiers | property->modifiers) & MOD_PRIVATE));
}

void throw_property_refused(Vm *vm, const Class *class, const Property *property)
{
    if (property) {
        throw_error(vm->cx, "Error", "Cannot access %s property %s::$%s", visibility_word(property->modifiers),
                    class->name->data, property->name->data);
    } else {
        throw_error(vm->cx, "Error", "Cannot access property starting with \"\\0\"");
    }
}

/* Static properties */

Property *static_property_find_accessible(const Class *class, const String *name, const Class *scope)
{
    Property *property = class_find_property(class, name);

    /* Every use of a trait's own is deprecated, so it is never found quietly. */
    if (!property || !(property->modifiers & MOD_STATIC) || class->kind == CLASS_TRAIT)
        return NULL;
    return property_is_visible(property, scope) ? property : NULL;
}

static COLD void throw_static_property_missing(Vm *vm, const Class *class, const String *name, const Class *scope)
{
    const Property *property = class_find_property(class, name);

    if (property && !property_is_visible(property, scope) && !is_hidden_from(property, scope))
        throw_property_refused(vm, class, property);
    else
        throw_error(vm->cx, "Error", "Access to undeclared static property %s::$%s", class->name->data, name->data);
}

Property *static_property_resolve(Vm *vm, Class *class, const String *name, const Class *scope, bool quiet)
{
    Property *property = class_find_property(class, name);

    if (!property || !(property->modifiers & MOD_STATIC) || !property_is_visible(property, scope)) {
        if (!quiet)
            throw_static_property_missing(vm, class, name, scope);
        return NULL;
    }
    if (!class_prepare(vm, class))
        return NULL;
    if (UNLIKELY(class->kind == CLASS_TRAIT)) {
        diagnose(vm->cx, E_DEPRECATED,
                 "Accessing static trait property %s::$%s is deprecated, it should only be accessed on a class using "
                 "the trait",
                 PROPERTY_ARGS(property));
    }
    return vm_threw(vm) ? NULL : property;
}

bool static_property_check_initialized(Vm *vm, const Property *property)
{
    if (LIKELY(property->static_value.tag != KIND_UNINIT))
        return true;
    throw_error(vm->cx, "Error", "Typed static property %s::$%s must not be accessed before initialization",
                PROPERTY_ARGS(property));
    return false;
}
