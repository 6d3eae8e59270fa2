/* runtime/vm/step/assertions.c: --check-types, which tests what the analysis has asserted as the program runs. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/constraint.h"
#include "runtime/vm/iterate.h"
#include "runtime/vm/step/run.h"

static bool has_type(Vm *vm, Value value, InferredType type);

static bool has_shape(Vm *vm, const Array *array, const ArrayShape *shape)
{
    uint32_t index = 0;

    if ((shape->kind == SHAPE_LIST && !array_is_list(array)) ||
        (shape->kind == SHAPE_RECORD && array->count != shape->type_count))
        return false;
    ARRAY_EACH (position, array) {
        Value key = key_value(array_key_at(array, position));
        uint32_t value_type = shape->kind == SHAPE_RECORD ? index : shape->type_count - 1;

        if (shape->kind == SHAPE_RECORD && !value_same(vm->cx, key, key_value(array_key_at(shape->keys, index))))
            return false;
        if (shape->kind == SHAPE_MAP && !has_type(vm, key, shape->types[0]))
            return false;
        if (!has_type(vm, array->values[position], shape->types[value_type]))
            return false;
        index++;
    }
    return true;
}

static bool has_type(Vm *vm, Value value, InferredType type)
{
    if (!value_is(value, type_kinds(type)))
        return false;
    if (value.tag == TAG_STRING)
        return !(type.bits & TYPE_STATIC_STRINGS);
    if (value.tag == TAG_ARRAY && (type.bits & TYPE_STATIC_ARRAYS))
        return false;
    if (value_kind(value) == KIND_ARRAY && type.shape)
        return has_shape(vm, value.array, type.shape);
    if (value_kind(value) != KIND_OBJECT || !type.class_name)
        return true;
    const Class *class = class_find(vm, string_slice(type.class_name));
    return class &&
           (type.bits & TYPE_EXACT_CLASS ? value.object->class == class : class_is_a(value.object->class, class));
}

_Noreturn static void refute(const Execution *run, const char *what, uint32_t which, Value value)
{
    fatal_error(run->vm->cx, "False type assertion in %s(): %s %u holds %s",
                function_display_name(run->vm, run->frame->function), what, which,
                value.tag == TAG_REF ? "a reference" : value_name(run->vm->cx, value));
}

static void check_range(const Execution *run)
{
    Value value = run->top[-1];

    if (value.tag == KIND_INT &&
        (value.integer < run->imm[0].operand.literal->integer || value.integer > run->imm[1].operand.literal->integer))
        refute(run, "out of its range, stack cell", 0, value);
}

static void check_arguments(const Execution *run)
{
    const Step *call = step_after(run->frame->function->code, run->step);
    const Frame *record = step_pending_record(run->frame, call->site);
    for (uint32_t i = 0; &record->cells[i] < run->top; i++) {
        const ParamInfo *param = function_param_at(record->function->info, i);
        if (param && !constraint_admits(run->vm, &param->constraint, record->cells[i], record->function->scope, NULL))
            refute(run, "argument", i + 1, record->cells[i]);
    }
}

static void check_uncounted(const Execution *run)
{
    uint32_t local_count = run->frame->function->code->body->locals.count;

    for (uint32_t local = 0, mask = run->imm[0].index; mask && local < local_count; local++, mask >>= 1) {
        if ((mask & 1) && value_is_counted(*frame_local(run->frame, local)))
            refute(run, "uncounted local", local, *frame_local(run->frame, local));
    }
}

static void check_iterator(const Execution *run)
{
    uint32_t which = run->imm[0].index;
    const Iterator *iterator =
        (Iterator *)frame_cell(run->frame, code_iterator_offset(run->frame->function->code, which));

    if (iterator->kind != ITERATOR_ARRAY)
        refute(run, "iterator", which, iterator->source);
}

Value step_assert(Execution *run, Opcode op)
{
    if (!run->vm->options.checks_types)
        return VALUE_NULL;
    if (op == OP_AssertRange) {
        check_range(run);
    } else if (op == OP_AssertArguments) {
        check_arguments(run);
    } else if (op == OP_AssertUncounted) {
        check_uncounted(run);
    } else if (op == OP_AssertIterator) {
        check_iterator(run);
    } else {
        uint32_t which = run->imm[0].index;
        Value value = op == OP_AssertLocal ? *frame_local(run->frame, which) : *(run->top - 1 - which);
        if (!has_type(run->vm, value, *run->imm[1].type))
            refute(run, op == OP_AssertLocal ? "local" : "stack cell", which, value);
    }
    return VALUE_NULL;
}
