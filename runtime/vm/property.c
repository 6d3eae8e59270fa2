/* runtime/vm/property.c: properties for builtins. Each call holds the object and the name while PHP code may run. */
#include "runtime/vm/property.h"

#include "runtime/vm/member/access.h"

static bool hold_member(Member *member, Vm *vm, Object *object, const String *name, Class *scope, Magic accessor)
{
    return member_open(member, vm, object_dup(object), string_dup(name), scope, accessor);
}

static Member hold_stored_member(Vm *vm, Object *object, const Property *property)
{
    return (Member){.vm = vm,
                    .object = object_dup(object),
                    .name = string_dup(property->name),
                    .scope = property->owner,
                    .property = property};
}

static void release_member(const Member *member)
{
    string_release(member->vm->cx, member->name);
    object_release(member->vm, member->object);
}

Value property_get(Vm *vm, Object *object, String *name, Class *scope, bool quiet)
{
    Member member;
    bool is_open = hold_member(&member, vm, object, name, scope, quiet ? MAGIC_ISSET : MAGIC_GET);
    Value value = is_open ? member_read(&member, quiet) : VALUE_NULL;

    release_member(&member);
    return value;
}

Value property_get_stored(Vm *vm, Object *object, const Property *property)
{
    Member member = hold_stored_member(vm, object, property);
    Value value = member_read(&member, false);

    release_member(&member);
    return value;
}

bool property_isset(Vm *vm, Object *object, String *name, Class *scope)
{
    Member member;
    bool is_set = hold_member(&member, vm, object, name, scope, MAGIC_ISSET) && member_test(&member, false);

    release_member(&member);
    return is_set;
}

void property_unset(Vm *vm, Object *object, String *name, Class *scope)
{
    Member member;

    if (hold_member(&member, vm, object, name, scope, MAGIC_UNSET))
        member_unset(&member);
    release_member(&member);
}

static void write_copy(const Member *member, Value value)
{
    Value copy = value_dup(value);

    member_write(member, &copy);
    value_release(member->vm->cx, copy);
}

void property_set(Vm *vm, Object *object, String *name, Class *scope, Value value)
{
    Member member;

    if (hold_member(&member, vm, object, name, scope, MAGIC_SET))
        write_copy(&member, value);
    release_member(&member);
}

void property_set_stored(Vm *vm, Object *object, const Property *property, Value value)
{
    Member member = hold_stored_member(vm, object, property);

    write_copy(&member, value);
    release_member(&member);
}

Value *object_slot(Object *object, const Class *owner, const char *name)
{
    const Property *property = name_map_find(&owner->properties, slice_of(name));

    assert(property && property->slot != NO_INDEX);
    /* A subclass that adds hooks has moved the value. */
    return &object->slots[object->class->slots[property->slot]->slot];
}
