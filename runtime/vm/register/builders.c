/* runtime/vm/register/builders.c: the parts of register operations that make an array, a closure or a string out of
 * several inputs. */
#include <math.h>

#include "runtime/vm/register/op_calls.h"
#include "runtime/vm/register/op_strings.h"
#include "value/string_builder.h"
#include "value/string_join.h"

ALWAYS_INLINE Value *listed_cell(const Frame *frame, const struct ListedInput *input)
{
    const char *base = input->source == SOURCE_THIS ? (const char *)frame->self.object : (const char *)frame;
    const char *place = base + input->offset;

    /* One loop serves all sites, so a branch on the source would be mispredicted. */
    __asm__("" : "+r"(place));
    return (Value *)(input->source == SOURCE_LITERAL ? (const char *)&input->literal : place);
}

ALWAYS_INLINE bool listed_input_has_value(const Frame *frame, const struct ListedInput *input)
{
    return !value_is(*listed_cell(frame, input), MAY_BE_UNINIT | 1 << KIND_CLASS);
}

/* A reference in a temporary stays one. */
ALWAYS_INLINE Value take_listed_input(const Frame *frame, const struct ListedInput *input)
{
    Value *cell = listed_cell(frame, input);
    Value value = value_load(cell);

    if (input->source != SOURCE_TEMP)
        return value_dup(value.tag == KIND_OBJECT ? value_object(value.object) : value_deref(value));
    cell->tag = KIND_UNINIT;
    return value;
}

Array *collect_inputs(Vm *vm, Frame *frame, const InputList *list)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (UNLIKELY(!listed_input_has_value(frame, &list->items[i])))
            return NULL;
    }
    Array *array = list->keys ? array_new_like(vm->cx, list->keys) : array_new(vm->cx, list->count);
    array->used = array->count = list->count;
    for (uint32_t i = 0; i < list->count; i++)
        value_store(&array->values[i], take_listed_input(frame, &list->items[i]));
    return array;
}

Object *capture_inputs(Vm *vm, Frame *frame, const InputList *list)
{
    const Capture *captures = list->function->info->captures.items;

    for (uint32_t i = 0; i < list->count; i++) {
        bool may_be_unset = captures[i].implicit && list->items[i].source == SOURCE_CELL && list->items[i].offset;
        if (UNLIKELY(!listed_input_has_value(frame, &list->items[i])) && !may_be_unset)
            return NULL;
    }
    Object *closure = closure_new_in(vm, list->function, frame);
    for (uint32_t i = 0; i < list->count; i++)
        value_store(&closure->slots[i], take_listed_input(frame, &list->items[i]));
    return closure;
}

/* Strings */

enum {
    MOST_GATHERED_PIECES = 16,
    MOST_CONVERTED_PIECES = 64
};

/* An owned string, for a value whose conversion raises nothing; otherwise NULL. */
static String *plain_string(Context *cx, Value value)
{
    value = value_deref(value);
    bool is_plain = value_is(value, MAY_BE_NULL | MAY_BE_BOOL | MAY_BE_INT | MAY_BE_STRING) ||
                    (value.tag == KIND_DOUBLE && !isnan(value.number));
    return is_plain ? value_to_string(cx, value) : NULL;
}

static NOINLINE String *concat_converting(Context *cx, Value left, Value right, bool takes_left)
{
    char digits[INT_TEXT_SIZE];
    String *tail = right.tag == KIND_INT ? string_empty() : plain_string(cx, right);

    if (!tail)
        return NULL;
    String *joined = takes_left && left.tag == TAG_STRING ? left.string : plain_string(cx, left);
    if (joined)
        joined = string_append_take(cx, joined,
                                    right.tag == KIND_INT ? int_to_text(digits, right.integer) : string_slice(tail));
    string_release(cx, tail);
    return joined;
}

String *concat_plain_values(Context *cx, Value left, Value right, bool takes_left)
{
    if (UNLIKELY(value_kind(left) != KIND_STRING || value_kind(right) != KIND_STRING))
        return concat_converting(cx, left, right, takes_left);
    if (takes_left && left.tag == TAG_STRING)
        return string_append_take(cx, left.string, string_slice(right.string));
    return string_concat(cx, left.string, right.string);
}

/* Whether PHP code that runs for an earlier input could change what the steps would read for this one. */
static bool may_change(const Frame *frame, const struct ListedInput *input)
{
    return input->source == SOURCE_CELL &&
           (listed_cell(frame, input)->tag == TAG_REF || (frame->flags & FRAME_VARIABLES));
}

/* Any values, in order. */
static NOINLINE String *join_converting(Vm *vm, Frame *frame, const InputList *list)
{
    Value values[MOST_CONVERTED_PIECES];
    StringBuilder joined = {.cx = vm->cx};
    bool runs_code = false;

    if (list->count > MOST_CONVERTED_PIECES)
        return NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        const struct ListedInput *input = &list->items[i];
        if (!listed_input_has_value(frame, input) || (runs_code && may_change(frame, input)))
            return NULL;
        runs_code |= value_is(value_deref(*listed_cell(frame, input)), MAY_BE_DOUBLE | MAY_BE_ARRAY | MAY_BE_OBJECT);
    }
    for (uint32_t i = 0; i < list->count; i++)
        values[i] = take_listed_input(frame, &list->items[i]);
    for (uint32_t i = 0; i < list->count && !vm_threw(vm); i++) {
        String *text = value_to_string(vm->cx, values[i]);
        builder_append_string(&joined, text);
        string_release(vm->cx, text);
    }
    for (uint32_t i = 0; i < list->count; i++)
        value_release(vm->cx, values[i]);
    return builder_finish(&joined);
}

String *join_inputs(Vm *vm, Frame *frame, const InputList *list)
{
    Slice pieces[MOST_GATHERED_PIECES];
    char digits[MOST_GATHERED_PIECES][TEXT_LEAD + INT_TEXT_SIZE];
    Value *temporaries[MOST_GATHERED_PIECES + 1];
    uint32_t count = list->count, temporary_count = 0;
    size_t length = 0;

    if (UNLIKELY(count > MOST_GATHERED_PIECES))
        return join_converting(vm, frame, list);
    for (uint32_t i = 0; i < count; i++) {
        Value *cell = listed_cell(frame, &list->items[i]), value = value_load(cell);
        temporaries[temporary_count] = cell;
        temporary_count += (list->items[i].source == SOURCE_TEMP) & (value.tag == TAG_STRING);
        if (settle_as(&value, KIND_STRING))
            pieces[i] = string_slice(value.string);
        else if (value.tag == KIND_INT)
            pieces[i] = int_to_text(digits[i] + TEXT_LEAD, value.integer);
        else
            return join_converting(vm, frame, list);
        length += pieces[i].length;
    }

    String *joined = string_join_led(vm->cx, pieces, count, length);
    for (uint32_t i = 0; i < temporary_count; i++) {
        string_release(vm->cx, temporaries[i]->string);
        temporaries[i]->tag = KIND_UNINIT;
    }
    return joined;
}
