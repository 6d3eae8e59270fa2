#include "runtime/vm/enter.h"

#include "runtime/vm/arguments.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/interpreter.h"
#include "runtime/vm/lower/lower.h"
#include "runtime/vm/stack.h"
#include "runtime/vm/type_checks.h"
#include "runtime/vm/variables.h"

static NOINLINE void collect_named_arguments(Vm *vm, Frame *frame, Array *rest)
{
    Array *named = named_extras_cell(frame)->array;

    ARRAY_EACH (position, named)
        array_set_take(vm->cx, rest, array_key_at(named, position), value_dup(named->values[position]));
    array_release(vm->cx, named);
    frame->flags &= ~(uint32_t)FRAME_NAMED_EXTRAS;
}

/* Moves the arguments from `first` on, and the unknown named ones, into an array. */
ALWAYS_INLINE Array *collect_arguments(Vm *vm, Frame *frame, uint32_t first)
{
    uint32_t count = frame->argc > first ? frame->argc - first : 0;

    if (!count && !(frame->flags & FRAME_NAMED_EXTRAS))
        return array_empty();

    Array *rest = array_new(vm->cx, count);
    Value *values = rest->values;
    for (uint32_t i = 0; i < count; i++)
        value_store(&values[i], value_load(&frame->cells[first + i]));
    rest->used = rest->count = count;
    if (UNLIKELY(frame->flags & FRAME_NAMED_EXTRAS))
        collect_named_arguments(vm, frame, rest);
    return rest;
}

void frame_gather_rest(Vm *vm, Frame *frame, uint32_t position, bool keeps_apart)
{
    Array *rest = collect_arguments(vm, frame, position);

    value_store(&frame->cells[position], value_array(rest));
    if (keeps_apart && rest->count) {
        frame_extras(frame)->arguments = array_dup(rest);
        frame->flags |= FRAME_EXTRA_ARGUMENTS;
    }
}

void frame_forward(Vm *vm, Frame *frame)
{
    const Function *stand_in = frame->function;
    Array *arguments = collect_arguments(vm, frame, 0);

    frame->function = stand_in->forwards_to;
    frame->cells[0] = value_dup(value_string(stand_in->name));
    frame->cells[1] = value_array(arguments);
    frame->argc = 2;
}

static void frame_enter_closure(Frame *frame)
{
    const Code *code = frame->function->code;
    const FuncInfo *info = frame->function->info;
    Object *closure = frame->self.object;

    for (uint32_t i = 0; i < info->captures.count; i++) {
        Value *local = frame_cell(frame, code->layout.locals[info->captures.items[i].local]);
        value_store(local, value_dup(value_load(&closure->slots[i])));
    }
    frame_adopt_closure(frame, frame_cell(frame, code_closure_offset(code)));
}

/* Gives the frame its layout, and runs no PHP code. */
static void arrange(Vm *vm, Frame *frame, const Code *code, uint32_t fixed_count)
{
    Array *rest = frame->flags & (FRAME_EXTRA_ARGUMENTS | FRAME_SPARE_ARGUMENT)
                      ? array_empty()
                      : collect_arguments(vm, frame, fixed_count);
    const Value *end = frame_cell(frame, code->layout.starts[AREA_INTS]);

    for (Value *cell = &frame->cells[MIN(frame->argc, fixed_count)]; cell < end; cell++)
        cell->tag = KIND_UNINIT;
    if (rest->count) {
        frame_extras(frame)->arguments = rest;
        frame->flags |= FRAME_EXTRA_ARGUMENTS;
    }
    if (frame->function->info->flags & FUNC_CLOSURE)
        frame_enter_closure(frame);
}

static bool receive_fixed(Vm *vm, Frame *frame, uint32_t count)
{
    const ParamInfo *params = frame->function->info->params.items;
    uint32_t first = 0;

    while (first < count && value_is(frame->cells[first],
                                     params[first].constraint.spelling ? params[first].constraint.kinds : MAY_BE_ANY))
        first++;
    for (uint32_t i = first; i < count; i++) {
        frame->position = parameter_position(&params[i]);
        if (frame->cells[i].tag == KIND_UNINIT && !argument_fill_gap(vm, frame, i))
            return false;
    }
    for (uint32_t i = first; i < count; i++) {
        frame->position = parameter_position(&params[i]);
        if (params[i].constraint.spelling && !value_is(frame->cells[i], params[i].constraint.kinds) &&
            !argument_check(vm, frame, &params[i], i, &frame->cells[i]))
            return false;
    }
    return true;
}

static bool receive_variadic(Vm *vm, Frame *frame, uint32_t position)
{
    const ParamInfo *param = &frame->function->info->params.items[position];
    Array *rest = frame->flags & FRAME_EXTRA_ARGUMENTS ? frame_extras(frame)->arguments : array_empty();

    frame->position = parameter_position(param);
    for (uint32_t i = 0; param->constraint.spelling && param->constraint.kinds != MAY_BE_ANY && i < rest->used; i++) {
        if (!value_is(rest->values[i], param->constraint.kinds) &&
            !argument_check(vm, frame, param, position + i, &rest->values[i]))
            return false;
    }
    frame->cells[position] = value_array(array_dup(rest));
    return true;
}

void frame_warn_deprecated(Vm *vm, Frame *frame)
{
    const Function *function = frame->function;
    bool is_method = function->scope && !(function->info->flags & FUNC_CLOSURE);
    bool is_forwarded =
        is_method &&
        (function == function->scope->magic[MAGIC_CALL] || function == function->scope->magic[MAGIC_CALL_STATIC]) &&
        frame->argc && value_kind(frame->cells[0]) == KIND_STRING;
    String *what =
        is_forwarded
            ? string_format(vm->cx, "Method %s::%s()", function->scope->name->data, frame->cells[0].string->data)
            : string_format(vm->cx, "%s %s()", is_method ? "Method" : "Function", function_display_name(vm, function));

    /* The deprecation belongs to the caller. */
    frame->flags |= FRAME_LEAVING;
    diagnose_deprecated(vm, what->data, &function->info->attributes, function->unit, function->scope);
    if ((function->info->flags & FUNC_NO_DISCARD) && !is_forwarded && frame_result_is_unused(frame) && !vm_threw(vm))
        diagnose_discarded(vm, function);
    frame->flags &= ~(uint32_t)FRAME_LEAVING;
    string_release(vm->cx, what);
}

static bool has_stack_to_spare(const Vm *vm)
{
    return (const char *)__builtin_frame_address(0) - MACHINE_STACK_RESERVE > vm->cx->stack_floor;
}

static NOINLINE const Op *enter_in_full(Vm *vm, Frame *frame)
{
    Function *function = frame->function;
    const FuncInfo *info = function->info;
    uint32_t fixed_count = info->params.count - function_is_variadic(info);
    uint32_t passed = MIN(frame->argc, fixed_count);

    vm->frame = frame->caller;
    const Code *code = function->code ? function->code : function_load_code(vm, function);
    stack_reserve(vm, frame_cell(frame, code->layout.starts[AREA_COUNT]));
    arrange(vm, frame, code, fixed_count);
    frame->position = NULL;
    vm->frame = frame;

    if (info->flags & FUNC_DEPRECATED)
        frame_warn_deprecated(vm, frame);
    if (vm_threw(vm) || (function->is_builtin && !argument_count_check(vm, frame)))
        return NULL;
    if (!receive_fixed(vm, frame, passed))
        return NULL;
    if (passed < info->required_count) {
        frame->position = parameter_position(&info->params.items[passed]);
        argument_count_check(vm, frame);
        return NULL;
    }
    if (fixed_count < info->params.count && !receive_variadic(vm, frame, fixed_count))
        return NULL;

    uint32_t entry = passed < fixed_count ? code->body->default_entries.items[passed] : 0;
    entry = entry == NO_INDEX ? 0 : entry;
    if (LIKELY(code->generation))
        return code->steps[entry].op;
    function->keeps_code |= vm->fiber != NULL;
    /* Steps take C stack for each call that they make, and register code takes none. */
    if (!has_stack_to_spare(vm))
        lower_function(vm, function);
    return code_op_at(code, entry);
}

/* Callbacks often take fewer arguments than they get. Once the rest are put away, the prologue does as well as for any
 * call; and if it gives up, the frame comes here again. */
const Op *frame_enter(Vm *vm, Frame *frame)
{
    const Function *function = frame->function;
    uint32_t fixed_count = function->direct_min + function->direct_span - 1;

    if (frame->argc <= fixed_count || !function->direct_span || function->is_builtin ||
        (frame->flags & (FRAME_NAMED_EXTRAS | FRAME_EXTRA_ARGUMENTS | FRAME_SPARE_ARGUMENT)) ||
        (const char *)frame >= vm->stack.limit)
        return enter_in_full(vm, frame);

    vm->frame = frame->caller;
    if (frame->argc == fixed_count + 1 && !value_is_counted(frame->cells[fixed_count])) {
        value_store(&frame_extras(frame)->spare, value_load(&frame->cells[fixed_count]));
        frame->flags |= FRAME_SPARE_ARGUMENT;
        return function->entry;
    }
    Array *rest = collect_arguments(vm, frame, fixed_count);
    frame_extras(frame)->arguments = rest;
    frame->flags |= FRAME_EXTRA_ARGUMENTS;
    return function->entry;
}

void frame_leave(Vm *vm, Frame *frame)
{
    VariableTable *variables = frame_variable_table(frame);
    bool is_pseudomain = frame->function->info->flags & FUNC_PSEUDOMAIN;
    const Value *end = frame_cell(frame, frame->function->code->layout.starts[AREA_COUNTED + 1]);

    vm->frame = frame;
    frame->flags |= FRAME_LEAVING;
    if (variables && is_pseudomain && variables->frame == frame)
        variables_detach(vm, variables);
    else if (variables && is_pseudomain)
        variables_take_back(vm, variables, frame);
    for (Value *cell = frame->cells; cell < end; cell++)
        value_replace_take(vm->cx, cell, VALUE_UNINIT);
    if (variables && !is_pseudomain)
        variables_free(vm, variables);
    if (frame->flags & FRAME_EXTRA_ARGUMENTS)
        array_release(vm->cx, frame_extras(frame)->arguments);
    value_release(vm->cx, frame->self);
    vm->frame = frame->caller;
}

/* Named arguments may leave gaps, or match no parameter. */
static bool has_only_positional_arguments(const Frame *frame)
{
    for (uint32_t i = 0; i < frame->argc; i++) {
        if (frame->cells[i].tag == KIND_UNINIT)
            return false;
    }
    return !(frame->flags & FRAME_NAMED_EXTRAS);
}

Value frame_run(Vm *vm, Frame *frame)
{
    if (frame->function->forwards_to)
        frame_forward(vm, frame);
    if (frame->function->native)
        return native_invoke(vm, frame);
    frame->flags |= FRAME_ENTRY;
    if (frame_may_start_at_entry(vm, frame) && has_only_positional_arguments(frame))
        return run_frame_at_entry(vm, frame);
    return run_frame_at(vm, frame, frame_enter(vm, frame));
}
