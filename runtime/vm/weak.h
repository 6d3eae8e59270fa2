/* runtime/vm/weak.h: references and map keys that do not keep an object alive. */
#pragma once

#include "runtime/vm/object.h"

/* Clears the weak references to an object with OBJECT_WEAKLY_HELD, and removes its entries from weak maps. Call it
 * after the destructor and before the object's properties are released. It may run other destructors. */
void weak_forget(Vm *vm, Object *object);
