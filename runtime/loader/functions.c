/* runtime/loader/functions.c: the table of functions: finding, declaring and disabling them. */
#include "runtime/loader/tables.h"
#include "runtime/startup/fallbacks.h"
#include "runtime/vm/errors.h"

static Function *find_builtin_function(Vm *vm, Slice name)
{
    NameMap *known = &vm->declarations->builtin_functions;
    Function *function = name_map_find(known, name);
    uint32_t index;
    SourceUnit *unit = function ? NULL : system_symbol(vm, SYMBOL_FUNCTION, name, &index);

    if (unit) {
        function = unit_make_function(vm, unit, index);
        *name_map_place(&vm->arena, known, string_slice(function->name)) = function;
    }
    return function;
}

Function *function_find(Vm *vm, Slice name, bool for_system)
{
    Function *function = for_system ? NULL : name_map_find(&vm->declarations->functions, name);

    if (function)
        return function;
    function = find_builtin_function(vm, name);
    return function && (for_system || !(function->modifiers & MOD_HIDDEN)) ? function : NULL;
}

Function *function_named(Vm *vm, const String *name)
{
    Function **recent = &vm->declarations->recent_functions[string_hash(name) % RECENT_NAMES];

    if (!*recent || !string_equal((*recent)->name, name)) {
        /* "Class::method" comes here first too, and a search that fails is the dearest. */
        if (memchr(name->data, ':', name->length))
            return NULL;
        Function *function = function_find(vm, slice_from(string_slice(name), name->data[0] == '\\'), false);
        if (!function)
            return NULL;
        *recent = function;
    }
    return *recent;
}

void functions_disable(Vm *vm, const String *names)
{
    for (const char *rest = names->data; *(rest += strspn(rest, ", "));) {
        Slice name = {rest, strcspn(rest, ", ")};
        Function *function = find_builtin_function(vm, name);

        if (slice_equal(name, SLICE("exit")) || slice_equal(name, SLICE("die")))
            diagnose(vm->cx, E_WARNING, "Cannot disable function %.*s()", SLICE_ARGS(name));
        else if (function)
            function->modifiers |= MOD_HIDDEN;
        rest += name.length;
    }
}

static bool is_disabled_builtin(Vm *vm, const String *name)
{
    const Function *builtin = name_map_find(&vm->declarations->builtin_functions, string_slice(name));

    return builtin && (builtin->modifiers & ~builtin->info->modifiers & MOD_HIDDEN);
}

void function_add(Vm *vm, Function *function)
{
    fallbacks_settle(vm, function->name);
    *name_map_place(&vm->arena, &vm->declarations->functions, string_slice(function->name)) = function;
}

void function_declare(Vm *vm, SourceUnit *unit, uint32_t index)
{
    Function *function = unit_function(vm, unit, index, NULL);
    const Function *old = function_find(vm, string_slice(function->name), false);
    uint32_t line = function->info->line;

    if ((vm->declarations->unit_flags & UNIT_KNOWS_BUILTINS) && is_disabled_builtin(vm, function->name))
        diagnose_at(vm, E_COMPILE_ERROR, unit->path, line,
                    "Cannot replace the disabled function %s(): give disable_functions to the build too",
                    function->name->data);
    if (old && old->is_builtin)
        diagnose_at(vm, E_COMPILE_ERROR, unit->path, line, "Cannot redeclare function %s()", function->name->data);
    if (old)
        diagnose_at(vm, E_COMPILE_ERROR, unit->path, line,
                    "Cannot redeclare function %s() (previously declared in %s:%u)", function->name->data,
                    function_file(old)->data, old->info->line);
    function_add(vm, function);
}
