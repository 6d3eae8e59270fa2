/* runtime/vm/property.h: properties by PHP's rules: visibility, types, readonly, hooks and magic accessors.
 *
 * `scope` is the class whose code makes the access, or NULL.
 */
#pragma once

#include "runtime/vm/object.h"

/* The declared instance property that `name` means on this class from `scope`, if the scope may read it. */
const Property *property_find_accessible(const Class *class, const String *name, const Class *scope);

/* Whether the set-visibility of an accessible property, a readonly one's included, lets `scope` write it. */
bool property_is_settable(const Property *property, const Class *scope);

/* The same as property_find_accessible for a static property. It runs no code, so the value may not be prepared. */
Property *static_property_find_accessible(const Class *class, const String *name, const Class *scope);

/* `quiet` reads as ?? does. The result is not a reference. */
Value property_get(Vm *vm, Object *object, String *name, Class *scope, bool quiet);
bool property_isset(Vm *vm, Object *object, String *name, Class *scope);
void property_unset(Vm *vm, Object *object, String *name, Class *scope);

/* Borrows `value`, and checks its type as the running code's strict_types says. */
void property_set(Vm *vm, Object *object, String *name, Class *scope, Value value);

/* As the property's own hooks read and write it. `property` is that of the object's class. */
Value property_get_stored(Vm *vm, Object *object, const Property *property);
void property_set_stored(Vm *vm, Object *object, const Property *property, Value value);

/* All properties, under PHP's mangled names and string keys. References stay. */
Array *object_list_properties(Vm *vm, Object *object, ListingPurpose purpose);

/* The same from the slots and the dynamic properties alone: it runs no code. The array is unshared. */
Array *object_stored_properties(Vm *vm, Object *object);

/* Turns names such as "12" into integer keys. */
Array *listing_to_array_take(Vm *vm, Array *listing);

/* "\0Class\0name" if it is private, "\0*\0name" if it is protected. It is static. */
String *property_mangled_name(Vm *vm, const Property *property);

/* What get_object_vars gives in `scope`. */
Array *object_visible_properties(Vm *vm, Object *object, Class *scope);

/* For foreach: the next property that `scope` can see, from `*position` (at first 0) on, with its key. False at the
 * end, or if a hook threw. The value is a reference if `by_ref`. */
bool object_next_property(Vm *vm, Object *object, Class *scope, uint32_t *position, bool by_ref, Value *key,
                          Value *value);

/* How many of those positions come before the ones in the array of dynamic properties. */
uint32_t class_declared_positions(const Class *class);

/* For builtins: the slot of a property that the builtin class `owner` declares, with no checks. */
Value *object_slot(Object *object, const Class *owner, const char *name);
