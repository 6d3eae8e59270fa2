/* runtime/lib/reflection/lazy.c: the methods of ReflectionClass and ReflectionProperty that manage lazy objects. */
#include "runtime/vm/lazy.h"

#include "runtime/lib/reflection/reflector.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/property.h"

enum {
    SKIP_INITIALIZATION_ON_SERIALIZE = 8,
    SKIP_DESTRUCTOR = 16
};

static bool check_object(Vm *vm, const Class *class, Value object)
{
    if (!class_is_a(object.object->class, class))
        throw_argument_error(vm, "TypeError", 0, "must be of type %s, %s given", class->name->data,
                             value_name(vm->cx, object));
    return !vm_threw(vm);
}

/* The nearest builtin class that it is or extends, other than stdClass; or NULL. */
static const Class *builtin_ancestor(Vm *vm, const Class *class)
{
    while (class && !(class->traits & IS_BUILTIN))
        class = class->parent;
    return class && class != known_class(vm, KNOWN_stdClass) ? class : NULL;
}

static bool check_class(Vm *vm, const Class *class)
{
    const Class *builtin = builtin_ancestor(vm, class);

    if (builtin == class)
        throw_error(vm->cx, "Error", "Cannot make instance of internal class lazy: %s is internal", class->name->data);
    else if (builtin)
        throw_error(vm->cx, "Error", "Cannot make instance of internal class lazy: %s inherits internal class %s",
                    class->name->data, builtin->name->data);
    return !builtin;
}

/* The initializer is the argument at `first`, and the options follow it. False after throwing. */
static bool read_arguments(Vm *vm, const Value *args, uint32_t first, bool is_proxy, Lazy *lazy)
{
    int64_t options = args[first + 1].integer;

    *lazy = (Lazy){.state = LAZY_WAITING,
                   .is_proxy = is_proxy,
                   .stays_lazy_when_serialized = options & SKIP_INITIALIZATION_ON_SERIALIZE};
    if (!callable_from_argument(vm, args, first, &lazy->initializer))
        return false;
    if (options & ~(SKIP_INITIALIZATION_ON_SERIALIZE | SKIP_DESTRUCTOR))
        throw_argument_error(vm, "ReflectionException", first + 1, "contains invalid flags");
    else if (!first && (options & SKIP_DESTRUCTOR))
        throw_argument_error(vm, "ReflectionException", first + 1, "does not accept ReflectionClass::SKIP_DESTRUCTOR");
    if (vm_threw(vm))
        callable_release(vm, &lazy->initializer);
    return !vm_threw(vm);
}

static Value make(Vm *vm, Class *class, const Value *args, bool is_proxy)
{
    Lazy lazy;

    if (!read_arguments(vm, args, 0, is_proxy, &lazy))
        return VALUE_NULL;

    Object *object = check_class(vm, class) ? object_new(vm, class) : NULL;
    if (!object) {
        callable_release(vm, &lazy.initializer);
        return VALUE_NULL;
    }
    lazy.callback = value_dup(args[0]);
    lazy_begin_take(vm, object, class, lazy);
    return value_object(object);
}

REFLECTOR_METHOD(ReflectionClass, newLazyGhost)
{
    return make(vm, self->class, args, false);
}

REFLECTOR_METHOD(ReflectionClass, newLazyProxy)
{
    return make(vm, self->class, args, true);
}

static bool check_resettable(Vm *vm, const Object *object)
{
    if (lazy_state(vm, object) == LAZY_WAITING)
        throw_reflection(vm, "Object is already lazy");
    else if (lazy_state(vm, object) == LAZY_INITIALIZING)
        throw_error(vm->cx, "Error", "Can not reset an object while it is being initialized");
    else if (object->class->kind == CLASS_ENUM)
        throw_error(vm->cx, "Error", "Cannot instantiate enum %s", object->class->name->data);
    return !vm_threw(vm) && check_class(vm, object->class);
}

static Value reset(Vm *vm, const Class *class, const Value *args, bool is_proxy)
{
    Object *object = args[0].object;
    Lazy lazy;

    if (!check_object(vm, class, args[0]) || !read_arguments(vm, args, 1, is_proxy, &lazy))
        return VALUE_NULL;
    if (check_resettable(vm, object) && !(args[2].integer & SKIP_DESTRUCTOR))
        object_destruct(vm, object);
    while (lazy_state(vm, object) == LAZY_FORWARDING)
        lazy_disconnect(vm, object);
    /* A destructor may have made it lazy. */
    if (vm_threw(vm) || !check_resettable(vm, object)) {
        callable_release(vm, &lazy.initializer);
        return VALUE_NULL;
    }
    lazy.callback = value_dup(args[1]);
    lazy_begin_take(vm, object, class, lazy);
    return VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionClass, resetAsLazyGhost)
{
    return reset(vm, self->class, args, false);
}

REFLECTOR_METHOD(ReflectionClass, resetAsLazyProxy)
{
    return reset(vm, self->class, args, true);
}

static bool is_waiting(Vm *vm, const Reflector *self, Value object)
{
    return check_object(vm, self->class, object) && lazy_state(vm, object.object) == LAZY_WAITING;
}

static Value instance_of(Vm *vm, Object *object)
{
    return value_object(object_dup(lazy_state(vm, object) == LAZY_FORWARDING ? lazy_of(vm, object)->instance : object));
}

REFLECTOR_METHOD(ReflectionClass, isUninitializedLazyObject)
{
    return value_bool(is_waiting(vm, self, args[0]));
}

REFLECTOR_METHOD(ReflectionClass, getLazyInitializer)
{
    return is_waiting(vm, self, args[0]) ? value_dup(lazy_of(vm, args[0].object)->callback) : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionClass, initializeLazyObject)
{
    if (is_waiting(vm, self, args[0]))
        lazy_initialize(vm, args[0].object, false);
    return instance_of(vm, args[0].object);
}

REFLECTOR_METHOD(ReflectionClass, markLazyObjectAsInitialized)
{
    if (is_waiting(vm, self, args[0]))
        lazy_mark_initialized(vm, args[0].object);
    return instance_of(vm, args[0].object);
}

/* Single properties */

/* Where the object itself stores the property, or NULL. */
static Value *slot_of(const Reflector *self, Object *object)
{
    const Property *property = reflected_property_of(self, object);
    return property && property->slot != NO_INDEX ? &object->slots[property->slot] : NULL;
}

static bool check_property(Vm *vm, const Reflector *self, const Value *args)
{
    const char *method = native_frame(args)->function->name->data;

    if (!check_object(vm, self->class, args[0]))
        return false;

    const Property *property = reflected_property_of(self, args[0].object);
    if (!property)
        throw_reflection(vm, "Can not use %s on dynamic property %s::$%s", method, self->owner->name->data,
                         self->name->data);
    else if (property->slot == NO_INDEX)
        throw_reflection(vm, "Can not use %s on %s property %s::$%s", method,
                         property->modifiers & MOD_STATIC ? "static" : "virtual", property->owner->name->data,
                         self->name->data);
    else if (args[0].object->class->native)
        throw_reflection(vm, "Can not use %s on internal class %s", method, args[0].object->class->name->data);
    return !vm_threw(vm);
}

REFLECTOR_METHOD(ReflectionProperty, isLazy)
{
    if (!check_object(vm, self->class, args[0]))
        return VALUE_NULL;

    const Value *slot = slot_of(self, lazy_target_peek(vm, args[0].object));
    return value_bool(slot && slot_is_lazy(*slot));
}

REFLECTOR_METHOD(ReflectionProperty, skipLazyInitialization)
{
    Object *object = lazy_target_peek(vm, args[0].object);
    Value *slot = check_property(vm, self, args) ? slot_of(self, object) : NULL;

    if (slot && slot_is_lazy(*slot)) {
        *slot = value_dup(object->class->defaults[slot - object->slots]);
        lazy_settle(vm, object);
    }
    return VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionProperty, setRawValueWithoutLazyInitialization)
{
    if (!check_property(vm, self, args))
        return VALUE_NULL;

    Object *object = object_dup(lazy_target_peek(vm, args[0].object));
    Value *slot = slot_of(self, object);
    bool was_lazy = slot && slot_is_lazy(*slot);
    if (was_lazy)
        slot->integer = SLOT_UNINITIALIZED;
    reflected_set_raw(vm, self, object, args[1]);
    if (was_lazy && slot->tag == KIND_UNINIT && object_is_lazy(vm, object))
        slot->integer = SLOT_INTERCEPTED;
    lazy_settle(vm, object);
    object_release(vm, object);
    return VALUE_NULL;
}
