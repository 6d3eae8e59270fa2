/* runtime/vm/member/shortcut.h: the plain cases of paths with one step or none, which need no walk.
 *
 * Each returns false, having done nothing, unless it is sure that the access raises nothing and runs no accessor.
 */
#pragma once

#include "runtime/vm/member/by_name.h"
#include "runtime/vm/step.h"

/* The value of a property that is stored; KIND_UNINIT if the object plainly has no such property. It is borrowed. */
bool shortcut_peek(const Execution *run, const Path *path, Value *found);

/* Assigns to a property that takes the value as it is, or to a byte of a string. `value` is borrowed. */
bool shortcut_set(Execution *run, const Path *path, Value value);

/* The same for a name that is known to mean a dynamic property. */
bool shortcut_set_dynamic(Vm *vm, Object *object, const String *name, Value value);

/* A count of the reference that a property which is set becomes, or NULL. */
Ref *shortcut_share_property(Vm *vm, const Class *scope, Object *object, const String *name);

ALWAYS_INLINE bool shortcut_set_byte(const Value *place, Value key, Value value)
{
    if (place->tag != TAG_STRING || key.tag != KIND_INT || value_kind(value) != KIND_STRING ||
        value.string->length != 1)
        return false;

    String *string = place->string;
    if (string->header.count != 1 || (uint64_t)key.integer >= string->length)
        return false;
    string->data[key.integer] = value.string->data[0];
    string->hash = 0;
    string->header.flags &= (uint8_t)~STRING_VALID_UTF8;
    return true;
}

/* The place of a local or of a global with a literal name; otherwise NULL. A missing global is made. */
Value *shortcut_variable(Execution *run, const Path *path);
