/* runtime/vm/member/lookup.h: what a property's name means from a scope, and PHP's errors where it is refused. */
#pragma once

#include "model/link.h"
#include "runtime/vm/method.h"
#include "runtime/vm/property.h"

/* The two printf arguments for "%s::$%s", and those for "from %s%s". */
#define PROPERTY_ARGS(property) (property)->owner->name->data, (property)->name->data
#define SCOPE_ARGS(scope) (scope) ? "scope " : "global scope", (scope) ? (scope)->name->data : ""

typedef enum Meaning {
    MEANS_DECLARED,
    MEANS_DYNAMIC,
    MEANS_STATIC, /* an instance treats it as dynamic, after a notice */
    MEANS_REFUSED /* the scope may not see it, or with no `property`, the name starts with a NUL byte */
} Meaning;

typedef struct Lookup {
    Meaning meaning;
    const Property *property;
} Lookup;

Lookup property_lookup(const Class *class, const String *name, const Class *scope);

/* Whether `scope` may read the property, whatever its name would mean there. */
bool property_is_visible(const Property *property, const Class *scope);

/* The property whose value lies in this slot. */
const Property *property_stored_at(const Class *class, uint32_t slot);

static inline bool property_is_typed(const Property *property)
{
    return property->info->constraint.spelling != NULL;
}

static inline bool property_is_hooked(const Property *property)
{
    return property->hooks[HOOK_GET] || property->hooks[HOOK_SET];
}

/* Whether the running function is a hook of this property on this object, and so reaches the stored value. */
bool property_hook_is_running(const Vm *vm, const Object *object, const Property *property);

/* For MEANS_REFUSED. */
void throw_property_refused(Vm *vm, const Class *class, const Property *property) COLD;

/* Throws unless property_is_settable. `action` is "modify", "indirectly modify" or "unset". */
bool property_check_settable(Vm *vm, const Property *property, const Class *scope, const char *action);

/* `Class::$name`, prepared. NULL after throwing; if `quiet`, one that is missing or refused throws nothing. */
Property *static_property_resolve(Vm *vm, Class *class, const String *name, const Class *scope, bool quiet);

/* Throws, and returns false, for a typed one that has no value. */
bool static_property_check_initialized(Vm *vm, const Property *property);
