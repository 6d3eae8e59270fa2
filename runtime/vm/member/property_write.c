/* runtime/vm/member/property_write.c: changing a property: types, readonly, set-visibility, set hooks and __set. */
#include "runtime/vm/member/access.h"
#include "runtime/vm/member/element.h"
#include "runtime/vm/member/guard.h"
#include "runtime/vm/member/typed_ref.h"

static const char *class_name(const Member *member)
{
    return member->object->class->name->data;
}

static COLD void throw_readonly(const Member *member, const char *action)
{
    throw_error(member->vm->cx, "Error", "Cannot %s readonly property %s::$%s", action,
                PROPERTY_ARGS(member->property));
}

/* For a declared property that is about to be replaced or unset. */
static bool check_replaceable(const Member *member, const Value *slot, const char *action)
{
    const Property *property = member->property;

    if ((property->modifiers & MOD_READONLY) && slot->tag != KIND_UNINIT &&
        !readonly_is_unlocked(member->vm, member->object, property)) {
        throw_readonly(member, action);
        return false;
    }
    return property_check_settable(member->vm, property, member->scope, action);
}

static bool check_creatable(const Member *member)
{
    const Class *class = member->object->class;
    Context *cx = member->vm->cx;

    if (member->is_refused) {
        throw_property_refused(member->vm, class, member->property);
        return false;
    }
    if (class->traits & FORBIDS_DYNAMIC_PROPERTIES) {
        throw_error(cx, "Error", "Cannot create dynamic property %s::$%s", class_name(member), member->name->data);
        return false;
    }
    if (class->traits & ALLOWS_DYNAMIC_PROPERTIES)
        return true;

    uint32_t holders = member->object->header.count;
    diagnose(cx, E_DEPRECATED, "Creation of dynamic property %s::$%s is deprecated", class_name(member),
             member->name->data);
    /* PHP makes the property even if the error handler has thrown. */
    if (holders == 1 || member->object->header.count > 1)
        return true;
    if (!cx->exception)
        throw_error(cx, "Error", "Cannot create dynamic property %s::$%s", class_name(member), member->name->data);
    return false;
}

/* The key may have appeared since it was looked for, as a diagnostic runs PHP code. */
static Place create_dynamic(const Member *member)
{
    Array *dynamic = object_dynamic_properties(member->vm, member->object);
    return (Place){.value = array_place(member->vm->cx, dynamic, key_name(member->name)), .is_in_table = true};
}

static void write_declared(const Member *member, Value *slot, Value *value)
{
    Vm *vm = member->vm;
    const Property *property = member->property;
    uint32_t holders = member->object->header.count;

    if (!check_replaceable(member, slot, "modify") || !property_coerce(vm, property, value, vm_is_strict(vm)))
        return;
    if (UNLIKELY(holders > 1 && member->object->header.count == 1)) {
        throw_error(vm->cx, "Error", "Object was released while assigning to property %s::$%s",
                    PROPERTY_ARGS(property));
        return;
    }
    if (property->modifiers & MOD_READONLY)
        readonly_note_write(vm, member->object, property);
    place_assign_untyped(vm, slot, value);
}

static COLD void write_virtual(const Member *member)
{
    Context *cx = member->vm->cx;

    if (member->property->hooks[HOOK_SET])
        throw_error(cx, "Error", "Must not write to virtual property %s::$%s", class_name(member), member->name->data);
    else
        throw_error(cx, "Error", "Property %s::$%s is read-only", class_name(member), member->name->data);
}

/* With no value, it unsets. */
static COLD void change_lazy(const Member *member, Value *value)
{
    Member real;

    if (!member_forward(member, value ? MAGIC_SET : MAGIC_UNSET, &real))
        return;
    if (value)
        member_write(&real, value);
    else
        member_unset(&real);
    object_release(real.vm, real.object);
}

static void write_native(const Member *member, Value value)
{
    if (member->native->write) {
        member->native->write(member->vm, member->object, member->name, value);
    } else {
        throw_error(member->vm->cx, "Error", "Cannot modify readonly property %s::$%s",
                    member->object->class->ancestors[0]->name->data, member->name->data);
    }
}

static void unset_native(const Member *member)
{
    if (member->native->unset)
        member->native->unset(member->vm, member->object, member->name);
}

void member_write(const Member *member, Value *value)
{
    Vm *vm = member->vm;
    const Property *property = member->property;

    if (UNLIKELY(member->runs_hooks) && property->hooks[HOOK_SET]) {
        if (property_check_settable(vm, property, member->scope, "modify"))
            value_release(vm->cx, object_call(vm, member->object, property->hooks[HOOK_SET], value, 1));
        return;
    }

    Value *slot = member_storage(member);
    if (member->is_element)
        value_release(vm->cx, offset_call(vm, member->object, MAGIC_OFFSET_SET, value_string(member->name), value));
    else if (member->native)
        write_native(member, *value);
    else if (member_uses_accessor(member, slot, MAGIC_SET))
        value_release(vm->cx, member_call_accessor(member, MAGIC_SET, value));
    else if (member_is_lazy(member, slot))
        change_lazy(member, value);
    else if (slot && property && property_refuses_writes(property))
        property->owner->native->refuse_write(vm, member->object, property);
    else if (slot && property)
        write_declared(member, slot, value);
    else if (slot)
        place_assign_untyped(vm, slot, value);
    else if (property && !member->is_refused)
        write_virtual(member);
    else if (check_creatable(member))
        place_assign(vm, create_dynamic(member), value);
}

static void unset_declared(const Member *member, Value *slot)
{
    Vm *vm = member->vm;

    if (!check_replaceable(member, slot, "unset"))
        return;
    if (slot->tag == TAG_REF)
        typed_ref_detach(vm, slot->ref, member->property);
    value_replace_take(vm->cx, slot, (Value){.integer = SLOT_UNSET, .tag = KIND_UNINIT});
}

void member_unset(const Member *member)
{
    Vm *vm = member->vm;
    Value *slot = member_storage(member);

    if (member->is_element)
        value_release(vm->cx, offset_call(vm, member->object, MAGIC_OFFSET_UNSET, value_string(member->name), NULL));
    else if (member->native)
        unset_native(member);
    else if (member_uses_accessor(member, slot, MAGIC_UNSET))
        value_release(vm->cx, member_call_accessor(member, MAGIC_UNSET, NULL));
    else if (member->is_refused)
        throw_property_refused(vm, member->object->class, member->property);
    else if (member->property && property_is_hooked(member->property))
        throw_error(vm->cx, "Error", "Cannot unset hooked property %s::$%s", class_name(member), member->name->data);
    else if (member_is_lazy(member, slot))
        change_lazy(member, NULL);
    else if (slot && member->property)
        unset_declared(member, slot);
    else if (slot)
        array_remove(vm->cx, member->object->dynamic, key_name(member->name));
}

/* Changing a part of it, or binding to it */

bool member_is_write_protected(const Member *member)
{
    if (!member->property || member->is_refused)
        return false;
    return (member->property->modifiers & MOD_READONLY) || !property_is_settable(member->property, member->scope);
}

static bool find_declared_place(const Member *member, Value *slot, WriteMode mode, Place *place)
{
    *place = property_place_at(slot, member->property);
    if (slot->tag == KIND_UNINIT && mode == MODE_UPDATE) {
        if (place->typed)
            member_throw_uninitialized(member);
        else
            member_warn_undefined(member);
        if (vm_threw(member->vm))
            return false;
    }
    if (slot->tag == KIND_UNINIT && !place->typed)
        value_store(slot, VALUE_NULL);
    return !member_is_write_protected(member);
}

/* The place may be in a proxy's instance, which the proxy keeps alive. */
static COLD bool find_lazy_place(const Member *member, WriteMode mode, Place *place)
{
    Member real;

    if (!member_forward(member, MAGIC_GET, &real))
        return false;

    bool found = member_find_place(&real, mode, place);
    if (real.object->header.count == 1)
        throw_error(real.vm->cx, "Error", "Lazy object was released during initialization");
    object_release(real.vm, real.object);
    return found && !vm_threw(real.vm);
}

bool member_find_place(const Member *member, WriteMode mode, Place *place)
{
    Value *slot = member_storage(member);

    if (member->is_element)
        return offset_find_place(member->vm, member->object, value_string(member->name), mode, place);
    if (member->is_refused && member->object->class->native &&
        member->object->class->native->hides_dynamic_properties) {
        /* Its __set throws, before anything is read. */
        member_call_accessor(member, MAGIC_SET, &VALUE_NULL);
        return false;
    }
    if (member->runs_hooks || member->native || member_uses_accessor(member, slot, MAGIC_GET))
        return false;
    if (member_is_lazy(member, slot))
        return find_lazy_place(member, mode, place);
    if (member->property && !member->is_refused)
        return slot && find_declared_place(member, slot, mode, place);
    if (slot) {
        *place = (Place){.value = slot, .is_in_table = true};
        return true;
    }

    if (!check_creatable(member))
        return false;
    if (mode == MODE_UPDATE)
        member_warn_undefined(member);
    *place = create_dynamic(member);
    return !vm_threw(member->vm);
}

/* An object is changed through its handle, which leaves the property as it is. */
static Value read_write_protected(const Member *member, Value stored, WriteMode mode)
{
    if (stored.tag == TAG_OBJECT)
        return value_dup(stored);
    if (stored.tag == KIND_UNINIT && mode == MODE_UNSET)
        return VALUE_NULL;
    if (member->property->modifiers & MOD_READONLY)
        throw_readonly(member, "indirectly modify");
    else
        property_check_settable(member->vm, member->property, member->scope, "indirectly modify");
    return VALUE_NULL;
}

Value member_read_for_write(const Member *member, WriteMode mode)
{
    Context *cx = member->vm->cx;
    const Value *slot = member_storage(member);

    if (member->is_element)
        return offset_read_for_write(member->vm, member->object, value_string(member->name));
    if (member->native && !member->native->write)
        write_native(member, VALUE_NULL);
    if (member->native)
        return cx->exception ? VALUE_NULL : member_read(member, false);
    if (member_is_lazy(member, slot) && !member->runs_hooks && !member_uses_accessor(member, slot, MAGIC_GET)) {
        Member real;
        if (!member_forward(member, MAGIC_GET, &real))
            return VALUE_NULL;
        Value stand_in = member_read_for_write(&real, mode);
        object_release(real.vm, real.object);
        return stand_in;
    }
    if (slot && !member->runs_hooks && !member_uses_accessor(member, slot, MAGIC_GET))
        return read_write_protected(member, value_load(slot), mode);

    Value value = member_read_keeping_ref(member, false);
    if (cx->exception || value.tag == TAG_REF || value.tag == TAG_OBJECT)
        return value;
    if (member->runs_hooks) {
        throw_error(cx, "Error", "Indirect modification of %s::$%s is not allowed", class_name(member),
                    member->name->data);
        /* PHP goes on with what the hook gave, and throws again. */
        if (mode == MODE_BIND && member->property->hooks[HOOK_GET])
            throw_error(cx, "Error", "Cannot assign by reference to overloaded object");
    } else {
        diagnose(cx, E_NOTICE, "Indirect modification of overloaded property %s::$%s has no effect", class_name(member),
                 member->name->data);
    }
    return value;
}
