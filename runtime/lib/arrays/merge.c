/* runtime/lib/arrays/merge.c: merging arrays, and replacing the elements of one with those of others. */
#include "runtime/lib/arrays/elements.h"
#include "value/array_splice.h"

/* Joins two elements that have the same key. It may throw. */
typedef void Combiner(Vm *vm, Value *to, Value from);

/* Integer keys are appended, unless `keeps_indexes`. Without a combiner the later element wins. */
static void merge_into(Vm *vm, Array *to, const Array *from, bool keeps_indexes, Combiner *combine)
{
    if (!keeps_indexes && array_is_packed(from) && is_fresh_list(to)) {
        array_reserve(vm->cx, to, from->count);
        elements_append(to, from->values, from->count);
        return;
    }
    ARRAY_EACH (position, from) {
        Key key = array_key_at(from, position);
        Value *present = combine && (key.string || keeps_indexes) ? array_find(to, key) : NULL;
        if (present)
            combine(vm, present, from->values[position]);
        else if (key.string || keeps_indexes)
            array_set_take(vm->cx, to, key, element_copy(from, position));
        else
            array_append_take(vm->cx, to, element_copy(from, position));
        if (vm_threw(vm))
            return;
    }
}

static void mark_visited(Value value, bool visited)
{
    if (value.tag == TAG_ARRAY)
        value.header->flags = (uint8_t)((value.header->flags & ~HEADER_VISITING) | (visited ? HEADER_VISITING : 0));
}

/* Merges `from` into the array at `to`. `original` is what was there, and is marked so that a loop shows. */
static void descend(Vm *vm, Value *to, Value original, const Array *from, bool keeps_indexes, Combiner *combine)
{
    if (!context_has_stack(vm->cx))
        return;

    Array *array = place_writable_array(vm->cx, to);
    mark_visited(original, true);
    merge_into(vm, array, from, keeps_indexes, combine);
    mark_visited(original, false);
}

/* Ends the element's share in a reference. Returns the array that was in it, which only there can hold itself. */
static Value unbind(Context *cx, Value *element)
{
    if (element->tag != TAG_REF)
        return VALUE_NULL;

    Value inner = value_dup(value_deref(*element));
    value_replace_take(cx, element, value_dup(inner));
    return inner;
}

/* Throws if the element leads back to an array that is being merged. */
static bool closes_loop(Vm *vm, Value element)
{
    if (element.tag != TAG_REF || value_deref(element).tag != TAG_ARRAY ||
        !(value_deref(element).header->flags & HEADER_VISITING))
        return false;
    throw_error(vm->cx, "Error", "Recursion detected");
    return true;
}

static void merge_elements(Vm *vm, Value *to, Value from)
{
    if (closes_loop(vm, *to))
        return;

    Value original = unbind(vm->cx, to);
    if (to->tag == KIND_NULL) {
        *to = value_array(array_new(vm->cx, 2));
        array_append_take(vm->cx, to->array, VALUE_NULL);
    } else if (value_kind(*to) != KIND_ARRAY) {
        value_replace_take(vm->cx, to, value_array(value_to_array(vm->cx, *to)));
    }

    from = value_deref(from);
    if (value_is(from, MAY_BE_ARRAY | MAY_BE_OBJECT)) {
        Array *elements = value_to_array(vm->cx, from);
        descend(vm, to, original, elements, false, merge_elements);
        array_release(vm->cx, elements);
    } else {
        array_append_take(vm->cx, place_writable_array(vm->cx, to), value_dup(from));
    }
    value_release(vm->cx, original);
}

static void replace_element(Vm *vm, Value *to, Value from)
{
    Value source = value_deref(from);

    if (value_kind(source) != KIND_ARRAY || value_kind(value_deref(*to)) != KIND_ARRAY) {
        value_replace_take(vm->cx, to, value_dup_element(from));
        return;
    }
    if (closes_loop(vm, *to))
        return;

    Value original = unbind(vm->cx, to);
    value_dup(source);
    descend(vm, to, original, source.array, true, replace_element);
    value_release(vm->cx, source);
    value_release(vm->cx, original);
}

/* The first argument, for the result to start from: itself if nothing else has it. */
static Array *take_first(Vm *vm, Value *args)
{
    Array *array = place_writable_array(vm->cx, args);

    args[0] = VALUE_NULL;
    return array;
}

static Value merge_arguments(Vm *vm, Value *args, Combiner *combine)
{
    uint32_t argc = native_argc(args), next = 0;
    size_t total = 0;
    Array *merged;

    for (uint32_t i = 0; i < argc; i++)
        total += args[i].array->count;
    if (!total)
        return value_array(array_empty());
    if (total >= ARRAY_MAX_COUNT)
        return throw_error(vm->cx, "Error", "The total number of elements must be lower than %u", ARRAY_MAX_COUNT);

    for (uint32_t i = 0; argc == 2 && i < argc; i++) {
        if (args[i].array->count == total && (is_fresh_list(args[i].array) || array_has_only_names(args[i].array)))
            return value_dup(args[i]);
    }

    const Array *first = args[0].array;
    if (array_has_only_names(first) || (is_fresh_list(first) && first->header.count == 1)) {
        merged = take_first(vm, args);
        merged->position = 0;
        next++;
    } else {
        merged = array_new(vm->cx, total);
    }
    for (; next < argc && !vm_threw(vm); next++)
        merge_into(vm, merged, args[next].array, false, combine);
    return value_array(merged);
}

NATIVE(array_merge)
{
    return merge_arguments(vm, args, NULL);
}

NATIVE(array_merge_recursive)
{
    return arguments_have_no_names(vm, args) ? merge_arguments(vm, args, merge_elements) : VALUE_NULL;
}

static Value replace_arguments(Vm *vm, Value *args, Combiner *combine)
{
    Array *replaced = take_first(vm, args);

    for (uint32_t i = 1; i < native_argc(args) && !vm_threw(vm); i++)
        merge_into(vm, replaced, args[i].array, true, combine);
    return value_array(replaced);
}

NATIVE(array_replace)
{
    return replace_arguments(vm, args, NULL);
}

NATIVE(array_replace_recursive)
{
    return replace_arguments(vm, args, replace_element);
}
