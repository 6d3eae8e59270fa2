/* runtime/vm/register/helpers.c: the parts of register operations that are too long or too rare to be inline. */
#include "runtime/vm/register/op_arithmetic.h"
#include "runtime/vm/register/op_arrays.h"
#include "runtime/vm/register/op_strings.h"
#include "runtime/vm/register/op_tests.h"

bool destroy_at(Vm *vm, Frame *frame, const Op *op, Header *header)
{
    if (header->kind == KIND_STRING) {
        heap_free_class(&vm->cx->heap, header, header->size_class);
        return true;
    }
    save_position(&(Machine){vm, frame, NULL}, op);
    value_destroy(vm->cx, header);
    return !vm_threw(vm);
}

bool assign_through_ref_at(Vm *vm, Frame *frame, const Op *op, Value *cell, Value value)
{
    save_position(&(Machine){vm, frame, NULL}, op);
    place_assign_take(vm, cell, value);
    return !vm_threw(vm);
}

static double as_double(Value number)
{
    return number.tag == KIND_INT ? (double)number.integer : number.number;
}

Value operate_on_numbers(Context *cx, Operator kind, Value left, Value right)
{
    int64_t integer;
    double number;

    left = value_deref(left);
    right = value_deref(right);
    if (!value_is(left, MAY_BE_NUMBER) || !value_is(right, MAY_BE_NUMBER))
        return VALUE_UNINIT;

    bool both_ints = left.tag == KIND_INT && right.tag == KIND_INT;
    if (both_ints && operate_on_ints(kind, left.integer, right.integer, &integer))
        return value_int(integer);
    if (!both_ints && operate_on_doubles(kind, as_double(left), as_double(right), &number))
        return value_double(number);

    bool is_silent = kind == OPERATOR_ADD || kind == OPERATOR_SUBTRACT || kind == OPERATOR_MULTIPLY ||
                     kind == OPERATOR_COMPARE || (kind == OPERATOR_DIVIDE && as_double(right) != 0) ||
                     (kind == OPERATOR_POWER && as_double(right) >= 0);
    return is_silent ? value_operate(cx, kind, left, right) : VALUE_UNINIT;
}

Outcome compare_plain_values(Context *cx, Operator kind, Value left, Value right)
{
    const KindMask plain = MAY_BE_NULL | MAY_BE_BOOL | MAY_BE_INT | MAY_BE_STRING;

    left = value_deref(left);
    right = value_deref(right);
    if (kind == OPERATOR_EQUAL && value_kind(left) == KIND_STRING && value_kind(right) == KIND_STRING)
        return (Outcome)string_equal_loosely(left.string, right.string);
    if ((value_is(left, plain) && value_is(right, plain)) ||
        (value_is(left, MAY_BE_NUMBER) && value_is(right, MAY_BE_NUMBER)))
        return (Outcome)(value_operate(cx, kind, left, right).tag == KIND_TRUE);
    return OUTCOME_SLOW;
}

Value *array_find_text(const Array *array, const String *text)
{
    int64_t index;
    return string_is_index(text, &index) ? array_find_index(array, index) : array_find_name(array, text);
}

ALWAYS_INLINE Value *listed_cell(const Frame *frame, const struct ListedInput *input)
{
    if (input->source == SOURCE_LITERAL)
        return (Value *)&input->literal;
    return (Value *)((input->source == SOURCE_THIS ? (char *)frame->self.object : (char *)frame) + input->offset);
}

Array *collect_inputs(Vm *vm, Frame *frame, const InputList *list)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (UNLIKELY(!cell_has_value(listed_cell(frame, &list->items[i]))))
            return NULL;
    }
    Array *array = list->keys ? array_new_like(vm->cx, list->keys) : array_new(vm->cx, list->count);
    array->used = array->count = list->count;
    for (uint32_t i = 0; i < list->count; i++) {
        Value value;
        take_cell(listed_cell(frame, &list->items[i]), list->items[i].source == SOURCE_TEMP, &value);
        value_store(&array->values[i], value);
    }
    return array;
}

/* False for a value that is neither a string nor an int. */
ALWAYS_INLINE bool plain_text(Value value, char digits[INT_TEXT_SIZE], Slice *text)
{
    if (settle_as(&value, KIND_STRING))
        *text = string_slice(value.string);
    else if (value.tag == KIND_INT)
        *text = int_to_text(digits, value.integer);
    else
        return false;
    return true;
}

String *concat_plain_values(Context *cx, Value left, Value right, bool takes_left)
{
    char left_digits[INT_TEXT_SIZE], right_digits[INT_TEXT_SIZE];
    Slice head, tail;

    if (!plain_text(left, left_digits, &head) || !plain_text(right, right_digits, &tail))
        return NULL;
    if (takes_left && left.tag == TAG_STRING)
        return string_append_take(cx, left.string, tail);
    if (!head.length && value_kind(right) == KIND_STRING)
        return string_dup(right.string);

    String *joined = string_alloc(cx, head.length + tail.length);
    copy_bytes(joined->data, head.data, head.length);
    copy_bytes(joined->data + head.length, tail.data, tail.length);
    return joined;
}

String *join_inputs(Vm *vm, Frame *frame, const InputList *list)
{
    size_t room = 0;

    for (uint32_t i = 0; i < list->count; i++) {
        Value value = value_load(listed_cell(frame, &list->items[i]));
        if (settle_as(&value, KIND_STRING))
            room += value.string->length;
        else if (value.tag == KIND_INT)
            room += INT_TEXT_SIZE;
        else
            return NULL;
    }

    String *joined = string_alloc(vm->cx, room);
    char *end = joined->data;
    for (uint32_t i = 0; i < list->count; i++) {
        Value *cell = listed_cell(frame, &list->items[i]);
        char digits[INT_TEXT_SIZE];
        Slice text = {digits, 0};

        plain_text(value_load(cell), digits, &text);
        copy_bytes(end, text.data, text.length);
        end += text.length;
        if (list->items[i].source == SOURCE_TEMP && cell->tag == TAG_STRING) {
            string_release(vm->cx, cell->string);
            cell->tag = KIND_UNINIT;
        }
    }
    *end = '\0';
    joined->length = (uint32_t)(end - joined->data);
    return joined;
}
