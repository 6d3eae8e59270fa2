#include "repr/declaration_check.h"

#include "bytecode/repo.h"
#include "bytecode/schema.h"

typedef struct Checker {
    const Unit *unit;
    Arena scratch;
    Diagnostic *error;
} Checker;

static bool fail_in(const Checker *checker, const char *what, const String *name, uint32_t line)
{
    if (!checker->error->range.line)
        checker->error->range = (SourceRange){line, 1, line, 1};
    return fail_within(checker->error, "%s %s", what, name->data);
}

/* Records */

/* NULL for the pseudomain, which stands for "none", and for an index that the emitter will refuse. */
static const Func *function_at(const Checker *checker, uint32_t index)
{
    return index && index < checker->unit->functions.count ? checker->unit->functions.items[index] : NULL;
}

static bool check_constraint(const Constraint *constraint, Diagnostic *error)
{
    bool admits_something = constraint->kinds || constraint->flags || constraint->classes.count;

    VEC_EACH (intersection, constraint->classes) {
        if (!intersection->count)
            return fail(error, "an intersection has no class");
    }
    if (constraint->kinds & ~(KindMask)MAY_BE_ANY)
        return fail(error, "uninit and ref cannot be declared");
    if (!constraint->spelling)
        return !admits_something || fail(error, "it has no spelling");
    return admits_something || fail(error, "it has a spelling, but no kinds, flags or classes");
}

static bool check_initializer(const Checker *checker, const Initializer *initializer)
{
    const Func *func = function_at(checker, initializer->function);

    return !func || ((func->info.flags & FUNC_INITIALIZER) && !func->info.params.count) ||
           fail(checker->error, "function %s is not an initializer without parameters", func->info.name->data);
}

static bool check_visibility(uint32_t modifiers, Diagnostic *error)
{
    return (__builtin_popcount(modifiers & MOD_VISIBILITY) == 1 &&
            __builtin_popcount(modifiers & MOD_SET_VISIBILITY) <= 1) ||
           fail(error, "it needs exactly one visibility");
}

static bool check_record(const Checker *checker, SchemaId schema, const void *record);

static bool check_item(const Checker *checker, const Field *field, const void *item)
{
    if (field->kind == FIELD_NAME)
        return *(String *const *)item || fail(checker->error, "it is not set");
    return field->kind != FIELD_RECORD || check_record(checker, field->schema, item);
}

static bool check_record(const Checker *checker, SchemaId schema, const void *record)
{
    SCHEMA_EACH (field, schema) {
        for (uint32_t i = 0; i < field_count(field, record); i++) {
            if (!check_item(checker, field, field_item(field, record, i)))
                return field->is_list ? fail_within(checker->error, "%s[%u]", field_keyword(field), i)
                                      : fail_within(checker->error, "%s", field_keyword(field));
        }
    }
    if (schema == SCHEMA_CONSTRAINT)
        return check_constraint(record, checker->error);
    return schema != SCHEMA_INITIALIZER || check_initializer(checker, record);
}

static bool note_name(Checker *checker, NameMap *seen, const String *name, const char *what)
{
    void **place = name_map_place(&checker->scratch, seen, string_slice(name));

    if (*place)
        return fail(checker->error, "%s %s is defined twice", what, name->data);
    *place = (void *)name;
    return true;
}

/* Classes */

static bool check_hooks(const Checker *checker, uint32_t class, const PropertyInfo *property)
{
    for (HookKind kind = HOOK_GET; kind < HOOK_COUNT; kind++) {
        const Func *hook = function_at(checker, property->hooks[kind]);
        if (hook && (hook->class != class || hook->info.params.count != (kind == HOOK_SET)))
            return fail(checker->error, "function %s cannot be its hook", hook->info.name->data);
    }
    return true;
}

static bool check_members(Checker *checker, uint32_t index, const ClassInfo *class)
{
    NameMap constants = {0}, properties = {0}, methods = {.folds_case = true};

    VEC_EACH (constant, class->constants) {
        if (!note_name(checker, &constants, constant->name, "constant"))
            return false;
        if (!check_visibility(constant->modifiers, checker->error))
            return fail_in(checker, "constant", constant->name, constant->line);
    }
    VEC_EACH (property, class->properties) {
        if (!note_name(checker, &properties, property->name, "property"))
            return false;
        if (!check_visibility(property->modifiers, checker->error) || !check_hooks(checker, index, property))
            return fail_in(checker, "property", property->name, property->line);
    }
    VEC_EACH (each, class->methods) {
        const Func *method = function_at(checker, *each);
        if (method && !note_name(checker, &methods, method->info.name, "method"))
            return false;
    }
    return true;
}

static bool check_class(Checker *checker, uint32_t index, const ClassInfo *class)
{
    bool has_sound_base =
        class->kind == CLASS_ENUM && (class->enum_base == MAY_BE_INT || class->enum_base == MAY_BE_STRING);

    if (class->flags & CLASS_NATIVE)
        return fail(checker->error, "only a class of the system library can be native");
    if (class->enum_base && !has_sound_base)
        return fail(checker->error, "only an enum has a base, which is int or string");
    if ((class->flags & CLASS_ANONYMOUS) && class->hoisting != HOIST_NEVER)
        return fail(checker->error, "an anonymous class cannot be hoisted");
    return check_record(checker, SCHEMA_CLASS, class) && check_members(checker, index, class);
}

static void note_needs(Checker *checker, NameMap *needed, const ClassInfo *class, const StringList *names)
{
    VEC_EACH (name, *names) {
        if (*name)
            *name_map_place(&checker->scratch, needed, string_slice(*name)) = (void *)class;
    }
}

/* Classes are hoisted in order, and one that cannot be linked then is skipped without a word. */
static bool check_hoisting_order(Checker *checker)
{
    NameMap needed = {.folds_case = true};

    VEC_EACH (each, checker->unit->classes) {
        ClassInfo *class = *each;
        const ClassInfo *earlier = name_map_find(&needed, string_slice(class->name));

        if (earlier) {
            fail(checker->error, "it is hoisted, so it must come after %s", class->name->data);
            return fail_in(checker, "class", earlier->name, earlier->line);
        }
        if (class->hoisting == HOIST_ALWAYS) {
            note_needs(checker, &needed, class, &(StringList){&class->parent, 1, 1});
            note_needs(checker, &needed, class, &class->interfaces);
            note_needs(checker, &needed, class, &class->traits);
        }
    }
    return true;
}

static bool check_classes(Checker *checker)
{
    NameMap hoisted = {.folds_case = true};

    for (uint32_t i = 0; i < checker->unit->classes.count; i++) {
        const ClassInfo *class = checker->unit->classes.items[i];
        if (!check_class(checker, i, class))
            return fail_in(checker, "class", class->name, class->line);
        if (class->hoisting != HOIST_NEVER && !note_name(checker, &hoisted, class->name, "class"))
            return false;
    }
    return true;
}

/* Functions */

static bool check_role(const Func *func, Diagnostic *error)
{
    const FuncInfo *info = &func->info;
    uint32_t roles = info->flags & (FUNC_PSEUDOMAIN | FUNC_CLOSURE | FUNC_INITIALIZER);

    if (__builtin_popcount(roles) + (func->class != NO_INDEX) > 1 || (func->index && (roles & FUNC_PSEUDOMAIN)))
        return fail(error, "it can be only one of the top-level code, a method, a closure and an initializer");
    if ((info->flags & FUNC_HOISTED) && (roles || func->class != NO_INDEX))
        return fail(error, "only a named function can be hoisted");
    if (!func->index && (info->params.count || (info->flags & FUNC_GENERATOR)))
        return fail(error, "top-level code has no parameters, and is no generator");
    if (info->captures.count && !(roles & FUNC_CLOSURE))
        return fail(error, "only a closure has captures");
    if (function_has_body(info))
        return func->blocks.count || fail(error, "it has no blocks, and is neither native nor abstract");
    if (roles || ((info->modifiers & MOD_ABSTRACT) && func->class == NO_INDEX))
        return fail(error, "it needs a body");
    return !func->blocks.count || fail(error, "it is native or abstract, but has blocks");
}

static bool check_frame(Checker *checker, const Func *func)
{
    const FuncInfo *info = &func->info;
    NameMap names = {0};

    for (uint32_t i = info->required_count; i < info->params.count && function_has_body(info); i++) {
        if (func->default_entries.items[i] == NO_INDEX && !(info->params.items[i].flags & PARAM_VARIADIC))
            return fail(checker->error, "the optional parameter %s has no DV entry", info->params.items[i].name->data);
    }
    VEC_EACH (local, func->locals) {
        if (local->name && !note_name(checker, &names, local->name, "local"))
            return false;
    }
    return true;
}

static bool check_function(Checker *checker, const Func *func)
{
    return check_role(func, checker->error) && check_record(checker, SCHEMA_FUNCTION, &func->info) &&
           (func->class == NO_INDEX || check_visibility(func->info.modifiers, checker->error)) &&
           check_frame(checker, func);
}

static bool check_functions(Checker *checker)
{
    NameMap hoisted = {.folds_case = true};

    VEC_EACH (func, checker->unit->functions) {
        const FuncInfo *info = &(*func)->info;
        if (!check_function(checker, *func))
            return fail_in(checker, "function", info->name, info->line);
        if ((info->flags & FUNC_HOISTED) && !note_name(checker, &hoisted, info->name, "function"))
            return false;
    }
    return true;
}

/* The unit */

static bool check_head(const Checker *checker)
{
    const UnitInfo *info = &checker->unit->info;

    if (info->flags & UNIT_SYSTEM)
        return fail(checker->error, "a program's unit cannot be a part of the system library");
    for (uint32_t i = 0; i < info->constants.count; i++) {
        if (!check_record(checker, SCHEMA_CONSTANT, &info->constants.items[i]))
            return fail_within(checker->error, "constant[%u]", i);
    }
    return check_record(checker, SCHEMA_UNIT, info);
}

bool unit_check_declarations(const Unit *unit, Diagnostic *error)
{
    Checker checker = {.unit = unit, .error = error};
    bool is_sound =
        check_head(&checker) && check_classes(&checker) && check_hoisting_order(&checker) && check_functions(&checker);

    arena_free(&checker.scratch);
    return is_sound;
}
