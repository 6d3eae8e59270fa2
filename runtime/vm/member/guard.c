/* runtime/vm/member/guard.c: the marks are one list for the Vm, newest last. Fibers may end them out of order. */
#include "runtime/vm/member/guard.h"

typedef struct Guard {
    const Object *object;
    const String *name;
    const Property *written; /* a readonly property that has had its write; NULL for an accessor's guard */
    Magic accessor;
    bool is_oldest; /* of the accessors' guards on this object: OBJECT_GUARDED ends with it */
} Guard;

static void remove_guard(Vm *vm, uint32_t index)
{
    for (vm->guards.count--; index < vm->guards.count; index++)
        vm->guards.items[index] = vm->guards.items[index + 1];
}

static uint32_t find_guard(const Vm *vm, const Object *object, const String *name, Magic accessor)
{
    for (uint32_t i = vm->guards.count; i--;) {
        const Guard *guard = &vm->guards.items[i];
        if (guard->object == object && !guard->written && guard->accessor == accessor &&
            string_equal(guard->name, name))
            return i;
    }
    return NO_INDEX;
}

bool guard_is_held(const Vm *vm, const Object *object, const String *name, Magic accessor)
{
    return find_guard(vm, object, name, accessor) != NO_INDEX;
}

void guard_enter(Vm *vm, Object *object, const String *name, Magic accessor)
{
    VEC_PUSH(&vm->arena, vm->guards, (Guard){object, name, NULL, accessor, !(object->flags & OBJECT_GUARDED)});
    object->flags |= OBJECT_GUARDED;
}

void guard_leave(Vm *vm, Object *object, const String *name, Magic accessor)
{
    const Guard *newest = &VEC_LAST(vm->guards);
    bool is_newest = newest->object == object && newest->name == name && newest->accessor == accessor;
    uint32_t index = LIKELY(is_newest) ? vm->guards.count - 1 : find_guard(vm, object, name, accessor);
    bool was_oldest = vm->guards.items[index].is_oldest;

    remove_guard(vm, index);
    if (!was_oldest)
        return;
    for (; index < vm->guards.count; index++) {
        Guard *newer = &vm->guards.items[index];
        if (newer->object == object && !newer->written) {
            newer->is_oldest = true;
            return;
        }
    }
    object->flags &= ~(uint32_t)OBJECT_GUARDED;
}

void readonly_lock(Vm *vm, Object *object)
{
    object->flags &= ~(uint32_t)OBJECT_CLONING;
    for (uint32_t i = vm->guards.count; i--;) {
        if (vm->guards.items[i].object == object && vm->guards.items[i].written)
            remove_guard(vm, i);
    }
}

bool readonly_is_unlocked(const Vm *vm, const Object *object, const Property *property)
{
    if (!(object->flags & OBJECT_CLONING))
        return false;
    VEC_EACH (guard, vm->guards) {
        if (guard->object == object && guard->written == property)
            return false;
    }
    return true;
}

void readonly_note_write(Vm *vm, Object *object, const Property *property)
{
    if (object->flags & OBJECT_CLONING)
        VEC_PUSH(&vm->arena, vm->guards, (Guard){.object = object, .written = property});
}
