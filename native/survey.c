#include "native/survey.h"

#include "preeval/guard.h"
#include "runtime/loader/tables.h"
#include "runtime/vm/evaluation.h"

enum {
    MOST_ANCESTORS = 100,
    MEMORY_BUDGET = 1 << 30
};

typedef struct Survey {
    Vm *vm;
    Arena *arena;
    VEC(Function *) functions;
} Survey;

static _Noreturn void stop(Vm *vm, UNUSED Obstacle obstacle, UNUSED const char *what)
{
    vm_abandon(vm);
}

static void ignore_global(UNUSED Vm *vm, UNUSED const String *name)
{
}

static SourceUnit *unit_declaring(Vm *vm, SymbolKind kind, const String *name, uint32_t *index)
{
    Diagnostic error = {0};
    Symbol symbol = {NO_INDEX, 0};

    repo_find_symbol(vm->options.repo, kind, string_slice(name), &symbol, &error);
    diagnostic_free(&error);
    *index = symbol.index;
    return symbol.unit == NO_INDEX ? NULL : shelf_unit(vm, &vm->declarations->program, symbol.unit);
}

static void declare_class(Vm *vm, String *name, unsigned depth)
{
    uint32_t index;
    SourceUnit *unit = class_find(vm, string_slice(name)) ? NULL : unit_declaring(vm, SYMBOL_CLASS, name, &index);

    if (!unit || depth > MOST_ANCESTORS)
        return;
    const ClassInfo *info = unit_class_info(vm, unit, index);
    if (info->parent)
        declare_class(vm, info->parent, depth + 1);
    VEC_EACH (interface, info->interfaces)
        declare_class(vm, *interface, depth + 1);
    VEC_EACH (trait, info->traits)
        declare_class(vm, *trait, depth + 1);
    if (!class_find(vm, string_slice(name)))
        class_declare_again(vm, unit, index, info->name);
}

static void declare_class_protected(Vm *vm, void *name)
{
    declare_class(vm, name, 0);
}

static void prepare_class(Vm *vm, void *class)
{
    class_prepare(vm, class);
    VEC_EACH (constant, ((Class *)class)->constants.entries) {
        if (!vm_threw(vm))
            class_constant_value(vm, constant->value);
    }
    vm->cx->exception = NULL;
}

static void declare_unit(Vm *vm, SourceUnit *unit)
{
    Diagnostic error = {0};
    uint32_t found;

    for (uint32_t index = 0; index < unit->stored->function_count; index++) {
        const FuncInfo *info = unit_read_function(unit->stored, index, &error);
        if (info && function_is_named(info) && unit_declaring(vm, SYMBOL_FUNCTION, info->name, &found) == unit &&
            found == index && !function_find(vm, string_slice(info->name), false))
            function_add(vm, unit_function(vm, unit, index, NULL));
    }
    diagnostic_free(&error);
    VEC_EACH (constant, unit->stored->info.constants) {
        if (!constant->value.function && !constant_lookup(vm, string_slice(constant->name)))
            constant_add_take(vm, constant->name, constant, unit, constant->value.value);
    }
    for (uint32_t index = 0; index < unit->stored->class_count; index++) {
        const ClassInfo *info = unit_class_info(vm, unit, index);
        if (!(info->flags & CLASS_ANONYMOUS))
            vm_protect(vm, declare_class_protected, info->name);
    }
}

static void add_function(Survey *survey, Function *function)
{
    if (function->code || function->is_builtin || !function_has_body(function->info) ||
        (function->info->flags & FUNC_INITIALIZER))
        return;
    function_load_code(survey->vm, function);
    VEC_PUSH(survey->arena, survey->functions, function);
}

/* As their first run would. */
static void resolve_fallbacks(Vm *vm, const Code *code)
{
    for (uint32_t index = 0; index < code->body->code.count; index++) {
        const Instruction *instruction = &code->body->code.items[index];
        const Immediate *imm = instruction->imm;
        Step *step = &code->steps[index];

        if (instruction->op == OP_PushFunction && !step->site->function && imm[1].string)
            step->site->function = function_find(vm, string_slice(imm[1].string), false);
        if (instruction->op == OP_Constant && imm[1].string && !constant_find(vm, imm[0].string))
            step->constant = constant_find(vm, imm[1].string);
    }
}

/* Lowering a function has made those of its closures, which come later in the unit. */
static void add_unit_functions(Survey *survey, SourceUnit *unit)
{
    unit_function(survey->vm, unit, 0, NULL);
    for (uint32_t count = UINT32_MAX; count != survey->functions.count;) {
        count = survey->functions.count;
        for (uint32_t index = 0; index < unit->stored->function_count; index++) {
            for (Function *variant = unit->functions[index]; variant; variant = variant->next_variant)
                add_function(survey, variant);
        }
    }
}

SpecimenList survey_program(Vm *vm, Arena *arena)
{
    Evaluation evaluation = {
        .stop = stop, .guard = guard_builtin, .use_global = ignore_global, .memory_budget = MEMORY_BUDGET};
    UnitShelf *shelf = &vm->declarations->program;
    uint32_t unit_count = repo_unit_count(shelf->repo);
    Survey survey = {vm, arena, {0}};
    SpecimenList specimens = {0};

    vm->options.evaluation = &evaluation;
    for (uint32_t index = 0; index < unit_count; index++)
        declare_unit(vm, shelf_unit(vm, shelf, index));
    for (uint32_t i = 0; i < vm->declarations->classes.entries.count; i++)
        vm_protect(vm, prepare_class, vm->declarations->classes.entries.items[i].value);
    vm->options.evaluation = NULL;

    for (uint32_t i = 0; i < vm->declarations->classes.entries.count; i++) {
        const Class *class = vm->declarations->classes.entries.items[i].value;
        VEC_EACH (method, class->methods.entries) {
            if (class->kind != CLASS_TRAIT)
                add_function(&survey, method->value);
        }
    }
    for (uint32_t index = 0; index < unit_count; index++)
        add_unit_functions(&survey, shelf_unit(vm, shelf, index));
    VEC_EACH (function, survey.functions) {
        resolve_fallbacks(vm, (*function)->code);
        VEC_PUSH(arena, specimens, specimen_of(vm, *function, arena));
    }
    return specimens;
}
