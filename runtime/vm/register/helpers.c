/* runtime/vm/register/helpers.c: the parts of register operations that are too long or too rare to be inline. */
#include <math.h>

#include "runtime/vm/register/all.h"
#include "runtime/vm/step/run.h"

static void save_position_at(Vm *vm, Frame *frame, const Op *op)
{
    frame->position = op;
    vm->frame = frame;
}

bool destroy_at(Vm *vm, Frame *frame, const Op *op, Header *header)
{
    if (header->kind == KIND_STRING) {
        heap_free_class(&vm->cx->heap, header, header->size_class);
        return true;
    }
    save_position_at(vm, frame, op);
    value_destroy(vm->cx, header);
    return !vm_threw(vm);
}

bool destroy_while_leaving(Vm *vm, Frame *frame, const Op *op, Header *header)
{
    frame->flags |= FRAME_LEAVING;
    return destroy_at(vm, frame, op, header);
}

void destroy_argument(Vm *vm, Frame *callee, Header *header)
{
    callee->flags |= FRAME_LEAVING;
    vm->frame = callee;
    value_destroy(vm->cx, header);
}

bool assign_through_ref_at(Vm *vm, Frame *frame, const Op *op, Value *cell, Value value)
{
    save_position_at(vm, frame, op);
    place_assign_take(vm, cell, value);
    return !vm_threw(vm);
}

bool call_prepare_at(Vm *vm, Frame *frame, const Op *op)
{
    Frame *callee = (Frame *)frame_cell(frame, op->b);

    save_position_at(vm, frame, op);
    if (!step_prepare_call(vm, frame, &frame->function->code->steps[op->step], (uint32_t)op->d))
        return false;
    if (callee->function->forwards_to)
        frame_forward(vm, callee);
    return true;
}

/* Numbers */

static double as_double(Value number)
{
    return number.tag == KIND_INT ? (double)number.integer : number.number;
}

static Value operate_on_numbers(Context *cx, Operator kind, Value left, Value right)
{
    int64_t integer;
    double number;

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

/* A string that is wholly numeric turns into its number. */
static Value as_number(Value value)
{
    Value number;

    value = value_deref(value);
    bool is_numeric =
        value_kind(value) == KIND_STRING && text_to_number(string_slice(value.string), &number, NULL) == NUMERIC_YES;
    return is_numeric ? number : value;
}

Value operate_on_inputs(Vm *vm, Frame *frame, const Op *op, Operator kind)
{
    const Machine m = {vm, frame, NULL};
    const Fields fields = fields_of(op);
    Value left = raw_input(&m, &fields, FIELD_B), right = raw_input(&m, &fields, FIELD_C);
    bool converts = kind <= OPERATOR_POWER;
    Value result = operate_on_numbers(vm->cx, kind, converts ? as_number(left) : value_deref(left),
                                      converts ? as_number(right) : value_deref(right));

    if (result.tag != KIND_UNINIT)
        consume_both(&m, &fields);
    return result;
}

bool update_number(Context *cx, Operator kind, Value *place, Value right)
{
    Value result = operate_on_numbers(cx, kind, value_load(place), value_deref(right));

    if (result.tag != place->tag || result.tag == KIND_UNINIT)
        return false;
    place->integer = result.integer;
    return true;
}

Value input_to_int(Vm *vm, Frame *frame, const Op *op)
{
    const Machine m = {vm, frame, NULL};
    const Fields fields = fields_of(op);
    Value value = as_number(raw_input(&m, &fields, FIELD_B));

    if (value.tag == KIND_DOUBLE && fabs(value.number) < 0x1p53)
        value = value_int((int64_t)value.number);
    else if (value_is(value, MAY_BE_NULL | MAY_BE_BOOL))
        value = value_int(value.tag == KIND_TRUE);
    if (value.tag != KIND_INT)
        return VALUE_UNINIT;
    consume(&m, &fields, FIELD_B);
    return value;
}

Value choose_number(Context *cx, Value left, Value right, bool larger)
{
    if (!value_is(left, MAY_BE_NUMBER) || !value_is(right, MAY_BE_NUMBER))
        return VALUE_UNINIT;
    int order = value_compare(cx, left, right);
    if (!order || order == value_compare(cx, right, left))
        return VALUE_UNINIT;
    return (order > 0) == larger ? left : right;
}

/* Comparisons */

Outcome compare_inputs(Vm *vm, Frame *frame, const Op *op, Operator kind)
{
    const KindMask plain = MAY_BE_NULL | MAY_BE_BOOL | MAY_BE_INT | MAY_BE_STRING;
    const Machine m = {vm, frame, NULL};
    const Fields fields = fields_of(op);
    Value left = value_deref(raw_input(&m, &fields, FIELD_B)), right = value_deref(raw_input(&m, &fields, FIELD_C));
    bool holds;

    if (kind == OPERATOR_EQUAL && value_kind(left) == KIND_STRING && value_kind(right) == KIND_STRING)
        holds = string_equal_loosely(left.string, right.string);
    else if ((value_is(left, plain) && value_is(right, plain)) ||
             (value_is(left, MAY_BE_NUMBER) && value_is(right, MAY_BE_NUMBER)))
        holds = value_operate(vm->cx, kind, left, right).tag == KIND_TRUE;
    else
        return OUTCOME_SLOW;
    return truth_unless_thrown(consume_both(&m, &fields), holds);
}

Outcome inputs_are_same(Vm *vm, Frame *frame, const Op *op)
{
    const Machine m = {vm, frame, NULL};
    const Fields fields = fields_of(op);
    Value left, right;
    bool same;

    if (!read_input(&m, &fields, FIELD_B, &left) || !read_input(&m, &fields, FIELD_C, &right))
        return OUTCOME_SLOW;
    if (value_kind(left) != value_kind(right))
        same = false;
    else if (value_kind(left) == KIND_STRING)
        same = string_equal(left.string, right.string);
    else if (left.tag == KIND_DOUBLE)
        same = left.number == right.number;
    else if (value_kind(left) != KIND_ARRAY)
        same = left.tag <= KIND_TRUE || left.integer == right.integer;
    else if (left.array->count && right.array->count && left.array != right.array)
        return OUTCOME_SLOW;
    else
        same = left.array->count == right.array->count;
    return truth_unless_thrown(consume_both(&m, &fields), same);
}

bool string_equal_slowly(const String *a, const String *b)
{
    return string_equal(a, b);
}

/* Arrays, closures and strings */

Value *array_find_index_slowly(const Array *array, int64_t index)
{
    return array_find_index(array, index);
}

Value *array_find_name_slowly(const Array *array, const String *name)
{
    return array_find_name(array, name);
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
