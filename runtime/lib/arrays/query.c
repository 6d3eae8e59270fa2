/* runtime/lib/arrays/query.c: counting, searching and summing up the elements of an array. */
#include "runtime/lib/arrays/elements.h"
#include "value/number_text.h"

static int64_t count_recursively(Vm *vm, Array *array)
{
    bool may_loop = !(array->header.flags & HEADER_STATIC);
    int64_t count = array->count;

    if (may_loop && (array->header.flags & HEADER_VISITING)) {
        native_diagnose(vm, E_WARNING, "Recursion detected");
        return 0;
    }
    if (!context_has_stack(vm->cx))
        return 0;
    if (may_loop)
        array_dup(array)->header.flags |= HEADER_VISITING;
    ARRAY_EACH (position, array) {
        Value element = element_peek(array, position);
        if (value_kind(element) == KIND_ARRAY && !vm_threw(vm))
            count += count_recursively(vm, element.array);
    }
    if (may_loop)
        array->header.flags &= (uint8_t)~HEADER_VISITING;
    array_release(vm->cx, array);
    return count;
}

NATIVE(count)
{
    if (args[1].integer != 0 && args[1].integer != 1)
        return throw_argument_error(vm, "ValueError", 1, "must be either COUNT_NORMAL or COUNT_RECURSIVE");
    if (value_kind(args[0]) == KIND_ARRAY)
        return value_int(args[1].integer ? count_recursively(vm, args[0].array) : args[0].array->count);

    Value result = vm_call_function(vm, args[0].object->class->magic[MAGIC_COUNT], args[0], NULL, 0);
    int64_t count = value_to_int(vm->cx, result);
    value_release(vm->cx, result);
    return value_int(count);
}

ALWAYS_INLINE bool matches(Context *cx, Value needle, Value element, bool strict)
{
    if (needle.tag == KIND_INT && element.tag == KIND_INT)
        return needle.integer == element.integer;
    if (value_kind(needle) == KIND_STRING && value_kind(element) == KIND_STRING) {
        /* No numeric string starts with a byte above the digits. */
        return strict || (uint8_t)needle.string->data[0] > '9' ? string_equal(needle.string, element.string)
                                                               : string_equal_loosely(needle.string, element.string);
    }
    if (element.tag == KIND_UNINIT)
        return false;
    element = value_deref(element);
    return strict ? value_same(cx, needle, element) : value_equal(cx, needle, element);
}

/* The first position from `position` on with that value, or NO_INDEX. */
static uint32_t search_from(Context *cx, const Array *array, uint32_t position, Value needle, bool strict)
{
    const Value *values = array->values;

    for (uint32_t used = array->used; position < used; position++) {
        if (matches(cx, needle, value_load(&values[position]), strict))
            return position;
    }
    return NO_INDEX;
}

NATIVE(in_array)
{
    return value_bool(search_from(vm->cx, args[1].array, 0, args[0], args[2].tag == KIND_TRUE) != NO_INDEX);
}

NATIVE(array_search)
{
    uint32_t position = search_from(vm->cx, args[1].array, 0, args[0], args[2].tag == KIND_TRUE);
    return position == NO_INDEX ? VALUE_FALSE : element_key(args[1].array, position);
}

NATIVE(array_keys)
{
    const Array *array = args[0].array;

    if (!array->count)
        return value_array(array_empty());
    if (args[1].tag == KIND_UNINIT && args[2].tag == KIND_FALSE) {
        Array *keys = list_new_unfilled(vm->cx, array->count);
        Value *to = keys->values;
        ARRAY_EACH (position, array)
            value_store(to++, element_key(array, position));
        return value_array(keys);
    }

    Array *keys = array_new(vm->cx, 0);
    Value needle = args[1].tag == KIND_UNINIT ? VALUE_NULL : args[1];
    for (uint32_t at = 0; (at = search_from(vm->cx, array, at, needle, args[2].tag == KIND_TRUE)) != NO_INDEX; at++)
        array_append_take(vm->cx, keys, element_key(array, at));
    return value_array(keys);
}

NATIVE(array_key_exists)
{
    Key key = key_name(string_empty());

    if (value_is(args[0], MAY_BE_ARRAY | MAY_BE_OBJECT))
        return throw_argument_error(vm, "TypeError", 0, "must be a valid array offset type");
    if (args[0].tag == KIND_NULL) {
        diagnose(vm->cx, E_DEPRECATED,
                 "Using null as the key parameter for array_key_exists() is deprecated, use an empty string instead");
    } else if (!value_to_key(vm->cx, args[0], KEY_FOR_ACCESS, &key)) {
        return VALUE_FALSE;
    }
    return value_bool(array_find(args[1].array, key));
}

NATIVE(array_is_list)
{
    return value_bool(array_is_list(args[0].array));
}

NATIVE(array_key_first)
{
    const Array *array = args[0].array;
    return array->count ? element_key(array, array_skip_holes(array, 0)) : VALUE_NULL;
}

NATIVE(array_key_last)
{
    const Array *array = args[0].array;
    return array->count ? element_key(array, array->used - 1) : VALUE_NULL;
}

NATIVE(array_first)
{
    const Array *array = args[0].array;
    return array->count ? value_dup(element_peek(array, array_skip_holes(array, 0))) : VALUE_NULL;
}

NATIVE(array_last)
{
    const Array *array = args[0].array;
    return array->count ? value_dup(element_peek(array, array->used - 1)) : VALUE_NULL;
}

/* Values without an order compare as 1 both ways, so it shows which operand comes first: in an array it is the best so
 * far, and among arguments the candidate. */
ALWAYS_INLINE bool is_better(Context *cx, Value best, Value candidate, bool larger, bool in_array)
{
    if (best.tag == KIND_INT && candidate.tag == KIND_INT)
        return larger ? candidate.integer > best.integer : candidate.integer < best.integer;
    if (!in_array && value_is(best, MAY_BE_NUMBER) && value_is(candidate, MAY_BE_NUMBER)) {
        if (best.tag == candidate.tag)
            return larger ? candidate.number > best.number : candidate.number < best.number;
        return (larger ? value_compare(cx, best, candidate) : value_compare(cx, candidate, best)) < 0;
    }
    int order = in_array ? value_compare(cx, best, candidate) : value_compare(cx, candidate, best);
    return larger == in_array ? order < 0 : order > 0;
}

/* PHP has code of its own for a direct call with two arguments, which settles ties and NANs in another way. */
ALWAYS_INLINE bool prefers_first(Context *cx, Value first, Value second, bool larger)
{
    if (first.tag == KIND_INT && second.tag == KIND_INT)
        return (first.integer < second.integer) != larger;
    int order = value_compare(cx, first, second);
    if (!larger)
        return order < 0;
    return value_is(first, MAY_BE_NUMBER) && value_is(second, MAY_BE_NUMBER) ? value_compare(cx, second, first) <= 0
                                                                             : order >= 0;
}

ALWAYS_INLINE Value extreme(Vm *vm, const Value *args, bool larger)
{
    uint32_t argc = native_argc(args);

    if (!arguments_have_no_names(vm, args))
        return VALUE_NULL;
    if (argc == 2 && !(native_frame(args)->flags & FRAME_DYNAMIC))
        return value_dup(value_load(args + !prefers_first(vm->cx, value_load(args), value_load(args + 1), larger)));
    if (argc > 1) {
        const Value *best = args;
        for (const Value *candidate = args + 1; candidate < args + argc; candidate++) {
            if (is_better(vm->cx, value_load(best), value_load(candidate), larger, false))
                best = candidate;
        }
        return value_dup(value_load(best));
    }
    if (!argument_is_array(vm, args, 0))
        return VALUE_NULL;

    const Array *array = args[0].array;
    if (!array->count)
        return throw_argument_error(vm, "ValueError", 0, "must contain at least one element");
    uint32_t best = array_skip_holes(array, 0);
    for (uint32_t at = best + 1; at < array->used; at++) {
        if (array_has_position(array, at) &&
            is_better(vm->cx, element_peek(array, best), element_peek(array, at), larger, true))
            best = at;
    }
    return value_dup(element_peek(array, best));
}

NATIVE(min)
{
    return extreme(vm, args, false);
}

NATIVE(max)
{
    return extreme(vm, args, true);
}

/* What the operator would refuse only warns here. A resource then counts as its id, and a word as zero. */
static NOINLINE Value accumulate_slowly(Vm *vm, Operator kind, Value total, Value element)
{
    Value number;
    bool is_word =
        value_kind(element) == KIND_STRING && text_to_number(string_slice(element.string), &number, NULL) == NUMERIC_NO;

    if (!is_word && !value_is(element, MAY_BE_ARRAY | MAY_BE_OBJECT | MAY_BE_RESOURCE))
        return value_operate(vm->cx, kind, total, element);
    if (!value_is(element, MAY_BE_ARRAY | MAY_BE_OBJECT))
        total = value_operate(vm->cx, kind, total, value_int(is_word ? 0 : element.resource->id));
    native_diagnose(vm, E_WARNING, "%s is not supported on type %s",
                    kind == OPERATOR_ADD ? "Addition" : "Multiplication", value_type_name(vm->cx, element));
    return total;
}

ALWAYS_INLINE Value accumulate(Vm *vm, const Array *array, bool adds)
{
    Value total = value_int(!adds);
    int64_t next;

    ARRAY_EACH (position, array) {
        Value element = element_peek(array, position);
        if (total.tag == KIND_INT && element.tag == KIND_INT &&
            !(adds ? __builtin_add_overflow(total.integer, element.integer, &next)
                   : __builtin_mul_overflow(total.integer, element.integer, &next))) {
            total.integer = next;
        } else if (total.tag == KIND_DOUBLE && element.tag == KIND_DOUBLE) {
            total.number = adds ? total.number + element.number : total.number * element.number;
        } else {
            total = accumulate_slowly(vm, adds ? OPERATOR_ADD : OPERATOR_MULTIPLY, total, element);
            if (vm_threw(vm))
                break;
        }
    }
    return total;
}

NATIVE(array_sum)
{
    return accumulate(vm, args[0].array, true);
}

NATIVE(array_product)
{
    return accumulate(vm, args[0].array, false);
}
