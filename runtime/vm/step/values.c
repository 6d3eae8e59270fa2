/* runtime/vm/step/values.c: steps that compute with values and build arrays. */
#include "runtime/vm/iterate.h"
#include "runtime/vm/object.h"
#include "runtime/vm/output.h"
#include "runtime/vm/spread.h"
#include "runtime/vm/step/run.h"
#include "value/array_splice.h"
#include "value/string_builder.h"

Value step_binary(Execution *run, Operator kind)
{
    Context *cx = run->vm->cx;
    Value left, right;

    /* PHP evaluates a > b as b < a, and so warns about b first. */
    if (kind == OPERATOR_GREATER || kind == OPERATOR_GREATER_OR_EQUAL) {
        right = last_operand_take(run, run->imm[1].operand);
        left = operand_take(run, run->imm[0].operand);
    } else {
        left = operand_take(run, run->imm[0].operand);
        right = operand_take(run, run->imm[1].operand);
    }
    Value result = vm_threw(run->vm) ? VALUE_NULL : value_operate(cx, kind, left, right);
    value_release(cx, left);
    value_release(cx, right);
    return result;
}

static Value clone_value(Execution *run, Value value)
{
    if (value_kind(value) != KIND_OBJECT)
        return throw_error(run->vm->cx, "TypeError", "clone(): Argument #1 ($object) must be of type object, %s given",
                           value_name(run->vm->cx, value));
    Object *copy = object_clone(run->vm, value.object, run->frame->function->scope, NULL);
    return copy ? value_object(copy) : VALUE_NULL;
}

static Value echo(Vm *vm, Value value)
{
    String *text = value_to_string(vm->cx, value);

    if (!vm_threw(vm) && text->length)
        output_write(vm, string_slice(text));
    string_release(vm->cx, text);
    return VALUE_NULL;
}

static Value apply_unary(Execution *run, Opcode op, Value value)
{
    switch (op) {
    case OP_Not: return value_bool(!value_to_bool(run->vm->cx, value));
    case OP_BitNot: return value_bit_not(run->vm->cx, value);
    case OP_Clone: return clone_value(run, value);
    case OP_Echo: return echo(run->vm, value);
    default:
        /* A closed resource is no longer one to is_resource. */
        return value_bool(value_is(value, run->imm[0].index) &&
                          (run->imm[0].index != MAY_BE_RESOURCE || value.resource->type));
    }
}

Value step_unary(Execution *run, Opcode op)
{
    Value value = operand_take(run, run->imm[op == OP_IsKind].operand);
    Value result = vm_threw(run->vm) ? VALUE_NULL : apply_unary(run, op, value);

    value_release(run->vm->cx, value);
    return result;
}

static Value cast(Vm *vm, Cast to, Value value)
{
    switch (to) {
    case CAST_BOOL: return value_bool(value_to_bool(vm->cx, value));
    case CAST_INT: return value_int(value_to_int(vm->cx, value));
    case CAST_DOUBLE: return value_double(value_to_double(vm->cx, value));
    case CAST_STRING: return value_string(value_to_string(vm->cx, value));
    case CAST_ARRAY: return value_array(value_to_array(vm->cx, value));
    default: return value_object(value_to_object(vm, value));
    }
}

Value step_cast(Execution *run)
{
    Value value = operand_take(run, run->imm[1].operand);
    Value result = cast(run->vm, run->imm[0].index, value);

    value_release(run->vm->cx, value);
    return result;
}

Value step_join(Execution *run)
{
    Context *cx = run->vm->cx;
    StringBuilder joined = {.cx = cx};

    VEC_EACH (operand, *run->imm[0].operands) {
        Value value = operand_take(run, *operand);
        String *text = value_to_string(cx, value);
        builder_append_string(&joined, text);
        string_release(cx, text);
        value_release(cx, value);
        if (vm_threw(run->vm))
            break;
    }
    return value_string(builder_finish(&joined));
}

Value step_new_list(Execution *run)
{
    Array *list = array_new(run->vm->cx, run->imm[0].operands->count);

    VEC_EACH (operand, *run->imm[0].operands)
        array_append_take(run->vm->cx, list, operand_take(run, *operand));
    return value_array(list);
}

Value step_new_record(Execution *run)
{
    const OperandList *operands = run->imm[1].operands;
    Array *record = array_copy(run->vm->cx, run->imm[0].keys);

    for (uint32_t i = 0; i < MIN(operands->count, record->used); i++)
        record->values[i] = operand_take(run, operands->items[i]);
    return value_array(record);
}

static Array *array_being_built(Execution *run)
{
    if (value_kind(*step_input(run)) == KIND_ARRAY)
        return place_writable_array(run->vm->cx, step_input(run));
    throw_error(run->vm->cx, "Error", "Cannot add an element to %s", value_type_name(run->vm->cx, *step_input(run)));
    return NULL;
}

Value step_add_element(Execution *run, bool has_key)
{
    Context *cx = run->vm->cx;
    Value value = last_operand_take_ref(run, run->imm[has_key].operand);
    Value given_key = has_key ? operand_take(run, run->imm[0].operand) : VALUE_NULL;
    Key key = {0};
    Array *array = !has_key || value_to_key(cx, given_key, KEY_FOR_ACCESS, &key) ? array_being_built(run) : NULL;

    if (!array)
        value_release(cx, value);
    else if (has_key)
        array_set_take(cx, array, key, value);
    else
        array_append_take(cx, array, value);
    value_release(cx, given_key);
    return step_input_take(run);
}

static void spread_traversable(Vm *vm, Array *array, Value source)
{
    Iterator iterator;
    Value key, value;

    iterator_start(vm, &iterator, source, false);
    while (!vm_threw(vm) && iterator_next(vm, &iterator, &key, &value)) {
        if (!value_is(key, MAY_BE_INT | MAY_BE_STRING)) {
            throw_error(vm->cx, "Error", "Keys must be of type int|string during array unpacking");
            value_release(vm->cx, value);
        } else if (key.tag != KIND_INT && key_text(key.string).string) {
            array_set_take(vm->cx, array, key_name(key.string), value);
        } else {
            array_append_take(vm->cx, array, value);
        }
        value_release(vm->cx, key);
    }
    iterator_end(vm, &iterator);
}

Value step_spread(Execution *run)
{
    Vm *vm = run->vm;
    Value source = operand_take(run, run->imm[0].operand);
    Array *array = vm_threw(vm) ? NULL : array_being_built(run);
    bool is_object = value_kind(source) == KIND_OBJECT;

    if (array && value_kind(source) == KIND_ARRAY)
        spread_into_literal(vm, step_input(run), source.array);
    else if (array && is_object && (source.object->class->traits & (IS_TRAVERSABLE | HAS_HOOKS)))
        spread_traversable(vm, array, source);
    else if (array)
        throw_error(vm->cx, is_object ? "TypeError" : "Error", "Only arrays and Traversables can be unpacked, %s given",
                    value_name(vm->cx, source));
    value_release(vm->cx, source);
    return step_input_take(run);
}

Value step_destructure(Execution *run, bool by_ref)
{
    Value key = operand_take(run, run->imm[0].operand);
    Value source = *step_input(run);
    Value result = by_ref ? destructure_box(run->vm, source, key) : destructure_get(run->vm, source, key);

    value_release(run->vm->cx, key);
    return result;
}
