/* runtime/lib/iterables.c: the builtins that run through an iterable. */
#include "runtime/vm/callable.h"
#include "runtime/vm/iterate.h"
#include "runtime/vm/native.h"

static void store_under_take(Vm *vm, Array *array, Value offset, Value value)
{
    Key key;

    if (value_to_key(vm->cx, offset, KEY_FOR_ACCESS, &key))
        array_set_take(vm->cx, array, key, value);
    else
        value_release(vm->cx, value);
    value_release(vm->cx, offset);
}

NATIVE(iterator_to_array)
{
    bool keeps_keys = args[1].tag == KIND_TRUE;

    if (value_kind(args[0]) == KIND_ARRAY && (keeps_keys || array_is_packed(args[0].array)))
        return value_dup(args[0]);

    Array *result = array_new(vm->cx, 0);
    Iterator iterator;
    Value key;
    Value value;
    iterator_start(vm, &iterator, args[0], false);
    while (!vm_threw(vm) && iterator_next(vm, &iterator, keeps_keys ? &key : NULL, &value)) {
        if (keeps_keys)
            store_under_take(vm, result, key, value);
        else
            array_append_take(vm->cx, result, value);
    }
    iterator_end(vm, &iterator);
    return value_array(result);
}

/* Counts the positions, without asking for their values, up to the first at which `callback` is not true. */
static Value count_steps(Vm *vm, Value source, const Callable *callback, const Array *arguments)
{
    Iterator iterator;
    int64_t count = 0;
    bool goes_on = true;

    iterator_start(vm, &iterator, source, false);
    while (goes_on && !vm_threw(vm) && iterator_next(vm, &iterator, NULL, NULL)) {
        count++;
        if (callback) {
            Value result = vm_call(vm, callback, arguments->values, arguments->count);
            goes_on = value_to_bool(vm->cx, result);
            value_release(vm->cx, result);
        }
    }
    iterator_end(vm, &iterator);
    return value_int(count);
}

NATIVE(iterator_count)
{
    return value_kind(args[0]) == KIND_ARRAY ? value_int(args[0].array->count) : count_steps(vm, args[0], NULL, NULL);
}

NATIVE(iterator_apply)
{
    Callable callback;

    if (!callable_resolve_quietly(vm, args[1], &callback, NULL))
        return VALUE_NULL;

    /* Keys do not name arguments here. */
    const Array *given = value_kind(args[2]) == KIND_ARRAY ? args[2].array : array_empty();
    Array *arguments = array_new(vm->cx, given->count);
    ARRAY_EACH (position, given)
        array_append_take(vm->cx, arguments, value_dup(given->values[position]));

    Value count = count_steps(vm, args[0], &callback, arguments);
    array_release(vm->cx, arguments);
    callable_release(vm, &callback);
    return count;
}
