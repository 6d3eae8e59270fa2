/* runtime/lib/arrays/apply.c: the builtins that give each element of an array to a callback. */
#include "runtime/lib/arrays/elements.h"
#include "runtime/vm/callable.h"

ALWAYS_INLINE Value call_with_element(Vm *vm, const Callable *callback, const Array *array, uint32_t position)
{
    return vm_call(vm, callback, &array->values[position], 1);
}

static Value map_one(Vm *vm, const Callable *callback, const Array *array)
{
    if (!array->count)
        return value_array(array_empty());
    if (array->used != array->count) {
        Array *mapped = array_new(vm->cx, array->count);
        ARRAY_EACH (position, array)
            array_fill_take(vm->cx, mapped, array_key_at(array, position),
                            call_with_element(vm, callback, array, position));
        return value_array(mapped);
    }

    /* The result shares the keys. It grows as it is filled, since the cycle collector may look at it meanwhile. */
    Array *mapped = array_new_like(vm->cx, array);
    mapped->used = mapped->count = 0;
    for (uint32_t position = 0; position < array->used; position++) {
        value_store(&mapped->values[position], call_with_element(vm, callback, array, position));
        mapped->used = mapped->count = position + 1;
    }
    if (!array->keys)
        mapped->next_index = mapped->used;
    return value_array(mapped);
}

/* Without a callback, each row of arguments is itself the result. */
static Value map_several(Vm *vm, const Callable *callback, const Value *arrays, uint32_t count)
{
    uint32_t *positions = memset(heap_alloc(&vm->cx->heap, count * sizeof *positions), 0, count * sizeof *positions);
    uint32_t longest = 0;

    for (uint32_t i = 0; i < count; i++)
        longest = MAX(longest, arrays[i].array->count);

    Array *mapped = array_new(vm->cx, longest);
    while (mapped->count < longest && !vm_threw(vm)) {
        Array *row = list_new_unfilled(vm->cx, count);
        for (uint32_t i = 0; i < count; i++) {
            const Array *array = arrays[i].array;
            uint32_t at = array_skip_holes(array, positions[i]);
            value_store(&row->values[i], at < array->used ? value_dup(array->values[at]) : VALUE_NULL);
            positions[i] = at + 1;
        }
        array_append_take(vm->cx, mapped, callback ? vm_call(vm, callback, row->values, count) : value_array(row));
        if (callback)
            array_release(vm->cx, row);
    }
    heap_free(&vm->cx->heap, positions, count * sizeof *positions);
    return value_array(mapped);
}

NATIVE(array_map)
{
    uint32_t argc = native_argc(args), checked = 1;
    bool has_callback = args[0].tag != KIND_NULL;
    Callable callback = {NULL, VALUE_NULL};
    Value mapped = VALUE_NULL;

    if (has_callback && !callable_from_argument(vm, args, 0, &callback))
        return VALUE_NULL;
    while (checked < argc && argument_is_array(vm, args, checked))
        checked++;
    if (checked == argc && arguments_have_no_names(vm, args)) {
        if (argc > 2)
            mapped = map_several(vm, has_callback ? &callback : NULL, args + 1, argc - 1);
        else
            mapped = has_callback ? map_one(vm, &callback, args[1].array) : value_dup(args[1]);
    }
    callable_release(vm, &callback);
    return mapped;
}

enum {
    FILTER_BY_VALUE,
    FILTER_BY_BOTH,
    FILTER_BY_KEY
};

ALWAYS_INLINE bool passes(Vm *vm, const Callable *callback, const Array *array, uint32_t position, int64_t mode)
{
    if (mode == FILTER_BY_VALUE)
        return result_is_true_take(vm, call_with_element(vm, callback, array, position));

    Value arguments[] = {array->values[position], key_value(array_key_at(array, position))};
    bool skips_value = mode == FILTER_BY_KEY;
    return result_is_true_take(vm, vm_call(vm, callback, arguments + skips_value, 2 - skips_value));
}

NATIVE(array_filter)
{
    const Array *array = args[0].array;
    Callable callback = {NULL, VALUE_NULL};

    if (args[1].tag != KIND_NULL && !callable_from_argument(vm, args, 1, &callback))
        return VALUE_NULL;

    Array *kept = array->count ? array_new(vm->cx, 0) : array_empty();
    ARRAY_EACH (position, array) {
        if (callback.function ? passes(vm, &callback, array, position, args[2].integer)
                              : value_to_bool(vm->cx, element_peek(array, position)))
            element_copy_to(vm->cx, kept, array, position, true);
        else if (vm_threw(vm))
            break;
    }
    callable_release(vm, &callback);
    return value_array(kept);
}

NATIVE(array_reduce)
{
    const Array *array = args[0].array;
    Callable callback;

    if (!callable_from_argument(vm, args, 1, &callback))
        return VALUE_NULL;

    Value carry = value_dup(args[2]);
    ARRAY_EACH (position, array) {
        Value arguments[] = {carry, array->values[position]};
        carry = vm_call(vm, &callback, arguments, 2);
        value_release(vm->cx, arguments[0]);
        if (vm_threw(vm))
            break;
    }
    callable_release(vm, &callback);
    return carry;
}

/* The position of the first element for which the callback gives `wanted`, or NO_INDEX. */
static uint32_t find_position(Vm *vm, const Value *args, bool wanted)
{
    const Array *array = args[0].array;
    uint32_t found = NO_INDEX;
    Callable callback;

    if (!callable_from_argument(vm, args, 1, &callback))
        return NO_INDEX;
    ARRAY_EACH (position, array) {
        if (passes(vm, &callback, array, position, FILTER_BY_BOTH) == wanted || vm_threw(vm)) {
            found = position;
            break;
        }
    }
    callable_release(vm, &callback);
    return found;
}

NATIVE(array_find)
{
    uint32_t position = find_position(vm, args, true);
    return position == NO_INDEX ? VALUE_NULL : value_dup(element_peek(args[0].array, position));
}

NATIVE(array_find_key)
{
    uint32_t position = find_position(vm, args, true);
    return position == NO_INDEX ? VALUE_NULL : element_key(args[0].array, position);
}

NATIVE(array_any)
{
    return value_bool(find_position(vm, args, true) != NO_INDEX);
}

NATIVE(array_all)
{
    return value_bool(find_position(vm, args, false) == NO_INDEX);
}
