#include "runtime/lib/streams/user_object.h"

#include "runtime/vm/callable.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/method.h"
#include "runtime/vm/property.h"

Value user_object_call(Vm *vm, Object *object, const char *method, const Value *args, uint32_t argc)
{
    Function *function = method_find(object->class, slice_of(method), NULL);
    Function *fallback = object->class->magic[MAGIC_CALL];

    if (vm_threw(vm))
        return VALUE_NULL;
    if (!function || !method_is_visible(function, NULL))
        function = fallback ? method_stand_in(vm, fallback, slice_of(method)) : NULL;
    if (!function)
        return VALUE_UNINIT;

    Callable callable = callable_on_object(function, object);
    Value result = vm_call(vm, &callable, args, argc);
    callable_release(vm, &callable);
    return result;
}

void user_object_set(Vm *vm, Object *object, const char *property, Value value)
{
    String *name = string_new(vm->cx, slice_of(property));
    Object *pending = vm_take_exception(vm);

    property_set(vm, object, name, object->class, value);
    string_release(vm->cx, name);
    if (pending)
        throw_object_take(vm, pending);
}
