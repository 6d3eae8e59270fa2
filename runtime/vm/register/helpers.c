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
    if ((op->kind == R_CallSlowly || (callee->function->info->flags & FUNC_NO_DISCARD)) &&
        !step_prepare_call(vm, frame, &frame->function->code->steps[op->step], (uint32_t)op->d))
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

Value operate_quietly(Context *cx, Operator kind, Value left, Value right)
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

/* It leaves to the steps a right side whose release could run a destructor. */
static NOINLINE Value unite_arrays(Vm *vm, Frame *frame, const Op *op, Value right)
{
    const Machine m = {vm, frame, NULL};
    const Fields fields = fields_of(op);
    Value sum = VALUE_UNINIT;

    if (is_temp(&fields, FIELD_C) && right.header->count == 1)
        return VALUE_UNINIT;
    save_position(&m, &fields);
    take_input(&m, &fields, FIELD_B, &sum);
    place_operate(vm->cx, OPERATOR_ADD, &sum, right);
    consume(&m, &fields, FIELD_C);
    return sum;
}

static NOINLINE Value operate_on_any(Vm *vm, Frame *frame, const Op *op, Operator kind)
{
    const Machine m = {vm, frame, NULL};
    const Fields fields = fields_of(op);
    Value left = raw_input(&m, &fields, FIELD_B), right = raw_input(&m, &fields, FIELD_C);
    bool converts = kind <= OPERATOR_POWER;

    if (kind == OPERATOR_ADD && value_kind(value_deref(left)) == KIND_ARRAY &&
        value_kind(value_deref(right)) == KIND_ARRAY)
        return unite_arrays(vm, frame, op, value_deref(right));

    Value result = operate_quietly(vm->cx, kind, converts ? as_number(left) : value_deref(left),
                                   converts ? as_number(right) : value_deref(right));

    if (result.tag != KIND_UNINIT)
        consume_both(&m, &fields);
    return result;
}

Value operate_on_inputs(Vm *vm, Frame *frame, const Op *op, Operator kind)
{
    const Machine m = {vm, frame, NULL};
    const Fields fields = fields_of(op);

    if (kind != OPERATOR_POWER)
        return operate_on_any(vm, frame, op, kind);

    Value base = raw_input(&m, &fields, FIELD_B), exponent = raw_input(&m, &fields, FIELD_C);
    if (base.tag != KIND_DOUBLE || base.number == 0 || !value_is(exponent, MAY_BE_NUMBER))
        return operate_on_any(vm, frame, op, kind);
    consume_both(&m, &fields);
    return value_double(pow(base.number, as_double(exponent)));
}

bool update_number(Context *cx, Operator kind, Value *place, Value right)
{
    Value result = operate_quietly(cx, kind, value_load(place), value_deref(right));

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

static NOINLINE Outcome compare_any(Vm *vm, Frame *frame, const Op *op, Operator kind)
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

/* Strings that cannot both be numeric are the most common by far, and mostly differ at once. */
Outcome compare_inputs(Vm *vm, Frame *frame, const Op *op, Operator kind)
{
    const Value *left = frame_cell(frame, op->b), *right = frame_cell(frame, op->c);

    if (kind == OPERATOR_EQUAL && op_source(op, FIELD_B) == SOURCE_CELL && op_source(op, FIELD_C) == SOURCE_CELL &&
        value_kind(*left) == KIND_STRING && value_kind(*right) == KIND_STRING &&
        ((uint8_t)left->string->data[0] > '9' || (uint8_t)right->string->data[0] > '9'))
        return (Outcome)(left->string->length == right->string->length &&
                         string_equal_by_words(left->string, right->string));
    return compare_any(vm, frame, op, kind);
}

Outcome contents_are_same(Value left, Value right)
{
    if (LIKELY(value_kind(left) == KIND_STRING))
        return (Outcome)string_equal(left.string, right.string);
    if (left.tag == KIND_DOUBLE)
        return (Outcome)(left.number == right.number);
    if (value_kind(left) != KIND_ARRAY)
        return (Outcome)(left.tag <= KIND_TRUE || left.integer == right.integer);
    if (left.array->count != right.array->count)
        return OUTCOME_FALSE;
    return !left.array->count || left.array == right.array ? OUTCOME_TRUE : OUTCOME_SLOW;
}

Outcome inputs_are_same(Vm *vm, Frame *frame, const Op *op)
{
    const Fields fields = fields_of(op);
    return compare_identity(&(Machine){vm, frame, NULL}, &fields);
}

bool string_equal_slowly(const String *a, const String *b)
{
    return string_equal(a, b);
}

/* Arrays */

Value *array_find_index_slowly(const Array *array, int64_t index)
{
    return array_find_index(array, index);
}

NOINLINE Value *array_find_name_slowly(const Array *array, const String *name)
{
    return array_find_name(array, name);
}

static NOINLINE Value *find_any_text(const Array *array, const String *text)
{
    int64_t index;
    return string_is_index(text, &index) ? array_find_index(array, index) : array_find_name(array, text);
}

/* The entry at `at` has the name's hash, so it is very likely the one. */
static NOINLINE Value *find_name_at(const Array *array, const String *name, uint32_t at)
{
    return LIKELY(string_equal_by_words(array->keys->entries[at].string, name) && array_has_position(array, at))
               ? &array->values[at]
               : array_find_name_slowly(array, name);
}

/* The common case makes no call, and saves no register. */
Value *array_find_text(const Array *array, const String *text)
{
    const Keys *keys = array->keys;
    const uint32_t hash = text->hash;

    if (UNLIKELY(!hash) || UNLIKELY(string_may_be_index(text)))
        return find_any_text(array, text);
    if (UNLIKELY(!keys))
        return NULL;
    for (uint32_t at = *keys_bucket(keys, hash); at != NO_INDEX; at = keys->entries[at].next) {
        if (keys->entries[at].hash == hash)
            return LIKELY(keys->entries[at].string == text && array_has_position(array, at))
                       ? &array->values[at]
                       : find_name_at(array, text, at);
    }
    return keys_are_salted(keys) ? array_find_salted_name(array, string_slice(text)) : NULL;
}

bool gather_rest_at(Vm *vm, Frame *frame, Op *op)
{
    const uint32_t position = (uint32_t)op->c - 1;
    KindMask kinds = 0;

    for (uint32_t i = position; i < frame->argc; i++) {
        Value value = value_load(&frame->cells[i]);

        if (!value_is(value, (KindMask)op->d) &&
            !(value_kind(value) == KIND_OBJECT && value.object->class == op->x.admitted) &&
            !cache_frame_admits(vm, frame, op, value))
            return false;
        kinds |= 1U << value_kind(value);
    }
    /* PHP releases the arguments after all locals, which only a destructor could tell. */
    frame_gather_rest(vm, frame, position,
                      (op->options & OPTION_KEEPS) ||
                          (kinds & (MAY_BE_ARRAY | MAY_BE_OBJECT | MAY_BE_RESOURCE | MAY_BE_REF)));
    return true;
}
