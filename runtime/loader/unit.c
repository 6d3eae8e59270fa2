/* runtime/loader/unit.c: reading units, and the functions and classes in them. */
#include "bytecode/partial_reads.h"
#include "model/system.h"
#include "runtime/loader/tables.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/native.h"

void declarations_start(Vm *vm)
{
    Declarations *tables = vm->declarations = ARENA_NEW(&vm->arena, Declarations);

    tables->functions.folds_case = tables->builtin_functions.folds_case = true;
    tables->classes.folds_case = tables->builtin_classes.folds_case = true;
    tables->program.repo = vm->options.repo;
    classes_start(vm);
}

SourceUnit *source_unit_read(Vm *vm, Repo *repo, uint32_t index, Arena *arena)
{
    Diagnostic error = {0};
    StoredUnit *stored = repo_read_unit(repo, index, arena, &error);

    if (!stored)
        fatal_damage(vm, &error);
    if (repo == vm->options.repo)
        unit_skip_comments(stored);
    SourceUnit *unit = ARENA_NEW(arena, SourceUnit);
    unit->stored = stored;
    unit->path = stored->info.path;
    vm->declarations->unit_flags |= stored->info.flags;
    unit->classes = ARENA_ARRAY(arena, Class *, stored->class_count);
    return unit;
}

SourceUnit *shelf_unit(Vm *vm, UnitShelf *shelf, uint32_t index)
{
    if (!shelf->units)
        shelf->units = ARENA_ARRAY(&vm->arena, SourceUnit *, repo_unit_count(shelf->repo));
    if (!shelf->units[index])
        shelf->units[index] = source_unit_read(vm, shelf->repo, index, &vm->arena);
    return shelf->units[index];
}

static UnitShelf *system_shelf(Vm *vm)
{
    UnitShelf *shelf = &vm->declarations->system;

    if (!shelf->repo)
        shelf->repo = system_repo();
    return shelf;
}

SourceUnit *system_symbol(Vm *vm, SymbolKind kind, Slice name, uint32_t *index)
{
    UnitShelf *shelf = system_shelf(vm);
    Diagnostic error = {0};
    Symbol symbol;

    if (!repo_find_symbol(shelf->repo, kind, name, &symbol, &error))
        fatal_damage(vm, &error);
    *index = symbol.index;
    return symbol.unit == NO_INDEX ? NULL : shelf_unit(vm, shelf, symbol.unit);
}

/* NULL for a hidden one, and for a function that is a method or has no name. */
static String *system_name_at(Vm *vm, SourceUnit *unit, SymbolKind kind, uint32_t index)
{
    Diagnostic error = {0};
    uint32_t found;

    if (kind == SYMBOL_CLASS) {
        const ClassInfo *class = unit_class_info(vm, unit, index);
        return class->modifiers & MOD_HIDDEN || class->flags & CLASS_ANONYMOUS ? NULL : class->name;
    }
    if (kind == SYMBOL_CONSTANT) {
        const ConstantInfo *constant = unit_read_constant(unit->stored, index, &error);
        if (!constant)
            fatal_damage(vm, &error);
        return constant->modifiers & MOD_HIDDEN ? NULL : constant->name;
    }
    const FuncInfo *function = unit_read_function(unit->stored, index, &error);
    if (!function)
        fatal_damage(vm, &error);
    bool is_listed = function_is_named(function) && !(function->modifiers & MOD_HIDDEN) &&
                     system_symbol(vm, kind, string_slice(function->name), &found) == unit && found == index;
    return is_listed && function_find(vm, string_slice(function->name), false) ? function->name : NULL;
}

Array *system_names(Vm *vm, SymbolKind kind)
{
    UnitShelf *shelf = system_shelf(vm);
    Array *names = array_new(vm->cx, 0);

    for (uint32_t i = 0; i < repo_unit_count(shelf->repo); i++) {
        SourceUnit *unit = shelf_unit(vm, shelf, i);
        const uint32_t counts[] = {[SYMBOL_FUNCTION] = unit->stored->function_count,
                                   [SYMBOL_CLASS] = unit->stored->class_count,
                                   [SYMBOL_CONSTANT] = unit->stored->constant_count};
        for (uint32_t index = 0; index < counts[kind]; index++) {
            const String *name = system_name_at(vm, unit, kind, index);
            if (name)
                array_append_take(vm->cx, names, value_string(name));
        }
    }
    return names;
}

Function *unit_make_function(Vm *vm, SourceUnit *unit, uint32_t index)
{
    Diagnostic error = {0};
    const FuncInfo *info = unit_read_function(unit->stored, index, &error);

    if (!info)
        fatal_damage(vm, &error);
    Function *function = function_new(unit->stored->arena, info, unit, index);
    function->is_builtin = unit->stored->repo == vm->declarations->system.repo;
    if (function->is_builtin && (info->flags & FUNC_NATIVE))
        function->native = system_native_function(unit->stored->index, index);
    else if (info->flags & FUNC_NATIVE)
        function->native = vm->options.call_host ? vm->options.call_host : native_refuse_unbound;
    if (function->native && vm->options.evaluation)
        function->native = vm->options.evaluation->guard(function);
    return function;
}

const ClassInfo *unit_class_info(Vm *vm, SourceUnit *unit, uint32_t index)
{
    Diagnostic error = {0};
    const ClassInfo *info = unit_read_class(unit->stored, index, &error);

    if (!info)
        fatal_damage(vm, &error);
    return info;
}

Function *unit_function(Vm *vm, SourceUnit *unit, uint32_t index, Class *scope)
{
    if (!unit->functions)
        unit->functions = ARENA_ARRAY(unit->stored->arena, Function *, unit->stored->function_count);

    Function **variant = &unit->functions[index];
    while (*variant && (*variant)->scope != scope)
        variant = &(*variant)->next_variant;
    if (!*variant) {
        *variant = unit_make_function(vm, unit, index);
        (*variant)->scope = scope;
    }
    return *variant;
}

Value initializer_evaluate(Vm *vm, const Initializer *initializer, SourceUnit *unit, Class *scope)
{
    if (!initializer->function)
        return initializer->value.tag == KIND_UNINIT ? VALUE_NULL : initializer->value;
    return vm_call_function(vm, unit_function(vm, unit, initializer->function, scope),
                            scope ? value_class(scope) : VALUE_UNINIT, NULL, 0);
}

String *function_file(const Function *function)
{
    return function->info->original_file ? function->info->original_file : function->unit->path;
}
