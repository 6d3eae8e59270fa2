#include "runtime/vm/frame.h"

#include "runtime/vm/native.h"
#include "runtime/vm/register/op.h"
#include "runtime/vm/variables.h"

Frame *frame_find_user(Frame *frame)
{
    while (frame && (frame->function->is_builtin || frame->function->native || (frame->flags & FRAME_LEAVING)))
        frame = frame->caller;
    return frame;
}

Class *vm_scope(const Vm *vm)
{
    for (const Frame *frame = vm->frame; frame; frame = frame->caller) {
        if (!(frame->flags & FRAME_LEAVING) && (frame->function->scope || !frame->function->is_builtin))
            return frame->function->scope;
    }
    return NULL;
}

Step *frame_step(const Frame *frame)
{
    uintptr_t marks = (uintptr_t)frame->position & (POSITION_IS_STEP | POSITION_IS_PARAMETER);

    if (marks == POSITION_IS_STEP)
        return position_step(frame->position);
    if (marks || !frame->position)
        return NULL;
    return &frame->function->code->steps[((const Op *)frame->position)->step];
}

const Instruction *frame_instruction(const Frame *frame)
{
    const Step *step = frame_step(frame);
    return step ? step_instruction(frame->function->code, step) : NULL;
}

/* The CallFlags of the call that the frame's caller is making, if it is making one. */
static uint32_t call_flags_of(const Frame *frame)
{
    const Frame *caller = frame->caller;
    const Instruction *call = caller && !caller->function->native ? frame_instruction(caller) : NULL;

    return call && call->op == OP_Call ? call->imm[1].index : 0;
}

bool frame_is_untraced(const Frame *frame)
{
    return frame->function->native && !(frame->flags & FRAME_DYNAMIC) && (call_flags_of(frame) & CALL_UNTRACED);
}

bool frame_result_is_unused(const Frame *frame)
{
    return call_flags_of(frame) & CALL_UNUSED;
}

const Frame *frame_direct_caller(const Frame *frame)
{
    const Frame *caller = frame->caller && frame_is_untraced(frame->caller) ? frame->caller->caller : frame->caller;
    bool is_code = caller && (!caller->function->native || (caller->flags & FRAME_UNTRACED));
    return is_code && !caller->function->is_builtin ? caller : NULL;
}

bool frame_has_strict_caller(const Frame *frame)
{
    const Frame *caller = frame_direct_caller(frame);
    return caller && (caller->function->info->flags & FUNC_STRICT_TYPES);
}

uint32_t frame_line(const Frame *frame)
{
    if ((uintptr_t)frame->position & POSITION_IS_PARAMETER)
        return ((const ParamInfo *)((const char *)frame->position - POSITION_IS_PARAMETER))->line;
    const Instruction *instruction = frame_instruction(frame);
    return instruction ? instruction->range.line : frame->function->info->line;
}

const LocalList *frame_locals(const Frame *frame)
{
    return &frame->function->code->body->locals;
}

Value *frame_local(const Frame *frame, uint32_t local)
{
    return frame_cell(frame, frame->function->code->layout.locals[local]);
}

Object *frame_closure(const Frame *frame)
{
    if (!(frame->function->info->flags & FUNC_CLOSURE))
        return NULL;
    return frame_cell(frame, code_closure_offset(frame->function->code))->object;
}

VariableTable *frame_variable_table(const Frame *frame)
{
    return frame->flags & FRAME_VARIABLES ? frame_extras(frame)->variables : NULL;
}

void frame_set_variable_table(Frame *frame, VariableTable *table)
{
    frame_extras(frame)->variables = table;
    frame->flags = table ? frame->flags | FRAME_VARIABLES : frame->flags & ~(uint32_t)FRAME_VARIABLES;
}

static void add_arguments(Vm *vm, Array *list, const Array *arguments, bool with_names)
{
    ARRAY_EACH (position, arguments) {
        Key key = array_key_at(arguments, position);
        if (!key.string)
            array_append_take(vm->cx, list, value_dup(value_deref(arguments->values[position])));
        else if (with_names)
            array_set_take(vm->cx, list, key, value_dup(value_deref(arguments->values[position])));
    }
}

/* While a function waits for an include or eval, its variables are in the table that it has lent to that code. */
static Value parameter_value(Vm *vm, const Frame *frame, uint32_t index)
{
    VariableTable *table = frame->function->native ? NULL : frame_variable_table(frame);

    if (!table || (table->frame == frame && !table->loans))
        return value_load(&frame->cells[index]);

    const String *name = frame_locals(frame)->items[index].name;
    const Value *value = name ? variable_find(vm, table, (String *)name) : &frame->cells[index];
    return value ? *value : VALUE_UNINIT;
}

static bool arguments_are_plain(const Array *arguments)
{
    for (uint32_t i = 0; i < arguments->used; i++) {
        if (arguments->values[i].tag == TAG_REF)
            return false;
    }
    return array_is_packed(arguments);
}

Array *frame_arguments(Vm *vm, const Frame *frame, bool with_names)
{
    const Function *function = frame->function;
    uint32_t fixed_count = function->info->params.count - function_is_variadic(function->info);
    uint32_t in_cells = function->native ? frame->argc : MIN(frame->argc, fixed_count);
    const Array *rest = function->native ? native_named_extras(frame->cells) : NULL;

    if (frame->flags & FRAME_EXTRA_ARGUMENTS)
        rest = frame_extras(frame)->arguments;
    else if (in_cells < frame->argc && function_is_variadic(function->info) &&
             value_kind(frame->cells[fixed_count]) == KIND_ARRAY)
        rest = frame->cells[fixed_count].array;
    if (!frame->argc && !rest)
        return array_empty();
    if (!in_cells && rest && !with_names && arguments_are_plain(rest))
        return array_dup(rest);

    Array *list = array_new(vm->cx, frame->argc);
    Value *values = list->values;
    for (uint32_t i = 0; i < in_cells; i++) {
        Value value = value_deref(parameter_value(vm, frame, i));
        value_store(&values[i], value.tag == KIND_UNINIT ? VALUE_NULL : value_dup(value));
    }
    list->used = list->count = in_cells;
    if (frame->flags & FRAME_SPARE_ARGUMENT)
        array_append_take(vm->cx, list, frame_extras(frame)->spare);
    if (rest)
        add_arguments(vm, list, rest, with_names);
    return list;
}
