/* runtime/vm/member/property_read.c: reading a property from its storage, its get hook, or __get. */
#include "runtime/vm/call.h"
#include "runtime/vm/member/access.h"
#include "runtime/vm/member/element.h"
#include "runtime/vm/member/guard.h"
#include "runtime/vm/member/typed_ref.h"

static bool means_element(const Member *member)
{
    const ElementHooks *hooks = element_hooks(member->object);

    if (!hooks || !hooks->serves_properties || !hooks->serves_properties(member->object) || member->runs_hooks)
        return false;

    const Value *slot = member_storage(member);
    return !slot || slot->tag == KIND_UNINIT;
}

bool member_open(Member *member, Vm *vm, Object *object, String *name, Class *scope, Magic accessor)
{
    Lookup lookup = property_lookup(object->class, name, scope);

    *member = (Member){vm, object, name, scope, lookup.property, .is_refused = lookup.meaning == MEANS_REFUSED};
    if (LIKELY(lookup.meaning == MEANS_DECLARED)) {
        member->runs_hooks =
            UNLIKELY(property_is_hooked(lookup.property)) && !property_hook_is_running(vm, object, lookup.property);
    } else if (lookup.meaning == MEANS_STATIC) {
        member->property = NULL;
        if (accessor != MAGIC_ISSET && !object->class->magic[accessor]) {
            diagnose(vm->cx, E_NOTICE, "Accessing static property %s::$%s as non static", object->class->name->data,
                     name->data);
        }
    }
    /* One that a subclass declares is an ordinary property, as inline caches and the optimizer take it to be. */
    if (property_is_native(object, name) && (!lookup.property || (lookup.property->owner->traits & IS_BUILTIN)))
        *member = (Member){vm, object, name, scope, .native = native_properties(object)};
    member->is_element = UNLIKELY(object->class->native) && means_element(member);
    return !vm_threw(vm);
}

Value *member_storage(const Member *member)
{
    Object *object = member->object;

    if (member->is_refused || member->native)
        return NULL;
    if (!member->property)
        return object->dynamic ? array_find_name(object->dynamic, member->name) : NULL;
    return member->property->slot == NO_INDEX ? NULL : &object->slots[member->property->slot];
}

bool member_uses_accessor(const Member *member, const Value *slot, Magic accessor)
{
    if (member->is_guarded || (slot && (slot->tag != KIND_UNINIT || slot->integer != SLOT_UNSET)))
        return false;
    if (member->property && !member->is_refused && property_is_hooked(member->property))
        return false;
    return accessor_applies(member->vm, member->object, member->name, accessor);
}

bool member_forward(const Member *member, Magic accessor, Member *real)
{
    Vm *vm = member->vm;
    Object *object = member->object;

    if (lazy_state(vm, object) == LAZY_WAITING)
        lazy_initialize(vm, object, true);
    if (vm_threw(vm) || !context_has_stack(vm->cx))
        return false;
    *real = *member;
    if (lazy_state(vm, object) == LAZY_FORWARDING) {
        member_open(real, vm, lazy_of(vm, object)->instance, member->name, member->scope, MAGIC_ISSET);
        real->runs_hooks &= member->runs_hooks;
        real->is_guarded = member->is_guarded || guard_is_held(vm, object, member->name, accessor);
    }
    object_dup(real->object);
    return true;
}

Value member_call_accessor(const Member *member, Magic accessor, const Value *value)
{
    Vm *vm = member->vm;
    Object *object = member->object;
    Value args[] = {value_string(member->name), value ? *value : VALUE_NULL};

    guard_enter(vm, object, member->name, accessor);
    Value result = vm_call_keeping_ref(vm, object->class->magic[accessor], value_object(object), args, value ? 2 : 1);
    guard_leave(vm, object, member->name, accessor);
    return result;
}

void member_warn_undefined(const Member *member)
{
    diagnose(member->vm->cx, E_WARNING, "Undefined property: %s::$%s", member->object->class->name->data,
             member->name->data);
}

void member_throw_uninitialized(const Member *member)
{
    throw_error(member->vm->cx, "Error", "Typed property %s::$%s must not be accessed before initialization",
                PROPERTY_ARGS(member->property));
}

static bool truth_take(Vm *vm, Value value)
{
    bool truth = value_to_bool(vm->cx, value_deref(value));

    value_release(vm->cx, value);
    return truth && !vm_threw(vm);
}

/* What __get gives for a typed property that was unset must still have that type. */
static void check_getter_result(const Member *member, Value *result)
{
    Vm *vm = member->vm;
    const Property *property = member->property;
    const Class *class = member->object->class;
    bool strict = class->magic[MAGIC_GET]->info->flags & FUNC_STRICT_TYPES;

    if (result->tag == TAG_REF && result->ref->sources) {
        typed_ref_admit(vm, result->ref, property, strict);
        return;
    }

    Value *value = place_deref(result);
    if (!constraint_coerce(vm, &property->info->constraint, value, property->owner, NULL, strict) && !vm_threw(vm)) {
        throw_error(vm->cx, "TypeError",
                    "Value of type %s returned from %s::__get() must be compatible with unset property %s::$%s of "
                    "type %s",
                    value_type_name(vm->cx, *value), property->owner->name->data, TYPED_PROPERTY_ARGS(property));
    }
}

static Value call_getter(const Member *member)
{
    Value result = member_call_accessor(member, MAGIC_GET, NULL);

    if (member->property && !member->is_refused && property_is_typed(member->property) && !vm_threw(member->vm))
        check_getter_result(member, &result);
    return result;
}

/* The optimizer relies on a declared type, which PHP does not enforce on an ArrayObject's elements. */
static COLD Value read_as_element(const Member *member, bool quiet)
{
    Vm *vm = member->vm;
    const Property *property = member->is_refused ? NULL : member->property;
    Value value = element_read(vm, value_object(member->object), value_string(member->name), quiet);

    if (property && property_is_typed(property) && !vm_threw(vm) && !(quiet && value.tag == KIND_NULL))
        property_coerce(vm, property, &value, false);
    return value;
}

static COLD Value read_missing(const Member *member)
{
    if (member->is_refused)
        throw_property_refused(member->vm, member->object->class, member->property);
    else if (member->property && property_is_typed(member->property))
        member_throw_uninitialized(member);
    else
        member_warn_undefined(member);
    return VALUE_NULL;
}

static COLD Value read_virtual(const Member *member)
{
    const char *class = member->object->class->name->data, *name = member->name->data;

    if (member->property->hooks[HOOK_GET])
        return throw_error(member->vm->cx, "Error", "Must not read from virtual property %s::$%s", class, name);
    return throw_error(member->vm->cx, "Error", "Property %s::$%s is write-only", class, name);
}

static COLD Value read_lazy(const Member *member, bool quiet)
{
    Member real;

    if (!member_forward(member, MAGIC_GET, &real))
        return VALUE_NULL;

    Value value = member_read_keeping_ref(&real, quiet);
    object_release(real.vm, real.object);
    return value;
}

Value member_read_keeping_ref(const Member *member, bool quiet)
{
    const Property *property = member->property;

    if (UNLIKELY(member->runs_hooks) && property->hooks[HOOK_GET])
        return vm_call_keeping_ref(member->vm, property->hooks[HOOK_GET], value_object(member->object), NULL, 0);

    const Value *slot = member_storage(member);
    if (LIKELY(slot && slot->tag != KIND_UNINIT))
        return value_dup(value_deref(value_load(slot)));
    if (member->native)
        return member->native->read(member->vm, member->object, member->name);
    if (member->is_element)
        return read_as_element(member, quiet);
    if (!slot && property && !member->is_refused)
        return read_virtual(member);

    if (quiet && member_uses_accessor(member, slot, MAGIC_ISSET)) {
        if (!truth_take(member->vm, member_call_accessor(member, MAGIC_ISSET, NULL)))
            return VALUE_NULL;
        /* __isset may have set it. */
        slot = member_storage(member);
        if (slot && slot->tag != KIND_UNINIT)
            return value_dup(value_deref(value_load(slot)));
    }
    if (member_uses_accessor(member, slot, MAGIC_GET))
        return call_getter(member);
    if (member_is_lazy(member, slot))
        return read_lazy(member, quiet);
    return quiet ? VALUE_NULL : read_missing(member);
}

Value member_read(const Member *member, bool quiet)
{
    Value value = member_read_keeping_ref(member, quiet);
    return UNLIKELY(value.tag == TAG_REF) ? value_unbox_take(member->vm->cx, value) : value;
}

static bool test_by_accessors(const Member *member, bool needs_truth)
{
    Vm *vm = member->vm;

    if (!truth_take(vm, member_call_accessor(member, MAGIC_ISSET, NULL)))
        return false;
    if (!needs_truth)
        return true;
    if (!accessor_applies(vm, member->object, member->name, MAGIC_GET))
        return false;

    guard_enter(vm, member->object, member->name, MAGIC_ISSET);
    Value value = member_call_accessor(member, MAGIC_GET, NULL);
    guard_leave(vm, member->object, member->name, MAGIC_ISSET);
    return truth_take(vm, value);
}

static COLD bool test_lazy(const Member *member, bool needs_truth)
{
    Member real;

    if (!member_forward(member, MAGIC_ISSET, &real))
        return false;

    bool passes = member_test(&real, needs_truth);
    object_release(real.vm, real.object);
    return passes;
}

bool member_test(const Member *member, bool needs_truth)
{
    const Value *slot = member_storage(member);
    bool is_hooked = member->property && !member->is_refused && property_is_hooked(member->property);

    if (member->is_element)
        return element_test(member->vm, value_object(member->object), value_string(member->name), needs_truth);
    if (!is_hooked && !member->native && (!slot || slot->tag == KIND_UNINIT)) {
        if (member_uses_accessor(member, slot, MAGIC_ISSET))
            return test_by_accessors(member, needs_truth);
        return member_is_lazy(member, slot) && test_lazy(member, needs_truth);
    }

    Value value = member_read(member, true);
    if (needs_truth)
        return truth_take(member->vm, value);
    value_release(member->vm->cx, value);
    return value.tag != KIND_NULL;
}
