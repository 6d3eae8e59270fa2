/* runtime/lib/spl/common.c: see the header. */
#include "runtime/lib/spl/common.h"

#include "runtime/vm/arguments.h"
#include "runtime/vm/type_checks.h"

bool spl_coerce_argument(Vm *vm, Frame *frame, uint32_t index, Value *cell, KindMask kinds, const char *spelling)
{
    ParamInfo param = frame->function->info->params.items[index];
    String *text = string_new(vm->cx, slice_of(spelling));

    param.flags = 0;
    param.constraint = (Constraint){.spelling = text, .kinds = kinds};
    bool fits = argument_check(vm, frame, &param, index, cell);
    string_release(vm->cx, text);
    return fits;
}

Value spl_pair(Vm *vm, const char *first_name, Value first, const char *second_name, Value second)
{
    Array *pair = array_new_map(vm->cx, 2);

    array_set_field_take(vm->cx, pair, first_name, value_dup(first));
    array_set_field_take(vm->cx, pair, second_name, value_dup(second));
    return value_array(pair);
}

Value spl_members(Vm *vm, Object *object)
{
    return value_array(listing_to_array_take(vm, object_stored_properties(vm, object)));
}

Value spl_list_take(Vm *vm, const Value *parts, size_t count)
{
    Array *list = array_new(vm->cx, count);

    for (size_t i = 0; i < count; i++)
        array_append_take(vm->cx, list, parts[i]);
    return value_array(list);
}

Value spl_part_peek(const Array *data, int64_t index)
{
    const Value *part = array_find_index(data, index);
    return part ? *part : VALUE_UNINIT;
}

bool spl_check_parts(Vm *vm, const Array *data, const KindMask *kinds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!value_is(spl_part_peek(data, (int64_t)i), kinds[i])) {
            throw_error(vm->cx, "UnexpectedValueException", "Incomplete or ill-typed serialization data");
            return false;
        }
    }
    return true;
}

void spl_show_private_take(Vm *vm, Array *listing, const Value *args, const char *name, Value value)
{
    String *key = string_format(vm->cx, "%c%s%c%s", 0, native_frame(args)->function->scope->name->data, 0, name);

    array_set_take(vm->cx, listing, key_name(key), value);
    string_release(vm->cx, key);
}
