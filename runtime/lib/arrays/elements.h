/* runtime/lib/arrays/elements.h: small steps that the array builtins share. */
#pragma once

#include "runtime/vm/native.h"
#include "value/array_fill.h"

/* Never a reference. */
ALWAYS_INLINE Value element_peek(const Array *array, uint32_t position)
{
    return value_deref(value_load(&array->values[position]));
}

/* For another array: a reference stays one if something else shares it. */
ALWAYS_INLINE Value element_copy(const Array *array, uint32_t position)
{
    return value_dup_element(value_load(&array->values[position]));
}

ALWAYS_INLINE Value element_key(const Array *array, uint32_t position)
{
    return value_dup(key_value(array_key_at(array, position)));
}

/* The position of the element that has `skipped` others before it. */
static inline uint32_t position_after(const Array *array, uint32_t skipped)
{
    if (array->used == array->count)
        return skipped;
    uint32_t position = array_skip_holes(array, 0);
    while (skipped--)
        position = array_skip_holes(array, position + 1);
    return position;
}

/* Copies an element to an array that lacks its key. Unless `keeps_index`, one with an integer key is appended. */
ALWAYS_INLINE void element_copy_to(Context *cx, Array *to, const Array *from, uint32_t position, bool keeps_index)
{
    Key key = array_key_at(from, position);

    if (keeps_index || key.string)
        array_fill_take(cx, to, key, element_copy(from, position));
    else
        array_append_take(cx, to, element_copy(from, position));
}

/* Appends `count` values of a packed list to a list that has room for them. */
ALWAYS_INLINE void elements_append(Array *list, const Value *values, uint32_t count)
{
    Value *to = list->values + list->used;

    for (uint32_t i = 0; i < count; i++)
        value_store(&to[i], value_dup_element(value_load(&values[i])));
    list->used += count;
    list->count += count;
}

/* A list whose `count` values the caller stores before anything else. */
static inline Array *list_new_unfilled(Context *cx, size_t count)
{
    Array *list = array_new(cx, count);

    list->used = list->count = (uint32_t)count;
    return list;
}

/* Whether array_values may return the array itself. */
static inline bool is_fresh_list(const Array *array)
{
    return array_is_packed(array) && array->next_index <= array->used;
}

/* The array of a by-reference parameter, ready to be written. */
ALWAYS_INLINE Array *argument_writable_array(Vm *vm, Value *argument)
{
    return place_writable_array(vm->cx, place_deref(argument));
}

/* For an argument that the declaration leaves unchecked. False after throwing. */
static inline bool argument_is_array(Vm *vm, const Value *args, uint32_t index)
{
    if (value_kind(args[index]) == KIND_ARRAY)
        return true;
    throw_argument_error(vm, "TypeError", index, "must be of type array, %s given", value_name(vm->cx, args[index]));
    return false;
}

/* For a variadic builtin that calls back, but passes no named arguments on. False after throwing. */
static inline bool arguments_have_no_names(Vm *vm, const Value *args)
{
    if (LIKELY(!(native_frame(args)->flags & FRAME_NAMED_EXTRAS)))
        return true;
    throw_error(vm->cx, "ArgumentCountError", "%s() does not accept unknown named parameters",
                function_display_name(vm, native_frame(args)->function));
    return false;
}

/* What a callback's result means as a condition. */
ALWAYS_INLINE bool result_is_true_take(Vm *vm, Value result)
{
    if (LIKELY(value_is(result, MAY_BE_BOOL)))
        return result.tag == KIND_TRUE;
    bool truth = value_to_bool(vm->cx, result);
    value_release(vm->cx, result);
    return truth;
}
