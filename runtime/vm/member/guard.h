/* runtime/vm/member/guard.h: short-lived marks on single properties of single objects.
 *
 * A magic accessor is not entered again for the same object and name: the inner access is an ordinary one. And while
 * an object is being cloned, each readonly property takes one more write.
 */
#pragma once

#include "runtime/vm/object.h"

bool guard_is_held(const Vm *vm, const Object *object, const String *name, Magic accessor);

/* Whether the class has the accessor, and it is not running for this name. */
static inline bool accessor_applies(const Vm *vm, const Object *object, const String *name, Magic accessor)
{
    return object->class->magic[accessor] &&
           !(UNLIKELY(object->flags & OBJECT_GUARDED) && guard_is_held(vm, object, name, accessor));
}

/* The caller keeps the object and the name alive from one to the other. */
void guard_enter(Vm *vm, Object *object, const String *name, Magic accessor);
void guard_leave(Vm *vm, Object *object, const String *name, Magic accessor);

static inline void readonly_unlock(Object *object)
{
    object->flags |= OBJECT_CLONING;
}

void readonly_lock(Vm *vm, Object *object);
bool readonly_is_unlocked(const Vm *vm, const Object *object, const Property *property);

/* Uses up the one write that an unlocked property takes. */
void readonly_note_write(Vm *vm, Object *object, const Property *property);
