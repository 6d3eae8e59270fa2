/* runtime/lib/streams/user_object.h: the objects behind a program's own wrappers and filters. */
#pragma once

#include "runtime/vm/object.h"

/* Calls a public method, or __call. KIND_UNINIT if there is neither; null if an exception is pending. */
Value user_object_call(Vm *vm, Object *object, const char *method, const Value *args, uint32_t argc);

/* Sets a property as the object's own code would. Borrows the value. */
void user_object_set(Vm *vm, Object *object, const char *property, Value value);
