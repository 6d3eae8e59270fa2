/* runtime/vm/step/names.c: steps that look up and declare constants, classes, functions and static variables. */
#include "runtime/loader/declarations.h"
#include "runtime/startup/fallbacks.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/step/run.h"

Value step_instance_of(Execution *run)
{
    Vm *vm = run->vm;
    Operand of = run->imm[1].operand;
    Value value = operand_take(run, run->imm[0].operand);
    const Value *given = operand_kind(of) == OPERAND_STACK ? run->top - 1 : NULL;
    const Class *class;

    if (operand_kind(of) != OPERAND_STACK && operand_kind(of) < OPERAND_THIS)
        given = place_deref(operand_place(run, of));
    if (given && value_kind(*given) == KIND_STRING &&
        class_name_keyword(string_slice(given->string)) == OPERAND_LITERAL) {
        Slice name = string_slice(given->string);
        class = class_find(vm, slice_from(name, slice_starts_with(name, SLICE("\\"))));
        if (class && operand_kind(of) == OPERAND_LITERAL)
            step_note_unbound(run);
    } else {
        class = operand_class(run, of);
    }
    bool matches = class && value_kind(value) == KIND_OBJECT && class_is_a(value.object->class, class);
    value_release(vm->cx, value);
    return value_bool(matches);
}

static const SourceUnit *declaring_unit(Vm *vm, const Instruction *guard)
{
    Slice name = string_slice(guard->imm[0].string);

    if (guard->op == OP_GuardFunction) {
        const Function *function = function_find(vm, name, false);
        return function ? function->unit : NULL;
    }
    const Class *class = class_find(vm, name);
    return class && slice_equal_folded(string_slice(class->name), name) ? class->unit : NULL;
}

bool guard_holds(Vm *vm, const Function *function, const Instruction *guard)
{
    const SourceUnit *unit = declaring_unit(vm, guard);
    return unit && unit->stored->repo == function->unit->stored->repo;
}

Value step_guard(Execution *run)
{
    if (guard_holds(run->vm, run->frame->function, step_instruction(run->frame->function->code, run->step)))
        step_note_unbound(run);
    else
        run->target = run->imm[1].index;
    return VALUE_NULL;
}

Value step_constant(Execution *run)
{
    String *name = run->imm[0].string, *fallback = run->imm[1].string;
    const Value *value = run->step->constant;

    step_note_unbound(run);
    if (value)
        return value_dup(*value);
    value = constant_read(run->vm, run->frame->function->unit, name, fallback);
    if (!value)
        return VALUE_NULL;
    if (value == constant_find(run->vm, name)) {
        run->step->constant = value;
    } else if (fallback && value == constant_find(run->vm, fallback)) {
        run->step->constant = value;
        fallbacks_note(run->vm, run->frame);
    }
    return value_dup(*value);
}

Value step_class_constant(Execution *run)
{
    Vm *vm = run->vm;
    Class *class = operand_class(run, run->imm[0].operand);
    Value name = class ? last_operand_take(run, run->imm[1].operand) : VALUE_NULL;
    Value result = VALUE_NULL;

    if (vm_threw(vm) || !class) {
        result = VALUE_NULL;
    } else if (value_kind(name) != KIND_STRING) {
        throw_error(vm->cx, "TypeError", "Cannot use value of type %s as class constant name",
                    value_type_name(vm->cx, name));
    } else if (slice_equal_folded(string_slice(name.string), SLICE("class"))) {
        result = value_dup(value_string(class->name));
    } else {
        const Value *value = class_constant_read(vm, class, name.string, run->frame->function->scope);
        result = value ? value_dup(*value) : VALUE_NULL;
    }
    value_release(vm->cx, name);
    return result;
}

bool step_is_constant_expression(const Execution *run)
{
    const Function *function = run->frame->function;
    return (function->info->flags & FUNC_INITIALIZER) ||
           step_instruction(function->code, step_after(function->code, run->step))->op == OP_DefineConstant;
}

static Value keyword_class_name(Execution *run, OperandKind keyword)
{
    const Class *scope = run->frame->function->scope;
    const char *word = keyword == OPERAND_SELF ? "self" : "parent";

    if (!scope)
        return throw_error(run->vm->cx, "Error", "Cannot use \"%s\" %s", keyword == OPERAND_STATIC ? "static" : word,
                           step_is_constant_expression(run) ? "when no class scope is active" : "in the global scope");
    if (keyword == OPERAND_PARENT && !scope->parent)
        return throw_error(run->vm->cx, "Error", "Cannot use \"parent\" when current class scope has no parent");
    const Class *class = operand_class(run, operand_of_kind(keyword));
    return class ? value_dup(value_string(class->name)) : VALUE_NULL;
}

Value step_class_name(Execution *run)
{
    if (operand_kind(run->imm[0].operand) >= OPERAND_SELF)
        return keyword_class_name(run, operand_kind(run->imm[0].operand));

    Value value = operand_take(run, run->imm[0].operand);
    Value name = VALUE_NULL;
    if (value_kind(value) == KIND_OBJECT || value.tag == KIND_CLASS)
        name = value_dup(value_string((value.tag == KIND_CLASS ? value.class : value.object->class)->name));
    else if (!vm_threw(run->vm))
        throw_error(run->vm->cx, "TypeError", "Cannot use \"::class\" on %s", value_name(run->vm->cx, value));
    value_release(run->vm->cx, value);
    return name;
}

static Value capture(Execution *run, Operand operand, const Capture *how)
{
    if (operand_kind(operand) == OPERAND_STACK)
        return value_dup(*operand_place(run, operand));
    if (how->implicit && operand_kind(operand) == OPERAND_LOCAL && operand_place(run, operand)->tag == KIND_UNINIT)
        return VALUE_UNINIT;
    return operand_take(run, operand);
}

Value step_closure(Execution *run)
{
    const Function *outer = run->frame->function;
    Function *function = unit_function(run->vm, outer->unit, run->imm[0].index, outer->scope);
    const OperandList *operands = run->imm[1].operands;
    Object *closure = closure_new_in(run->vm, function, run->frame);

    /* Reading a capture may warn, and the collector may then look at the closure. */
    for (uint32_t i = 0; i < operands->count; i++)
        closure->slots[i] = VALUE_UNINIT;
    for (uint32_t i = 0; i < operands->count; i++)
        value_store(&closure->slots[i], capture(run, operands->items[i], &function->info->captures.items[i]));
    return value_object(closure);
}

Value step_static(Execution *run, Opcode op)
{
    Context *cx = run->vm->cx;
    Value initial = op == OP_InitStatic ? operand_take(run, run->imm[1].operand) : VALUE_NULL;
    Value *variable = &frame_statics(run->vm, run->frame)[run->imm[0].index];

    if (!(run->frame->function->info->flags & (FUNC_CLOSURE | FUNC_PSEUDOMAIN)))
        step_note_unbound(run);
    if (op == OP_JumpIfStatic) {
        if (variable->tag != KIND_UNINIT)
            run->target = run->imm[1].index;
    } else if (op == OP_BindStatic) {
        Value ref = value_dup(value_ref(place_box(cx, variable)));
        value_replace_take(cx, frame_local(run->frame, run->imm[1].index), ref);
    } else if (variable->tag == KIND_UNINIT && !vm_threw(run->vm)) {
        *variable = value_ref(ref_new_take(cx, initial));
    } else {
        value_release(cx, initial);
    }
    return VALUE_NULL;
}

Value step_declare(Execution *run, Opcode op)
{
    SourceUnit *unit = run->frame->function->unit;

    if (op == OP_DefineFunction) {
        function_declare(run->vm, unit, run->imm[0].index);
    } else if (op == OP_DefineConstant) {
        Value value = operand_take(run, run->imm[1].operand);
        if (!vm_threw(run->vm))
            constant_declare(run->vm, unit, run->imm[0].string, value);
        value_release(run->vm->cx, value);
    } else {
        Class *class = class_declare(run->vm, unit, run->imm[0].index);
        return class ? value_class(class) : VALUE_NULL;
    }
    return VALUE_NULL;
}
