/* runtime/lib/arrays/rekey.c: arrays with the same elements under other keys, or with elements as keys. */
#include "runtime/lib/arrays/elements.h"
#include "runtime/vm/property.h"

NATIVE(array_values)
{
    const Array *array = args[0].array;

    if (!array->count)
        return value_array(array_empty());
    if (is_fresh_list(array))
        return value_dup(args[0]);

    Array *list = list_new_unfilled(vm->cx, array->count);
    Value *to = list->values;
    ARRAY_EACH (position, array)
        value_store(to++, element_copy(array, position));
    return value_array(list);
}

NATIVE(array_reverse)
{
    const Array *array = args[0].array;
    bool keeps_keys = args[1].tag == KIND_TRUE;

    if (array_is_packed(array) && !keeps_keys) {
        Array *list = list_new_unfilled(vm->cx, array->count);
        for (uint32_t at = 0, count = array->count; at < count; at++)
            value_store(&list->values[at], element_copy(array, count - 1 - at));
        return value_array(list);
    }

    Array *reversed = keeps_keys ? array_new_map(vm->cx, array->count) : array_new(vm->cx, array->count);
    for (uint32_t position = array->used; position--;) {
        if (array_has_position(array, position))
            element_copy_to(vm->cx, reversed, array, position, keeps_keys);
    }
    return value_array(reversed);
}

/* For an int or a string. */
ALWAYS_INLINE Key plain_key(Value value)
{
    return value.tag == KIND_INT ? key_index(value.integer) : key_text(value.string);
}

NATIVE(array_flip)
{
    const Array *array = args[0].array;
    Array *flipped = array_new(vm->cx, array->count);

    ARRAY_EACH (position, array) {
        Value element = element_peek(array, position);
        if (value_is(element, MAY_BE_INT | MAY_BE_STRING))
            array_fill_or_replace_take(vm->cx, flipped, plain_key(element), element_key(array, position));
        else
            native_diagnose(vm, E_WARNING, "Can only flip string and integer values, entry skipped");
    }
    return value_array(flipped);
}

NATIVE(array_count_values)
{
    const Array *array = args[0].array;
    Array *counts = array_new(vm->cx, 0);

    ARRAY_EACH (position, array) {
        Value element = element_peek(array, position);
        if (!value_is(element, MAY_BE_INT | MAY_BE_STRING)) {
            native_diagnose(vm, E_WARNING, "Can only count string and integer values, entry skipped");
            continue;
        }
        Value *count = array_place(vm->cx, counts, plain_key(element));
        value_store(count, value_int(count->tag == KIND_INT ? count->integer + 1 : 1));
    }
    return value_array(counts);
}

NATIVE(array_change_key_case)
{
    const Array *array = args[0].array;
    Array *changed = array_new(vm->cx, array->count);

    ARRAY_EACH (position, array) {
        Key key = array_key_at(array, position);
        if (key.string)
            key.string = args[1].integer ? string_upper(vm->cx, key.string) : string_lower(vm->cx, key.string);
        array_set_take(vm->cx, changed, key, element_copy(array, position));
        value_release(vm->cx, key_value(key));
    }
    return value_array(changed);
}

/* Unlike an offset, anything but an int becomes a key by way of its text. */
ALWAYS_INLINE void set_by_text_take(Context *cx, Array *array, Value key, Value value)
{
    if (LIKELY(value_is(key, MAY_BE_INT | MAY_BE_STRING))) {
        array_fill_or_replace_take(cx, array, plain_key(key), value);
        return;
    }
    String *text = value_to_string(cx, key);
    array_set_take(cx, array, key_text(text), value);
    string_release(cx, text);
}

NATIVE(array_fill_keys)
{
    const Array *keys = args[0].array;
    Array *filled = array_new(vm->cx, keys->count);

    ARRAY_EACH (position, keys)
        set_by_text_take(vm->cx, filled, element_peek(keys, position), value_dup(args[1]));
    return value_array(filled);
}

NATIVE(array_combine)
{
    const Array *keys = args[0].array, *values = args[1].array;

    if (keys->count != values->count)
        return throw_argument_error(vm, "ValueError", 0,
                                    "and argument #2 ($values) must have the same number of elements");

    Array *combined = array_new(vm->cx, keys->count);
    uint32_t at = 0;
    ARRAY_EACH (position, keys) {
        at = array_skip_holes(values, at);
        set_by_text_take(vm->cx, combined, element_peek(keys, position), element_copy(values, at++));
    }
    return value_array(combined);
}

static Class *calling_scope(const Vm *vm)
{
    const Frame *frame = vm->frame;

    while (frame && frame->function->is_builtin && !frame->function->scope)
        frame = frame->caller;
    return frame ? frame->function->scope : NULL;
}

/* A stored null counts as present, though a magic property must be set. */
static Value fetch_property(Vm *vm, Object *object, Value field)
{
    String *name = value_to_string(vm->cx, field);
    Class *scope = calling_scope(vm);
    const Property *property = property_find_accessible(object->class, name, scope);
    bool is_stored = property ? property->slot == NO_INDEX || object->slots[property->slot].tag != KIND_UNINIT
                              : object->dynamic && array_find_name(object->dynamic, name);
    Value value = VALUE_UNINIT;

    object_dup(object);
    if (is_stored || property_isset(vm, object, name, scope))
        value = property_get(vm, object, name, scope, false);
    object_release(vm, object);
    string_release(vm->cx, name);
    return value;
}

/* Uninitialized if the row lacks the field. */
ALWAYS_INLINE Value fetch_field(Vm *vm, Value row, Value field)
{
    if (value_kind(row) != KIND_ARRAY)
        return row.tag == TAG_OBJECT ? fetch_property(vm, row.object, field) : VALUE_UNINIT;
    const Value *found = array_find_inline(row.array, plain_key(field));
    return found ? value_dup(value_deref(*found)) : VALUE_UNINIT;
}

/* Rows mostly share the very strings that are their keys, and those compare at once. */
static void adopt_key_of_first_row(Vm *vm, const Array *rows, Value *field)
{
    Value row = rows->count ? element_peek(rows, array_skip_holes(rows, 0)) : VALUE_NULL;
    bool may_be_name = value_kind(*field) == KIND_STRING && value_kind(row) == KIND_ARRAY;
    const Value *found = may_be_name ? array_find_name(row.array, field->string) : NULL;

    if (found)
        value_replace_take(vm->cx, field, element_key(row.array, (uint32_t)(found - row.array->values)));
}

NATIVE(array_column)
{
    const Array *rows = args[0].array;
    Array *column = array_new(vm->cx, rows->count);
    Key key;

    adopt_key_of_first_row(vm, rows, &args[1]);
    adopt_key_of_first_row(vm, rows, &args[2]);
    ARRAY_EACH (position, rows) {
        Value row = element_peek(rows, position);
        Value value = args[1].tag == KIND_NULL ? value_dup(row) : fetch_field(vm, row, args[1]);
        if (value.tag == KIND_UNINIT)
            continue;
        Value index = args[2].tag == KIND_NULL ? VALUE_UNINIT : fetch_field(vm, element_peek(rows, position), args[2]);
        if (index.tag == KIND_UNINIT)
            array_append_take(vm->cx, column, value);
        else if (value_is(index, MAY_BE_INT | MAY_BE_STRING))
            array_fill_or_replace_take(vm->cx, column, plain_key(index), value);
        else if (value_to_key(vm->cx, index, KEY_FOR_ACCESS, &key))
            array_set_take(vm->cx, column, key, value);
        else
            value_release(vm->cx, value);
        value_release(vm->cx, index);
        if (vm_threw(vm))
            break;
    }
    return value_array(column);
}
