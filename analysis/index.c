#include "analysis/index.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"

static void survey_task(void *context, size_t at)
{
    Index *index = context;
    unit_survey(index, &index->units.items[at]);
}

/* The system's unit that declares the name, or NULL. `read` has those that have been read so far. */
static StoredUnit *read_system_unit(Index *index, StoredUnit **read, SymbolKind kind, const String *name,
                                    Symbol *symbol)
{
    Repo *system = index->options.system;
    Diagnostic ignored = {0};
    bool is_found = repo_find_symbol(system, kind, string_slice(name), symbol, &ignored) && symbol->unit != NO_INDEX;

    if (is_found && !read[symbol->unit])
        read[symbol->unit] = repo_read_unit(system, symbol->unit, &index->arena, &ignored);
    diagnostic_free(&ignored);
    return is_found ? read[symbol->unit] : NULL;
}

static const FuncInfo *read_builtin(Index *index, StoredUnit **read, const String *name)
{
    Diagnostic ignored = {0};
    Symbol symbol;
    StoredUnit *unit = read_system_unit(index, read, SYMBOL_FUNCTION, name, &symbol);
    const FuncInfo *info = unit ? unit_read_function(unit, symbol.index, &ignored) : NULL;

    diagnostic_free(&ignored);
    return info && !(info->modifiers & MOD_HIDDEN) ? info : NULL;
}

static void find_builtin_constant(Index *index, StoredUnit **read, const String *name)
{
    Diagnostic ignored = {0};
    Symbol symbol;
    StoredUnit *unit = read_system_unit(index, read, SYMBOL_CONSTANT, name, &symbol);
    const ConstantInfo *info = unit ? unit_read_constant(unit, symbol.index, &ignored) : NULL;

    diagnostic_free(&ignored);
    if (info)
        *name_map_place(&index->arena, &index->builtin_constants, string_slice(name)) = (void *)info;
}

/* Such a program only runs with disable_functions, so nothing is known of any builtin. */
static bool entry_replaces_builtin(Index *index, StoredUnit **read)
{
    VEC_EACH (hoisted, index->entry->hoisted_functions.entries) {
        if (read_builtin(index, read, ((const IndexedFunc *)hoisted->value)->func->info.name))
            return true;
    }
    return false;
}

static void find_builtins(Index *index)
{
    StoredUnit **read = ARENA_ARRAY(&index->arena, StoredUnit *, repo_unit_count(index->options.system));

    if (index->entry && entry_replaces_builtin(index, read)) {
        index->options.system = NULL;
        return;
    }
    VEC_EACH (unit, index->units) {
        VEC_EACH (named, unit->constant_names.entries) {
            if (!find_exactly(&index->builtin_constants, named->value))
                find_builtin_constant(index, read, named->value);
        }
        VEC_EACH (called, unit->called_names.entries) {
            const String *name = called->value;
            if (name_map_find(&index->builtins, string_slice(name)))
                continue;
            const FuncInfo *info = read_builtin(index, read, name);
            if (info)
                *name_map_place(&index->arena, &index->builtins, string_slice(name)) = (void *)info;
        }
    }
}

static void declare_function(Index *index, NameMap *names, IndexedFunc *func)
{
    IndexedFunc **first = (IndexedFunc **)name_map_place(&index->arena, names, string_slice(func->func->info.name));

    if (*first)
        func->is_ambiguous = (*first)->is_ambiguous = true;
    else
        *first = func;
}

static void declare_class(Index *index, IndexedClass *class)
{
    IndexedClass **first =
        (IndexedClass **)name_map_place(&index->arena, &index->classes, string_slice(class->info->name));

    class->namesake = *first;
    *first = class;
}

static void declare_all(Index *index)
{
    VEC_EACH (unit, index->units) {
        VEC_EACH (func, unit->unit->functions) {
            if (function_is_named(&(*func)->info) && (*func)->class == NO_INDEX)
                declare_function(index, &index->functions, &unit->functions[(*func)->index]);
        }
        for (uint32_t i = 0; i < unit->unit->classes.count; i++) {
            if (!(unit->classes[i].info->flags & CLASS_ANONYMOUS))
                declare_class(index, &unit->classes[i]);
        }
    }
}

/* These run no user code but magic methods and those of interfaces, whose callers are never taken to be known. */
static bool only_converts(const FuncInfo *builtin)
{
    static const char names[][9] = {"count",  "sizeof",  "min",     "max",      "in_array", "implode", "join",
                                    "printf", "sprintf", "fprintf", "var_dump", "print_r",  "strval"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(names[i], builtin->name->data) == 0)
            return true;
    }
    return false;
}

/* Builtins that call back or write to objects, and so any builtin class, reach code by names that they are given. */
static bool keeps_seal(const Index *index, const IndexedUnit *unit)
{
    VEC_EACH (called, unit->called_names.entries) {
        const FuncInfo *builtin = name_map_find(&index->builtins, string_slice(called->value));
        if (builtin && !only_converts(builtin) &&
            (!(builtin->flags & FUNC_NATIVE) || (builtin->effects & (EFFECT_CALLS_BACK | EFFECT_WRITES_VM))))
            return false;
    }
    VEC_EACH (named, unit->class_names.entries) {
        if (!name_map_find(&index->classes, string_slice(named->value)))
            return false;
    }
    return !unit->is_reflective;
}

static bool may_rewrite_sources(const Index *index)
{
    static const char writers[][18] = {"file_put_contents", "fopen", "copy", "rename"};

    for (size_t i = 0; i < COUNT_OF(writers) && index->options.sources_may_change && index->units.count > 1; i++) {
        if (name_map_find(&index->builtins, slice_of(writers[i])))
            return true;
    }
    return false;
}

static bool is_builtin_class(const Index *index, const String *name)
{
    Diagnostic ignored = {0};
    Symbol symbol;
    bool was_read = repo_find_symbol(index->options.system, SYMBOL_CLASS, string_slice(name), &symbol, &ignored);

    diagnostic_free(&ignored);
    return !was_read || symbol.unit != NO_INDEX;
}

/* A parent that nothing declares can only be an alias, made by a call whose name was computed. */
static bool extends_alias(const Index *index, const IndexedUnit *unit)
{
    VEC_EACH (class, unit->unit->classes) {
        const String *parent = (*class)->parent;
        if (parent && !name_map_find(&index->classes, string_slice(parent)) && !is_builtin_class(index, parent))
            return true;
    }
    return false;
}

/* A namespace has no case, so names that differ only in theirs are taken to be one. */
static void declare_constants(Index *index)
{
    VEC_EACH (unit, index->units) {
        VEC_EACH (definition, unit->defined_constants) {
            ConstantDefinition **first =
                (ConstantDefinition **)name_map_place(&index->arena, &index->constants, string_slice(definition->name));
            if (*first)
                (*first)->value = VALUE_UNINIT;
            else
                *first = definition;
        }
    }
}

/* The runtime calls magic methods, and a trait's may get other names. */
static void declare_private_methods(Index *index, IndexedUnit *unit)
{
    for (IndexedFunc *func = unit->functions; func < unit->functions + unit->unit->functions.count; func++) {
        const FuncInfo *info = &func->func->info;
        if (func->class && func->class->info->kind != CLASS_TRAIT && (info->modifiers & MOD_PRIVATE) &&
            name_map_find(&func->class->methods, string_slice(info->name)) == func &&
            !slice_starts_with(string_slice(info->name), SLICE("__")))
            declare_function(index, &index->private_methods, func);
    }
}

static void judge_world(Index *index)
{
    const OptimizeOptions *options = &index->options;

    VEC_EACH (unit, index->units) {
        index->has_aliases |= unit->makes_aliases;
        if (!index->opening.unit)
            index->opening = unit->opening;
    }
    index->is_closed =
        options->level == OPTIMIZE_PROGRAM && options->system && !options->is_late &&
        (options->closed_world || (!index->opening.unit && !options->has_host && !may_rewrite_sources(index)));
    if (options->level == OPTIMIZE_PROGRAM && options->system && !options->is_late)
        declare_all(index);
    if (!index->is_closed)
        return;
    index->is_sealed = !options->has_host && !options->kept.count;
    VEC_EACH (unit, index->units) {
        index->is_sealed = index->is_sealed && keeps_seal(index, unit);
        index->has_aliases = index->has_aliases || extends_alias(index, unit);
    }
    if (!index->is_sealed)
        return;
    declare_constants(index);
    index->releases_quietly = true;
    VEC_EACH (unit, index->units) {
        index->releases_quietly &= !unit->has_finalizers;
        declare_private_methods(index, unit);
    }
}

Index *index_new(Program *program, const OptimizeOptions *options)
{
    Index *index = must_calloc(1, sizeof *index);

    index->options = *options;
    index->builtins.folds_case = index->functions.folds_case = index->classes.folds_case = true;
    index->constants.folds_case = index->private_methods.folds_case = true;
    VEC_ALLOCATE(&index->arena, index->units, program->units.count);
    for (uint32_t i = 0; i < program->units.count; i++) {
        const Unit *unit = index->units.items[i].unit = program->units.items[i];
        *name_map_place(&index->arena, &index->paths, string_slice(unit->info.path)) = &index->units.items[i];
    }
    if (options->level == OPTIMIZE_NOTHING)
        return index;
    if (program->entry && options->level == OPTIMIZE_PROGRAM && !options->has_host)
        index->entry = index_unit(index, program->entry);

    parallel_for(index->units.count, options->jobs, survey_task, index);
    if (options->system)
        find_builtins(index);
    judge_world(index);
    index_link_classes(index);
    return index;
}

void index_free(Index *index)
{
    VEC_EACH (unit, index->units)
        arena_free(&unit->arena);
    arena_free(&index->arena);
    free(index);
}

FoundFunction index_find_function(const Index *index, const IndexedUnit *asker, const String *name)
{
    Slice text = string_slice(name);
    uint32_t hash = hash_text_folded(text);
    FoundFunction found = {.func = name_map_find_hashed(&asker->hoisted_functions, text, hash), .is_declared = true};

    if (found.func ||
        (index->entry && (found.func = name_map_find_hashed(&index->entry->hoisted_functions, text, hash))) ||
        (found.builtin = name_map_find_hashed(&index->builtins, text, hash)))
        return found;

    if (!index->is_closed)
        return (FoundFunction){0};
    const IndexedFunc *first = name_map_find_hashed(&index->functions, text, hash);
    return (FoundFunction){.func = first && !first->is_ambiguous ? first : NULL, .is_absent = !first};
}

const IndexedFunc *index_likely_function(const Index *index, const IndexedUnit *asker, const String *name)
{
    const IndexedFunc *first = name_map_find(&index->functions, string_slice(name));

    return first && !first->is_ambiguous && !index_find_function(index, asker, name).is_declared ? first : NULL;
}

/* A sealed world does not call `define`. A builtin that is hidden, or has attributes, is not what it seems to be. */
FoundConstant index_find_constant(const Index *index, const String *name)
{
    const ConstantInfo *builtin = find_exactly(&index->builtin_constants, name);
    const ConstantDefinition *definition = name_map_find(&index->constants, string_slice(name));

    if (builtin) {
        bool is_plain =
            builtin->value.value.tag != KIND_UNINIT && !builtin->attributes.count && !(builtin->modifiers & MOD_HIDDEN);
        return is_plain ? (FoundConstant){.value = builtin->value.value, .is_builtin = true} : (FoundConstant){0};
    }
    if (definition)
        return (FoundConstant){.value = string_equal(definition->name, name) ? definition->value : VALUE_UNINIT};
    return (FoundConstant){.is_absent = index->is_sealed};
}

static IndexedClass *find_hoisted_class(const Index *index, const IndexedUnit *asker, const String *name)
{
    IndexedClass *class = name_map_find(&asker->hoisted_classes, string_slice(name));

    return class || !index->entry ? class : name_map_find(&index->entry->hoisted_classes, string_slice(name));
}

IndexedClass *index_find_class(const Index *index, const IndexedUnit *asker, const String *name)
{
    IndexedClass *class = find_hoisted_class(index, asker, name);

    if (class || !index->is_closed || index->has_aliases)
        return class;
    /* A polyfill declares a builtin's name, in code that never runs. */
    class = name_map_find(&index->classes, string_slice(name));
    return class && !class->namesake && !is_builtin_class(index, name) ? class : NULL;
}

bool index_class_is_declared(const Index *index, const IndexedUnit *asker, const IndexedClass *class)
{
    return class->info->hoisting == HOIST_ALWAYS && (class->unit == asker || class->unit == index->entry);
}

const IndexedClass *index_likely_class(const Index *index, const IndexedUnit *asker, const String *name)
{
    const IndexedClass *class = name_map_find(&index->classes, string_slice(name));

    return class && !class->namesake && !index_class_is_declared(index, asker, class) ? class : NULL;
}
