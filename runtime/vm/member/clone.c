/* runtime/vm/member/clone.c: `clone`, with __clone and with changed properties.
 *
 * Each of those two phases may write every readonly property of the copy once.
 */
#include "runtime/vm/closure.h"
#include "runtime/vm/lazy.h"
#include "runtime/vm/member/guard.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/member/typed_ref.h"

static bool may_clone(Vm *vm, const Class *class, const Class *scope)
{
    const Function *method = class->magic[MAGIC_CLONE];

    if (class->kind == CLASS_ENUM || (class->traits & IS_NOT_CLONEABLE)) {
        throw_error(vm->cx, "Error", "Trying to clone an uncloneable object of class %s", class->name->data);
        return false;
    }
    if (method && !method_is_visible(method, scope)) {
        throw_error(vm->cx, "Error", "Call to %s method %s::__clone() from %s%s", visibility_word(method->modifiers),
                    method->scope->name->data, SCOPE_ARGS(scope));
        return false;
    }
    return true;
}

Object *object_copy(Vm *vm, Object *original)
{
    Class *class = original->class;
    Object *copy = object_allocate(vm, class, original->header.size_class);

    for (uint32_t i = 0; i < class->slot_count; i++) {
        Value value = value_dup_element(value_load(&original->slots[i]));
        value_store(&copy->slots[i], value);
        if (UNLIKELY(value.tag == TAG_REF) && value.ref->sources)
            typed_ref_attach(vm, value.ref, property_stored_at(class, i));
    }
    if (original->dynamic && original->dynamic->count)
        copy->dynamic = array_copy(vm->cx, original->dynamic);
    if (class->native && class->native->clone)
        class->native->clone(vm, copy, original);
    return copy;
}

/* A property with no value can be written anyway, by code that does not note the write, so it needs no second chance.
 */
static void unlock_initialized(Vm *vm, Object *copy)
{
    readonly_unlock(copy);
    for (uint32_t i = 0; i < copy->class->slot_count; i++) {
        const Property *property = copy->class->slots[i];
        if (property && (property->modifiers & MOD_READONLY) && copy->slots[property->slot].tag == KIND_UNINIT)
            readonly_note_write(vm, copy, property);
    }
}

static void apply_changes(Vm *vm, Object *copy, Class *scope, const Array *changes)
{
    ARRAY_EACH (position, changes) {
        Value value = value_load(&changes->values[position]);
        if (value.tag == TAG_REF && value.header->count > 1) {
            throw_error(vm->cx, "Error", "Cannot assign by reference when cloning with updated properties");
            return;
        }

        String *name = value_to_string(vm->cx, key_value(array_key_at(changes, position)));
        property_set(vm, copy, name, scope, value_deref(value));
        string_release(vm->cx, name);
        if (vm_threw(vm))
            return;
    }
}

/* A proxy's copy forwards to a copy of its instance. */
static COLD Object *clone_lazy(Vm *vm, Object *object, Class *scope, const Array *changes)
{
    Object *real = object_dup(lazy_initialized_peek(vm, object_dup(object)));
    Object *proxy = real != object && !vm_threw(vm) ? lazy_forwarder_new(vm, object->class, real) : NULL;
    Object *copy = vm_threw(vm) ? NULL : object_clone(vm, real, scope, changes);

    if (proxy && copy) {
        lazy_of(vm, proxy)->instance = copy;
        copy = proxy;
        object_release(vm, real);
    } else if (proxy) {
        object_release(vm, proxy);
    }
    object_release(vm, real);
    object_release(vm, object);
    return copy;
}

Object *object_clone(Vm *vm, Object *object, Class *scope, const Array *changes)
{
    Function *method = object->class->magic[MAGIC_CLONE];

    if (!may_clone(vm, object->class, scope))
        return NULL;
    if (object_is_lazy(vm, object))
        return clone_lazy(vm, object, scope, changes);

    Object *copy = object_is_closure(vm, object) ? closure_clone(vm, object) : object_copy(vm, object);
    if (method) {
        unlock_initialized(vm, copy);
        value_release(vm->cx, object_call(vm, copy, method, NULL, 0));
        readonly_lock(vm, copy);
    }
    if (changes && !vm_threw(vm)) {
        unlock_initialized(vm, copy);
        apply_changes(vm, copy, scope, changes);
        readonly_lock(vm, copy);
    }
    if (!vm_threw(vm))
        return copy;
    object_release(vm, copy);
    return NULL;
}
