/* runtime/vm/register/builders.c: the parts of register operations that make an array, a closure or a string out of
 * several inputs. */
#include <math.h>

#include "runtime/vm/register/listed.h"
#include "runtime/vm/register/op_calls.h"
#include "runtime/vm/register/op_strings.h"
#include "value/string_builder.h"

Array *collect_inputs(Vm *vm, Frame *frame, const InputList *list)
{
    return collect_listed(vm, frame, listed_inputs(list));
}

Object *capture_inputs(Vm *vm, Frame *frame, const InputList *list)
{
    const Capture *captures = list->function->info->captures.items;

    for (uint32_t i = 0; i < list->count; i++) {
        bool may_be_unset = captures[i].implicit && list->items[i].source == SOURCE_CELL && list->items[i].offset;
        if (UNLIKELY(!listed_has_value(frame, listed_inputs(list), i)) && !may_be_unset)
            return NULL;
    }
    Object *closure = closure_new_in(vm, list->function, frame);
    for (uint32_t i = 0; i < list->count; i++)
        value_store(&closure->slots[i], take_listed(frame, listed_inputs(list), i));
    return closure;
}

/* Strings */

enum {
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
    if (left.tag == TAG_OBJECT)
        return NULL;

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
static bool may_change(const Frame *frame, const InputList *list, uint32_t i)
{
    return list->items[i].source == SOURCE_CELL &&
           (listed_cell(frame, listed_inputs(list), i)->tag == TAG_REF || (frame->flags & FRAME_VARIABLES));
}

/* Any values, in order. */
NOINLINE String *join_converting(Vm *vm, Frame *frame, const InputList *list)
{
    Value values[MOST_CONVERTED_PIECES];
    StringBuilder joined = {.cx = vm->cx};
    bool runs_code = false;

    if (list->count > MOST_CONVERTED_PIECES)
        return NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!listed_has_value(frame, listed_inputs(list), i) || (runs_code && may_change(frame, list, i)))
            return NULL;
        runs_code |= value_is(value_deref(*listed_cell(frame, listed_inputs(list), i)),
                              MAY_BE_DOUBLE | MAY_BE_ARRAY | MAY_BE_OBJECT);
    }
    for (uint32_t i = 0; i < list->count; i++)
        values[i] = take_listed(frame, listed_inputs(list), i);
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
    return LIKELY(list->count <= MOST_GATHERED_PIECES) ? join_listed(vm, frame, listed_inputs(list))
                                                       : join_converting(vm, frame, list);
}
