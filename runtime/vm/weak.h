/* runtime/vm/weak.h: references and map keys that do not keep an object alive. */
#pragma once

#include "runtime/vm/object.h"

/* Clears the weak references to an object with OBJECT_WEAKLY_HELD, and removes its entries from weak maps. Call it
 * after the destructor and before the object's properties are released. It may run other destructors. */
void weak_forget(Vm *vm, Object *object);

/* For the cycle collector. A map owns one count of each entry's value, and none of its key. */

extern const NativeClass native_class_WeakMap;

typedef void EntryVisitor(void *context, const Object *map, const Object *key, Value value);

static inline bool object_has_weak_entries(const Object *object)
{
    return (object->flags & OBJECT_WEAKLY_HELD) || object->class->native == &native_class_WeakMap;
}

/* The entries of all maps; and those whose map or key is `object`. */
void weak_each_entry(Vm *vm, EntryVisitor *visit, void *context);
void weak_each_entry_of(Vm *vm, const Object *object, EntryVisitor *visit, void *context);
