/* runtime/vm/member/element.c: reading elements, and the ArrayAccess protocol. */
#include "runtime/vm/member/element.h"

#include <inttypes.h>

#include "runtime/vm/call.h"
#include "runtime/vm/step.h"

void warn_undefined_key(Vm *vm, Key key)
{
    if (key.string)
        diagnose(vm->cx, E_WARNING, "Undefined array key \"%s\"", key.string->data);
    else
        diagnose(vm->cx, E_WARNING, "Undefined array key %" PRId64, key.index);
}

Value refuse_elements(Vm *vm, const Class *class)
{
    return throw_error(vm->cx, "Error", "Cannot use object of type %s as array", class->name->data);
}

Value offset_call(Vm *vm, Object *object, Magic method, Value key, const Value *value)
{
    Function *function = object->class->magic[method];
    const ElementHooks *hooks = element_hooks_for(object, method);

    if (hooks && method == MAGIC_OFFSET_GET)
        return hooks->read(vm, object, key);
    if (hooks && method == MAGIC_OFFSET_SET) {
        hooks->write(vm, object, key, *value);
        return VALUE_NULL;
    }
    if (hooks && method == MAGIC_OFFSET_UNSET && hooks->unset) {
        hooks->unset(vm, object, key);
        return VALUE_NULL;
    }

    Value args[] = {key.tag == KIND_UNINIT ? VALUE_NULL : key, value ? *value : VALUE_NULL};
    if (UNLIKELY(!function))
        return refuse_elements(vm, object->class);
    return vm_call_function(vm, function, value_object(object), args, value ? 2 : 1);
}

bool offset_ask(Vm *vm, Object *object, Magic method, Value key)
{
    Value answer = offset_call(vm, object, method, key, NULL);
    bool truth = value_to_bool(vm->cx, answer);

    value_release(vm->cx, answer);
    return truth && !vm_threw(vm);
}

static bool offset_test(Vm *vm, Object *object, Value key, bool needs_truth)
{
    const ElementHooks *hooks = element_hooks(object);

    if (hooks && hooks->test)
        return hooks->test(vm, object, key, needs_truth);
    return offset_ask(vm, object, MAGIC_OFFSET_EXISTS, key) &&
           (!needs_truth || offset_ask(vm, object, MAGIC_OFFSET_GET, key));
}

const Value *offset_peek(Vm *vm, Object *object, Value key)
{
    const ElementHooks *hooks = element_hooks_for(object, MAGIC_OFFSET_GET);

    if (!hooks || !hooks->peek || !object->class->magic[MAGIC_OFFSET_EXISTS]->is_builtin)
        return NULL;

    const Value *element = hooks->peek(vm, object, value_deref(key), false);
    return element && value_deref(value_load(element)).tag != KIND_NULL ? element : NULL;
}

Value *offset_peek_for_write(Vm *vm, Object *object, Value key)
{
    const ElementHooks *hooks = element_hooks_for(object, MAGIC_OFFSET_SET);
    return hooks && hooks->peek ? hooks->peek(vm, object, key, true) : NULL;
}

Value *offset_peek_for_change(Vm *vm, Object *object, Value key)
{
    const ElementHooks *hooks = element_hooks_for(object, MAGIC_OFFSET_GET);
    bool is_there = hooks && hooks->find_place && hooks->peek && hooks->peek(vm, object, key, false);

    return is_there ? hooks->peek(vm, object, key, true) : NULL;
}

bool offset_find_place(Vm *vm, Object *object, Value key, WriteMode mode, Place *place)
{
    const ElementHooks *hooks = element_hooks_for(object, MAGIC_OFFSET_GET);
    return hooks && hooks->find_place && hooks->find_place(vm, object, key, mode, place);
}

Value offset_read_for_write(Vm *vm, Object *object, Value key)
{
    const ElementHooks *hooks = element_hooks_for(object, MAGIC_OFFSET_GET);
    Function *getter = object->class->magic[MAGIC_OFFSET_GET];

    if (hooks && hooks->find_place)
        return VALUE_NULL;
    if (key.tag == KIND_UNINIT && !hooks)
        key = VALUE_NULL;

    Value value = getter && !hooks ? vm_call_keeping_ref(vm, getter, value_object(object), &key, 1)
                                   : offset_call(vm, object, MAGIC_OFFSET_GET, key, NULL);

    if (value.tag != TAG_REF && value.tag != TAG_OBJECT && !vm_threw(vm)) {
        diagnose(vm->cx, E_NOTICE, "Indirect modification of overloaded element of %s has no effect",
                 object->class->name->data);
    }
    return value;
}

static Value array_element_read(Vm *vm, const Array *array, Value key_value, bool quiet)
{
    Key key;
    if (!value_to_key(vm->cx, key_value, KEY_FOR_ACCESS, &key))
        return VALUE_NULL;

    const Value *element = array_find(array, key);
    if (element)
        return value_dup(value_deref(value_load(element)));
    if (!quiet)
        warn_undefined_key(vm, key);
    return VALUE_NULL;
}

Value element_read(Vm *vm, Value base, Value key, bool quiet)
{
    switch (value_kind(base)) {
    case KIND_ARRAY: return array_element_read(vm, base.array, key, quiet);
    case KIND_STRING: return string_offset_read(vm, base.string, key, quiet);
    case KIND_OBJECT:
        if (quiet && !offset_test(vm, base.object, key, false))
            return VALUE_NULL;
        return offset_call(vm, base.object, MAGIC_OFFSET_GET, key, NULL);
    default:
        if (!quiet)
            diagnose(vm->cx, E_WARNING, "Trying to access array offset on %s", value_name(vm->cx, base));
        return VALUE_NULL;
    }
}

static bool array_element_test(Vm *vm, const Array *array, Value key_value, bool needs_truth)
{
    Key key;
    const Value *element = value_to_key(vm->cx, key_value, KEY_FOR_ISSET, &key) ? array_find(array, key) : NULL;

    if (!element)
        return false;
    return needs_truth ? value_to_bool(vm->cx, value_deref(*element)) : value_deref(*element).tag != KIND_NULL;
}

bool element_test(Vm *vm, Value base, Value key, bool needs_truth)
{
    switch (value_kind(base)) {
    case KIND_ARRAY: return array_element_test(vm, base.array, key, needs_truth);
    case KIND_STRING: return string_offset_test(vm, base.string, key, needs_truth);
    case KIND_OBJECT: return offset_test(vm, base.object, key, needs_truth);
    default: return false;
    }
}

Value destructure_get(Vm *vm, Value source, Value key)
{
    Value base = value_dup(value_deref(source)), element = VALUE_NULL;

    if (value_is(base, MAY_BE_ARRAY | MAY_BE_OBJECT))
        element = element_read(vm, base, key, false);
    else if (base.tag != KIND_NULL)
        diagnose(vm->cx, E_WARNING, "Cannot use %s as array", value_type_name(vm->cx, base));
    value_release(vm->cx, base);
    return element;
}
