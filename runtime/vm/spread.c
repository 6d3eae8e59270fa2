#include "runtime/vm/spread.h"

#include "value/array_splice.h"

/* Whether spreading it into an empty array gives no more than a copy, which can share its Keys. */
static bool spreads_as_copy(const Array *source)
{
    if (!source->keys || source->used != source->count || (source->header.flags & ARRAY_HAS_CURSORS))
        return false;
    for (uint32_t i = 0; i < source->count; i++) {
        if (!array_key_at(source, i).string || source->values[i].tag == TAG_REF)
            return false;
    }
    return source->count;
}

static void add_each(Vm *vm, Array *array, const Array *source)
{
    array_reserve(vm->cx, array, MIN((size_t)source->count + 2, ARRAY_MAX_COUNT));
    ARRAY_EACH (position, source) {
        Key key = array_key_at(source, position);
        Value value = value_dup_element(source->values[position]);

        if (key.string)
            array_set_take(vm->cx, array, key, value);
        else
            array_append_take(vm->cx, array, value);
        if (vm_threw(vm))
            break;
    }
}

void spread_into_literal(Vm *vm, Value *built, const Array *source)
{
    const Array *before = built->array;

    if (array_is_packed(source) && array_is_packed(before) && before->next_index <= before->used) {
        array_append_list(vm->cx, built, source);
    } else if (!before->count && spreads_as_copy(source)) {
        Array *copy = array_copy(vm->cx, source);

        copy->position = 0;
        copy->next_index = INT64_MIN;
        value_replace_take(vm->cx, built, value_array(copy));
    } else {
        add_each(vm, place_writable_array(vm->cx, built), source);
    }
}
