/* runtime/lib/arrays/fill.c: array_fill and range. */
#include <inttypes.h>
#include <math.h>

#include "runtime/lib/arrays/elements.h"
#include "value/number_text.h"

NATIVE(array_fill)
{
    int64_t start = args[0].integer, count = args[1].integer;
    Value value = value_load(&args[2]);

    if (count < 0)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than or equal to 0");
    if (count >= ARRAY_MAX_COUNT)
        return throw_argument_error(vm, "ValueError", 1, "is too large");
    if (!count)
        return value_array(array_empty());
    if (start > INT64_MAX - count + 1)
        return throw_error(vm->cx, "Error", "Cannot add element to the array as the next element is already occupied");

    Array *filled;
    if (start >= 0 && start < count) {
        filled = list_new_unfilled(vm->cx, (size_t)(start + count));
        filled->count = (uint32_t)count;
        Value *values = filled->values;
        for (int64_t i = 0; i < start; i++)
            value_store(&values[i], VALUE_UNINIT);
        for (int64_t i = start; i < start + count; i++)
            values[i] = value;
    } else {
        filled = array_new_map(vm->cx, (size_t)count);
        for (int64_t i = 0; i < count; i++)
            array_fill_take(vm->cx, filled, key_index(start + i), value);
    }
    if (value_is_counted(value))
        value.header->count += (uint32_t)count;
    return value_array(filled);
}

/* One end of a range. A string of one digit is both a byte and a number. */
typedef struct Bound {
    Value number; /* 0 for a byte that is no digit */
    bool is_byte, is_number;
    uint8_t byte;
} Bound;

typedef struct Step {
    double size;
    uint64_t whole_size; /* if `is_whole` */
    bool is_whole, is_negative;
} Step;

static bool check_finite(Vm *vm, uint32_t index, Value number)
{
    if (number.tag == KIND_INT || isfinite(number.number))
        return true;
    throw_argument_error(vm, "ValueError", index, "must be a finite number, %s provided",
                         isnan(number.number) ? "NAN" : "INF");
    return false;
}

static bool read_step(Vm *vm, Value given, Step *step)
{
    if (!check_finite(vm, 2, given))
        return false;
    if (given.tag == KIND_INT && given.integer == INT64_MIN) {
        throw_argument_error(vm, "ValueError", 2, "must be greater than %" PRId64, INT64_MIN);
        return false;
    }

    double size = value_to_double(vm->cx, given);
    *step = (Step){fabs(size), 0, given.tag == KIND_INT || double_is_int(fabs(size)), size < 0};
    if (step->is_whole)
        step->whole_size = given.tag == KIND_INT ? (uint64_t)imaxabs(given.integer) : (uint64_t)step->size;
    if (size == 0)
        throw_argument_error(vm, "ValueError", 2, "cannot be 0");
    return size != 0;
}

static bool read_bound(Vm *vm, const Value *args, uint32_t index, Bound *bound)
{
    const char *name = index ? "#2 ($end)" : "#1 ($start)";

    *bound = (Bound){.number = args[index], .is_number = true};
    if (value_kind(args[index]) == KIND_STRING) {
        Slice text = string_slice(args[index].string);
        bound->is_number = !text.length || text_to_number(text, &bound->number, NULL) == NUMERIC_YES;
        bound->is_byte = !bound->is_number || text.length == 1;
        bound->byte = (uint8_t)text.data[0];
        if (!text.length || !bound->is_number)
            bound->number = value_int(0);
        if (!text.length)
            native_diagnose(vm, E_WARNING, "Argument %s must not be empty, casted to 0", name);
        else if (!bound->is_number && text.length > 1)
            native_diagnose(vm, E_WARNING, "Argument %s must be a single byte, subsequent bytes are ignored", name);
    }
    return !vm_threw(vm) && check_finite(vm, index, bound->number);
}

static bool check_step(Vm *vm, const Step *step, bool rises, bool is_too_long)
{
    if (rises && step->is_negative)
        throw_argument_error(vm, "ValueError", 2, "must be greater than 0 for increasing ranges");
    else if (is_too_long)
        throw_argument_error(vm, "ValueError", 2,
                             "must be less than the range spanned by argument #1 ($start) and argument #2 ($end)");
    return !vm_threw(vm);
}

static Value range_of_ints(Vm *vm, int64_t start, int64_t end, const Step *step, bool as_bytes)
{
    int64_t low = MIN(start, end), high = MAX(start, end);
    uint64_t span = (uint64_t)high - (uint64_t)low, steps = span / step->whole_size;

    if (!check_step(vm, step, start < end, span && !steps))
        return VALUE_NULL;
    if (steps >= ARRAY_MAX_COUNT - 1) {
        return throw_error(vm->cx, "ValueError",
                           "The supplied range exceeds the maximum array size by %" PRIu64 " elements: start=%" PRId64
                           ", end=%" PRId64 ", step=%" PRIu64 ". Calculated size: %" PRIu64 ". Maximum size: %u.",
                           steps - (ARRAY_MAX_COUNT - 1), low, high, step->whole_size, steps, ARRAY_MAX_COUNT);
    }

    Array *list = list_new_unfilled(vm->cx, steps + 1);
    Value *values = list->values;
    uint64_t next = (uint64_t)start, stride = start < end ? step->whole_size : -step->whole_size;
#pragma GCC unroll 4
    for (uint64_t i = 0; i <= steps; i++, next += stride)
        value_store(&values[i], value_int((int64_t)next));
    for (uint64_t i = 0; as_bytes && i <= steps; i++)
        values[i] = value_string(string_of_byte((uint8_t)values[i].integer));
    return value_array(list);
}

static Value range_of_doubles(Vm *vm, double start, double end, const Step *step)
{
    double low = fmin(start, end), high = fmax(start, end), size = (high - low) / step->size + 1;

    if (!check_step(vm, step, start < end, start != end && high - low < step->size))
        return VALUE_NULL;
    if (size >= ARRAY_MAX_COUNT) {
        return throw_error(vm->cx, "ValueError",
                           "The supplied range exceeds the maximum array size by %.1f elements: start=%.1f, end=%.1f, "
                           "step=%.1f. Max size: %.0f",
                           size - ARRAY_MAX_COUNT, low, high, step->size, (double)ARRAY_MAX_COUNT);
    }

    uint32_t count = (uint32_t)round(size);
    Array *list = array_new(vm->cx, count);
    for (uint32_t i = 0; i < count; i++) {
        double element = start < end ? start + i * step->size : start - i * step->size;
        if (element < low || element > high)
            break;
        array_append_take(vm->cx, list, value_double(element));
    }
    return value_array(list);
}

static void warn_of_lone_byte(Vm *vm, bool is_start)
{
    const char *byte = is_start ? "#1 ($start)" : "#2 ($end)", *other = is_start ? "#2 ($end)" : "#1 ($start)";

    native_diagnose(vm, E_WARNING,
                    "Argument %s must be a single byte string if argument %s is a single byte string, argument %s "
                    "converted to 0",
                    other, byte, byte);
}

NATIVE(range)
{
    Bound start, end;
    Step step;

    if (!read_step(vm, args[2], &step) || !read_bound(vm, args, 0, &start) || !read_bound(vm, args, 1, &end))
        return VALUE_NULL;
    if (start.is_byte && end.is_byte) {
        if (step.is_whole)
            return range_of_ints(vm, start.byte, end.byte, &step, true);
        if (!start.is_number || !end.is_number) {
            native_diagnose(vm, E_WARNING,
                            "Argument #3 ($step) must be of type int when generating an array of characters, inputs "
                            "converted to 0");
        }
    } else if (!start.is_number || !end.is_number) {
        warn_of_lone_byte(vm, !start.is_number);
    }
    if (vm_threw(vm))
        return VALUE_NULL;
    if (start.number.tag == KIND_INT && end.number.tag == KIND_INT && step.is_whole)
        return range_of_ints(vm, start.number.integer, end.number.integer, &step, false);
    return range_of_doubles(vm, value_to_double(vm->cx, start.number), value_to_double(vm->cx, end.number), &step);
}
