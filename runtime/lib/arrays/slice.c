/* runtime/lib/arrays/slice.c: taking runs of elements from arrays, and adding them. */
#include "runtime/lib/arrays/elements.h"
#include "value/array_splice.h"

NATIVE(array_push)
{
    Array *array = argument_writable_array(vm, args);

    for (uint32_t i = 1; i < native_argc(args) && !vm_threw(vm); i++)
        array_append_take(vm->cx, array, value_dup(value_load(&args[i])));
    return value_int(array->count);
}

NATIVE(array_pop)
{
    if (!value_deref(args[0]).array->count)
        return VALUE_NULL;

    Array *array = argument_writable_array(vm, args);
    Key key = array_key_at(array, array->used - 1);
    Value last = array_extract_at(vm->cx, array, array->used - 1);
    if (!key.string && array->next_index != INT64_MIN && key.index == array->next_index - 1)
        array->next_index--;
    array->position = 0;
    return value_unbox_take(vm->cx, last);
}

NATIVE(array_shift)
{
    if (!value_deref(args[0]).array->count)
        return VALUE_NULL;
    return value_unbox_take(vm->cx, array_extract_first(vm->cx, argument_writable_array(vm, args)));
}

NATIVE(array_unshift)
{
    Array *array = argument_writable_array(vm, args);
    uint32_t count = native_argc(args) - 1;

    array_splice_take(vm->cx, array, 0, 0, args + 1, count, NULL);
    for (uint32_t i = 1; i <= count; i++)
        args[i] = VALUE_NULL;
    return value_int(array->count);
}

typedef struct Run {
    uint32_t offset, length;
} Run;

/* Negative numbers count from the end, and a null length reaches it. */
static Run clamp_run(const Array *array, int64_t offset, Value length)
{
    int64_t count = array->count;

    offset = offset < 0 ? MAX(count + offset, 0) : MIN(offset, count);
    int64_t rest = count - offset, wanted = length.tag == KIND_NULL ? rest : length.integer;
    return (Run){(uint32_t)offset, (uint32_t)(wanted < 0 ? MAX(rest + wanted, 0) : MIN(wanted, rest))};
}

static Value throw_modified(Vm *vm)
{
    return throw_error(vm->cx, "Error", "Array was modified during array_splice operation");
}

/* Elements that nobody wants are freed during the call, and their destructors must leave the variable alone. */
static Value discard_removed_take(Vm *vm, Value variable, Array *removed)
{
    Value spliced = value_dup(value_deref(variable));

    array_release(vm->cx, removed);
    Value current = value_deref(variable);
    bool is_intact = value_kind(current) == KIND_ARRAY && current.array == spliced.array;
    value_release(vm->cx, spliced);
    return is_intact ? value_array(array_empty()) : throw_modified(vm);
}

NATIVE(array_splice)
{
    Array *replacement = value_to_array(vm->cx, args[3]), *added = array_new(vm->cx, replacement->count);

    ARRAY_EACH (position, replacement)
        array_append_take(vm->cx, added, value_dup(replacement->values[position]));
    array_release(vm->cx, replacement);
    /* The conversion may have run code that changed the variable. */
    if (value_kind(value_deref(args[0])) != KIND_ARRAY) {
        array_release(vm->cx, added);
        return throw_modified(vm);
    }

    Array *array = argument_writable_array(vm, args);
    Run run = clamp_run(array, args[1].integer, args[2]);
    Array *removed = run.length ? array_new(vm->cx, run.length) : array_empty();
    array_splice_take(vm->cx, array, run.offset, run.length, added->values, added->count, removed);
    added->used = added->count = 0;
    array_release(vm->cx, added);

    const Frame *frame = native_frame(args);
    if (run.length && !(frame->flags & FRAME_DYNAMIC) && frame_result_is_unused(frame))
        return discard_removed_take(vm, args[0], removed);
    return value_array(removed);
}

NATIVE(array_slice)
{
    const Array *array = args[0].array;
    Run run = clamp_run(array, args[1].integer, args[2]);
    bool keeps_keys = args[3].tag == KIND_TRUE;

    if (!run.length)
        return value_array(array_empty());

    Array *slice = array_new(vm->cx, run.length);
    if (array_is_packed(array) && (!keeps_keys || !run.offset)) {
        elements_append(slice, array->values + run.offset, run.length);
        return value_array(slice);
    }
    for (uint32_t at = position_after(array, run.offset); slice->count < run.length;
         at = array_skip_holes(array, at + 1))
        element_copy_to(vm->cx, slice, array, at, keeps_keys);
    return value_array(slice);
}

NATIVE(array_chunk)
{
    const Array *array = args[0].array;

    if (args[1].integer < 1)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than 0");
    if (!array->count)
        return value_array(array_empty());

    uint32_t size = (uint32_t)MIN(args[1].integer, array->count);
    Array *chunks = array_new(vm->cx, (array->count - 1) / size + 1), *chunk = NULL;
    ARRAY_EACH (position, array) {
        if (!chunk || chunk->count == size) {
            chunk = array_new(vm->cx, size);
            array_append_take(vm->cx, chunks, value_array(chunk));
        }
        if (args[2].tag == KIND_TRUE)
            element_copy_to(vm->cx, chunk, array, position, true);
        else
            array_append_take(vm->cx, chunk, element_copy(array, position));
    }
    return value_array(chunks);
}

NATIVE(array_pad)
{
    const Array *array = args[0].array;
    int64_t length = args[1].integer;

    if (length < -(int64_t)ARRAY_MAX_COUNT || length > ARRAY_MAX_COUNT)
        return throw_argument_error(vm, "ValueError", 1, "must not exceed the maximum allowed array size");

    uint32_t total = (uint32_t)(length < 0 ? -length : length);
    if (total <= array->count)
        return value_dup(args[0]);

    Array *padded = array_new(vm->cx, total);
    while (length < 0 && padded->count < total - array->count)
        array_append_take(vm->cx, padded, value_dup(args[2]));
    ARRAY_EACH (position, array)
        element_copy_to(vm->cx, padded, array, position, false);
    while (padded->count < total)
        array_append_take(vm->cx, padded, value_dup(args[2]));
    return value_array(padded);
}
