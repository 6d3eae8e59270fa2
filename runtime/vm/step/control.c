/* runtime/vm/step/control.c: steps that branch, throw and iterate. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/constraint.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/generator.h"
#include "runtime/vm/iterate.h"
#include "runtime/vm/object.h"
#include "runtime/vm/settings.h"
#include "runtime/vm/step/run.h"

static bool condition_holds(Execution *run)
{
    Value condition = operand_take(run, run->imm[0].operand);
    bool truth = value_to_bool(run->vm->cx, condition);

    value_release(run->vm->cx, condition);
    return truth;
}

Value step_branch(Execution *run, Opcode op)
{
    if (op == OP_JumpIf || op == OP_JumpUnless) {
        if (condition_holds(run) == (op == OP_JumpIf))
            run->target = run->imm[1].index;
    } else if (op == OP_JumpIfNull || op == OP_JumpUnlessNull) {
        if ((step_input(run)->tag == KIND_NULL) == (op == OP_JumpIfNull))
            run->target = run->imm[0].index;
        return step_input_take(run);
    } else if (op != OP_JumpNoAsserts || run->vm->assertions <= 0) {
        run->target = run->imm[0].index;
    }
    return VALUE_NULL;
}

Value step_switch(Execution *run, Kind kind)
{
    const Cases *cases = run->imm[1].cases;
    Operand operand = run->imm[0].operand;
    Value subject = operand_kind(operand) == OPERAND_THIS ? VALUE_NULL : value_deref(*operand_place(run, operand));

    if (value_kind(subject) != kind)
        return VALUE_NULL;
    run->target = cases->otherwise;
    for (uint32_t i = 0; i < cases->count; i++) {
        if (value_same(run->vm->cx, subject, cases->items[i].key))
            run->target = cases->items[i].target;
    }
    return VALUE_NULL;
}

static bool can_be_thrown(const Vm *vm, Value value)
{
    return value_kind(value) == KIND_OBJECT &&
           ((value.object->class->traits & IS_THROWABLE) || exception_unwinding(vm, value.object) != UNWINDING_NONE);
}

Value step_throw(Execution *run)
{
    Vm *vm = run->vm;
    bool is_unwind = step_instruction(run->frame->function->code, run->step)->op == OP_Unwind;
    Value value = is_unwind ? step_input_take(run) : operand_take(run, run->imm[0].operand);

    if (can_be_thrown(vm, value)) {
        if (!is_unwind && (run->frame->flags & FRAME_GENERATOR))
            generator_note_finally(run->frame);
        throw_object_take(vm, value.object);
        return VALUE_NULL;
    }
    if (value_kind(value) == KIND_OBJECT)
        throw_error(vm->cx, "Error", "Cannot throw objects that do not implement Throwable");
    else if (!vm_threw(vm))
        throw_error(vm->cx, "Error", "Can only throw objects");
    value_release(vm->cx, value);
    return VALUE_NULL;
}

Value step_match_error(Execution *run)
{
    Vm *vm = run->vm;
    Operand operand = run->imm[0].operand;
    bool is_unset = operand_kind(operand) == OPERAND_LOCAL && operand_place(run, operand)->tag == KIND_UNINIT;
    Value subject = is_unset ? VALUE_NULL : operand_take(run, operand);
    StringBuilder text = {.cx = vm->cx};

    bool is_hidden = (backtrace_error_options(vm) & BACKTRACE_IGNORE_ARGS) ||
                     (value_kind(subject) == KIND_STRING && !setting_int(vm, "zend.exception_string_param_max_len"));
    bool is_enum = value_kind(subject) == KIND_OBJECT && subject.object->class->kind == CLASS_ENUM;
    if (!is_hidden && (is_enum || value_kind(subject) <= KIND_STRING))
        backtrace_format_value(vm, &text, subject);
    else
        builder_format(&text, "of type %s", value_type_name(vm->cx, subject));
    throw_error(vm->cx, "UnhandledMatchError", "Unhandled match case %.*s", SLICE_ARGS(builder_slice(&text)));
    builder_discard(&text);
    value_release(vm->cx, subject);
    return VALUE_NULL;
}

static bool is_throwable(Value value)
{
    return value.tag == TAG_OBJECT && (value.object->class->traits & IS_THROWABLE);
}

Value step_chain_previous(Execution *run)
{
    Value *cause = frame_local(run->frame, run->imm[0].index);

    if (is_throwable(*cause) && is_throwable(*step_input(run)))
        exception_chain_take(run->vm, step_input(run)->object, object_dup(cause->object));
    else if (is_throwable(*cause) && (run->frame->flags & FRAME_GENERATOR) &&
             generator_rethrows_when_closing(run->frame))
        value_replace_take(run->vm->cx, step_input(run), value_dup(*cause));
    value_replace_take(run->vm->cx, cause, VALUE_UNINIT);
    return step_input_take(run);
}

static Iterator *iterator_at(const Execution *run, uint32_t iterator)
{
    return (Iterator *)frame_cell(run->frame, code_iterator_offset(run->frame->function->code, iterator));
}

Value step_iter_init(Execution *run, bool by_ref)
{
    Vm *vm = run->vm;
    Iterator *iterator = iterator_at(run, run->imm[0].index);
    Value source = last_operand_take_ref(run, run->imm[1].operand);

    *iterator = (Iterator){.kind = ITERATOR_ENDED};
    if (by_ref && source.tag != TAG_REF)
        source = value_ref(ref_new_take(vm->cx, source));
    if (value_is(value_deref(source), MAY_BE_ARRAY | MAY_BE_OBJECT))
        iterator_start(vm, iterator, source, by_ref);
    else if (!vm_threw(vm))
        diagnose(vm->cx, E_WARNING, "foreach() argument must be of type array|object, %s given",
                 value_name(vm->cx, value_deref(source)));
    value_release(vm->cx, source);
    return VALUE_NULL;
}

Value step_iter_next(Execution *run)
{
    Iterator *iterator = iterator_at(run, run->imm[0].index);
    Value *value_local = frame_local(run->frame, run->imm[1].index);
    Value *key_local = run->imm[2].index == NO_INDEX ? NULL : frame_local(run->frame, run->imm[2].index);

    if (iterator_advance(run->vm, iterator, key_local, value_local))
        run->target = run->imm[3].index;
    return VALUE_NULL;
}

Value step_iter_free(Execution *run)
{
    VEC_EACH (iterator, *run->imm[0].indexes)
        iterator_end(run->vm, iterator_at(run, *iterator));
    return VALUE_NULL;
}
