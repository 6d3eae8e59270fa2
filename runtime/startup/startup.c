#include "runtime/startup/startup.h"

#include "runtime/loader/tables.h"
#include "runtime/startup/restore.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/interpreter.h"
#include "runtime/vm/step/run.h"
#include "runtime/vm/variables.h"

static void set_global_take(Vm *vm, Slice name, Value value)
{
    String *key = string_new(vm->cx, name);

    value_replace_take(vm->cx, variable_place(vm, &vm->globals, key), value);
    string_release(vm->cx, key);
}

void startup_set_arguments(Vm *vm)
{
    Array *arguments = array_new(vm->cx, (size_t)vm->argc);

    for (int i = 0; i < vm->argc; i++)
        array_append_take(vm->cx, arguments, value_text(vm->cx, slice_of(vm->argv[i])));
    set_global_take(vm, SLICE("argv"), value_array(arguments));
    set_global_take(vm, SLICE("argc"), value_int(vm->argc));
}

static void begin_stage(Vm *vm, uint32_t stage, const Function *function)
{
    if (vm->options.evaluation) {
        vm->options.evaluation->stage = stage;
        vm->options.evaluation->outermost = function;
    }
}

/* One that is not declared yet has its file required first. NULL after throwing. */
static Function *find_initializer(Vm *vm, Slice name)
{
    Diagnostic error = {0};
    Symbol symbol = {.unit = NO_INDEX};

    if (!function_find(vm, name, false) && !repo_find_symbol(vm->options.repo, SYMBOL_FUNCTION, name, &symbol, &error))
        fatal_damage(vm, &error);
    if (symbol.unit != NO_INDEX) {
        const SourceUnit *unit = shelf_unit(vm, &vm->declarations->program, symbol.unit);
        value_release(vm->cx, unit_include(vm, NULL, REQUIRE_ONCE, value_string(unit->path)));
    }
    Function *function = function_find(vm, name, false);
    if (!function && !vm_threw(vm))
        throw_error(vm->cx, "Error", "Call to undefined function %.*s()", SLICE_ARGS(name));
    return vm_threw(vm) ? NULL : function;
}

static void call_initializer(Vm *vm, Slice name, uint32_t stage)
{
    Function *function = find_initializer(vm, name);
    const Op *entry;

    begin_stage(vm, stage, function);
    if (function && function->native) {
        value_release(vm->cx, vm_call_function(vm, function, VALUE_UNINIT, NULL, 0));
        return;
    }
    Frame *frame = function ? vm_enter_function(vm, function, VALUE_UNINIT, &entry) : NULL;
    if (frame && entry && vm->options.evaluation)
        vm->options.evaluation->enter(vm, frame);
    Value result = frame ? interpret(vm, frame, entry) : VALUE_NULL;
    begin_stage(vm, stage, NULL);
    value_release(vm->cx, result);
}

static Slice next_name(Slice *names)
{
    Slice name = {names->data, strnlen(names->data, names->length)};

    *names = slice_from(*names, MIN(name.length + 1, names->length));
    return name;
}

Value startup_run(Vm *vm, SourceUnit *entry, uint32_t first)
{
    uint32_t stage = 0;

    for (Slice names = stored_initializers(vm); names.length && !vm_threw(vm); stage++) {
        Slice name = next_name(&names);
        if (stage >= first)
            call_initializer(vm, name, stage);
    }
    if (stage < first)
        return VALUE_NULL;
    if (vm->options.evaluation)
        begin_stage(vm, stage, unit_function(vm, entry, 0, NULL));
    Value result = unit_run_top_level(vm, entry, NULL);
    begin_stage(vm, stage, NULL);
    return result;
}

/* Runs the frame to its end, from the instruction after the one that it is at. */
static Value finish_frame(Vm *vm, Frame *frame)
{
    Value result;
    const Op *op = run_steps(vm, frame, (uint32_t)(frame_step(frame) - frame->function->code->steps) + 1, &result);

    return op || result.tag == KIND_UNINIT ? interpret(vm, frame, op) : result;
}

/* The frame is at an Include, whose file has ended. */
static Value finish_includer(Vm *vm, Frame *frame, Value included)
{
    variables_attach(vm, frame_variable_table(frame), frame);
    if (vm_threw(vm)) {
        value_release(vm->cx, included);
        return interpret(vm, frame, NULL);
    }
    value_store(frame_cell(frame, frame_step(frame)->base), included);
    return finish_frame(vm, frame);
}

bool startup_resume(Vm *vm)
{
    Restored restored;

    if (!stored_heap_restore(vm, true, &restored))
        return false;
    if (!restored.has_arguments)
        startup_set_arguments(vm);

    Value result = finish_frame(vm, vm->frame);
    while (vm->frame)
        result = finish_includer(vm, vm->frame, result);
    value_release(vm->cx, result);

    SourceUnit *entry = shelf_unit(vm, &vm->declarations->program, repo_entry_unit(vm->options.repo));
    value_release(vm->cx, startup_run(vm, entry, restored.stage + 1));
    return true;
}
