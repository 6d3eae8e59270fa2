/* runtime/vm/member/by_name.h: finding a property from its name, where that plainly means a stored value. */
#pragma once

#include "base/name_map_probe.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/object.h"

/* Whether the object has no behaviour of its own, and the name is an ordinary one. */
ALWAYS_INLINE bool is_plain_access(const Object *object, const String *name)
{
    return name->data[0] && !object->class->native && !(object->flags & OBJECT_LAZY);
}

ALWAYS_INLINE const Property *find_declared(const Class *class, const String *name)
{
    return name_map_find_inline(&class->properties, string_slice(name), string_hash(name));
}

/* NULL unless code in `scope` plainly reaches the property's own value, and that is set. */
ALWAYS_INLINE Value *plain_slot(const Class *scope, Object *object, const Property *property)
{
    bool is_reached = property->owner == scope || ((property->modifiers & (MOD_PUBLIC | MOD_HIDDEN)) == MOD_PUBLIC &&
                                                   !(scope && class_is_a(property->owner, scope)));

    if (!is_reached || property->slot == NO_INDEX || property_is_hooked(property))
        return NULL;
    return object->slots[property->slot].tag == KIND_UNINIT ? NULL : &object->slots[property->slot];
}

/* The value of a property that is stored, borrowed; KIND_UNINIT if the object plainly has no such property. False if
 * reading it takes more. */
ALWAYS_INLINE bool shortcut_peek_property(const Class *scope, Object *object, const String *name, Value *found)
{
    if (!is_plain_access(object, name))
        return false;

    const Property *property = find_declared(object->class, name);
    const Value *place = property          ? plain_slot(scope, object, property)
                         : object->dynamic ? array_find_name(object->dynamic, name)
                                           : NULL;
    *found = place ? value_deref(value_load(place)) : VALUE_UNINIT;
    return place || (!property && !object->class->magic[MAGIC_ISSET] && !object->class->magic[MAGIC_GET]);
}

/* For a name that the class does not declare: its place, which is added if need be. NULL where that takes more. */
ALWAYS_INLINE Value *shortcut_dynamic_place(Vm *vm, Object *object, const String *name)
{
    const Class *class = object->class;

    if ((class->traits & (ALLOWS_DYNAMIC_PROPERTIES | FORBIDS_DYNAMIC_PROPERTIES)) != ALLOWS_DYNAMIC_PROPERTIES ||
        class->magic[MAGIC_SET] || !is_plain_access(object, name))
        return NULL;
    Array *properties = object_dynamic_properties(vm, object);
    return array_find_name(properties, name) ?: array_add(vm->cx, properties, key_name(name));
}

/* The place of a property that takes `value` as it is, or NULL. A missing dynamic one is made, so the caller must
 * store the value. */
ALWAYS_INLINE Value *shortcut_property_place(Vm *vm, const Class *scope, Object *object, const String *name,
                                             Value value)
{
    const Property *property = find_declared(object->class, name);
    Value *place = property ? NULL : shortcut_dynamic_place(vm, object, name);

    if (property && is_plain_access(object, name) && !(property->modifiers & (MOD_READONLY | MOD_SET_VISIBILITY)) &&
        (!property_is_typed(property) || value_is(value, property->info->constraint.kinds)))
        place = plain_slot(scope, object, property);
    return place && place->tag != TAG_REF ? place : NULL;
}
