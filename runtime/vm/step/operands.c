/* runtime/vm/step/operands.c: how a step reads its operands. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/step/run.h"

void warn_undefined_local(Vm *vm, const Frame *frame, uint32_t local)
{
    const String *name = frame_locals(frame)->items[local].name;
    diagnose(vm->cx, E_WARNING, "Undefined variable $%s", name ? name->data : "");
}

Value operand_take_missing(Execution *run, Operand operand)
{
    if (operand_kind(operand) == OPERAND_THIS)
        return throw_error(run->vm->cx, "Error", "Using $this when not in object context");
    if (!vm_threw(run->vm))
        warn_undefined_local(run->vm, run->frame, operand_local(operand));
    return VALUE_NULL;
}

Value last_operand_take(Execution *run, Operand operand)
{
    if (operand_kind(operand) == OPERAND_STACK)
        return value_dup(value_deref(value_load(run->top - 1)));
    return operand_take(run, operand);
}

Value last_operand_take_ref(Execution *run, Operand operand)
{
    if (operand_kind(operand) == OPERAND_STACK)
        return value_dup(value_load(run->top - 1));
    return operand_take(run, operand);
}

static Class *keyword_class(Execution *run, OperandKind keyword)
{
    Class *class = keyword == OPERAND_STATIC ? frame_static_class(run->frame) : run->frame->function->scope;
    const char *word = keyword == OPERAND_SELF ? "self" : "parent";

    if (!class) {
        throw_error(run->vm->cx, "Error", "Cannot access \"%s\" when no class scope is active",
                    keyword == OPERAND_STATIC ? "static" : word);
        return NULL;
    }
    if (keyword != OPERAND_PARENT)
        return class;
    if (!class->parent)
        throw_error(run->vm->cx, "Error", "Cannot access \"parent\" when current class scope has no parent");
    return class->parent;
}

OperandKind class_name_keyword(Slice name)
{
    if (slice_equal_folded(name, SLICE("self")))
        return OPERAND_SELF;
    if (slice_equal_folded(name, SLICE("parent")))
        return OPERAND_PARENT;
    return slice_equal_folded(name, SLICE("static")) ? OPERAND_STATIC : OPERAND_LITERAL;
}

static Class *class_named_at_run_time(Execution *run, String *name)
{
    OperandKind keyword = class_name_keyword(string_slice(name));
    return keyword == OPERAND_LITERAL ? class_require(run->vm, name) : keyword_class(run, keyword);
}

Class *operand_class(Execution *run, Operand operand)
{
    if (operand_kind(operand) >= OPERAND_SELF) {
        if (operand_kind(operand) != OPERAND_STATIC)
            step_note_unbound(run);
        return keyword_class(run, operand_kind(operand));
    }
    if (operand_is_literal(operand, MAY_BE_STRING))
        step_note_unbound(run);

    Value value = operand_take(run, operand);
    Class *class = NULL;
    if (value.tag == KIND_CLASS)
        class = value.class;
    else if (value_kind(value) == KIND_OBJECT)
        class = value.object->class;
    else if (value_kind(value) == KIND_STRING)
        class = class_named_at_run_time(run, value.string);
    else if (!vm_threw(run->vm))
        throw_error(run->vm->cx, "Error", "Class name must be a valid object or a string");
    value_release(run->vm->cx, value);
    return class;
}
