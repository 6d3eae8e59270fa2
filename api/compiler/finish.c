/* api/compiler/finish.c: ending the building of a unit: deriving what follows from the rest, and checking declarations.
 *
 * The emitter verifies code and encodable fields. These are the rules above that, which the PHP front end keeps by
 * construction and which the optimizer and the runtime rely on.
 */
#include "api/compiler/handles.h"
#include "bytecode/repo.h"
#include "bytecode/schema.h"
#include "repr/builder.h"

typedef struct Finisher {
    Unit *unit;
    Arena scratch;
    Diagnostic *error;
    bool *is_defined_by_code; /* for each function */
} Finisher;

/* Records */

/* NULL for the pseudomain, which stands for "none", and for an index that the emitter will refuse. */
static Func *function_at(const Finisher *finisher, uint32_t index)
{
    return index && index < finisher->unit->functions.count ? finisher->unit->functions.items[index] : NULL;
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

static bool check_initializer(const Finisher *finisher, const Initializer *initializer)
{
    const Func *func = function_at(finisher, initializer->function);

    return !func || ((func->info.flags & FUNC_INITIALIZER) && !func->info.params.count) ||
           fail(finisher->error, "function %s is not an initializer without parameters", func->info.name->data);
}

static bool settle_visibility(uint32_t *modifiers, Diagnostic *error)
{
    if (!(*modifiers & MOD_VISIBILITY))
        *modifiers |= MOD_PUBLIC;
    return (__builtin_popcount(*modifiers & MOD_VISIBILITY) == 1 &&
            __builtin_popcount(*modifiers & MOD_SET_VISIBILITY) <= 1) ||
           fail(error, "it has more than one visibility");
}

static bool check_record(const Finisher *finisher, SchemaId schema, const void *record);

static bool check_item(const Finisher *finisher, const Field *field, const void *item)
{
    if (field->kind == FIELD_NAME)
        return *(String *const *)item || fail(finisher->error, "it is not set");
    return field->kind != FIELD_RECORD || check_record(finisher, field->schema, item);
}

static bool check_record(const Finisher *finisher, SchemaId schema, const void *record)
{
    SCHEMA_EACH (field, schema) {
        for (uint32_t i = 0; i < field_count(field, record); i++) {
            if (!check_item(finisher, field, field_item(field, record, i)))
                return field->is_list ? fail_within(finisher->error, "%s[%u]", field_keyword(field), i)
                                      : fail_within(finisher->error, "%s", field_keyword(field));
        }
    }
    if (schema == SCHEMA_CONSTRAINT)
        return check_constraint(record, finisher->error);
    return schema != SCHEMA_INITIALIZER || check_initializer(finisher, record);
}

static bool note_name(Finisher *finisher, NameMap *seen, const String *name, const char *what)
{
    void **place = name_map_place(&finisher->scratch, seen, string_slice(name));

    if (*place)
        return fail(finisher->error, "%s %s is defined twice", what, name->data);
    *place = (void *)name;
    return true;
}

/* Classes */

static bool adopt_hooks(const Finisher *finisher, uint32_t class, const PropertyInfo *property)
{
    for (HookKind kind = HOOK_GET; kind < HOOK_COUNT; kind++) {
        Func *hook = function_at(finisher, property->hooks[kind]);
        if (!hook)
            continue;
        if (hook->class != NO_INDEX || !function_is_named(&hook->info) || hook->info.params.count != (kind == HOOK_SET))
            return fail(finisher->error, "function %s cannot be its hook", hook->info.name->data);
        hook->class = class;
    }
    return true;
}

static bool finish_members(Finisher *finisher, uint32_t index, ClassInfo *class)
{
    NameMap constants = {0}, properties = {0}, methods = {.folds_case = true};

    VEC_EACH (constant, class->constants) {
        if (!note_name(finisher, &constants, constant->name, "constant"))
            return false;
        if (!settle_visibility(&constant->modifiers, finisher->error))
            return fail_within(finisher->error, "constant %s", constant->name->data);
    }
    VEC_EACH (property, class->properties) {
        if (!note_name(finisher, &properties, property->name, "property"))
            return false;
        if (!settle_visibility(&property->modifiers, finisher->error) || !adopt_hooks(finisher, index, property))
            return fail_within(finisher->error, "property %s", property->name->data);
    }
    VEC_EACH (method, class->methods) {
        if (!note_name(finisher, &methods, function_at(finisher, *method)->info.name, "method"))
            return false;
    }
    return true;
}

static bool finish_class(Finisher *finisher, uint32_t index, ClassInfo *class)
{
    if (class->flags & CLASS_NATIVE)
        return fail(finisher->error, "only a class of the system library can be native");
    if (class->enum_base && (class->kind != CLASS_ENUM || (class->enum_base != MAY_BE_INT && class->enum_base != MAY_BE_STRING)))
        return fail(finisher->error, "only an enum has a base, which is int or string");
    if (class->flags & CLASS_ANONYMOUS)
        class->hoisting = HOIST_NEVER;
    return check_record(finisher, SCHEMA_CLASS, class) && finish_members(finisher, index, class);
}

static bool finish_classes(Finisher *finisher)
{
    NameMap hoisted = {.folds_case = true};

    for (uint32_t i = 0; i < finisher->unit->classes.count; i++) {
        ClassInfo *class = finisher->unit->classes.items[i];
        if (!finish_class(finisher, i, class))
            return fail_within(finisher->error, "class %s", class->name->data);
        if (class->hoisting != HOIST_NEVER && !note_name(finisher, &hoisted, class->name, "class"))
            return false;
    }
    return true;
}

/* Functions */

static void note_definitions(const Finisher *finisher, const Func *func)
{
    VEC_EACH (block, func->blocks) {
        VEC_EACH (instruction, (*block)->code) {
            if (instruction->op == OP_DefineFunction && function_at(finisher, instruction->imm[0].index))
                finisher->is_defined_by_code[instruction->imm[0].index] = true;
        }
    }
}

static bool param_is_optional(const Func *func, uint32_t position)
{
    const ParamInfo *param = &func->info.params.items[position];

    if (param->flags & PARAM_VARIADIC)
        return true;
    if (function_has_body(&func->info))
        return func->default_entries.items[position] != NO_INDEX;
    return initializer_is_present(&param->default_value) || (param->flags & PARAM_NO_DEFAULT);
}

static bool finish_frame(Finisher *finisher, Func *func)
{
    FuncInfo *info = &func->info;
    NameMap names = {0};

    info->required_count = info->params.count;
    while (info->required_count && param_is_optional(func, info->required_count - 1))
        info->required_count--;
    for (uint32_t i = 0; i < func->locals.count; i++) {
        String **name = &func->locals.items[i].name;
        if (i < info->params.count)
            *name = info->params.items[i].name;
        if (*name && !note_name(finisher, &names, *name, "local"))
            return false;
    }
    return true;
}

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

static bool finish_function(Finisher *finisher, Func *func)
{
    FuncInfo *info = &func->info;

    if (!check_role(func, finisher->error) || !check_record(finisher, SCHEMA_FUNCTION, info))
        return false;
    if (!(info->flags & FUNC_NATIVE))
        info->effects = 0;
    if (func->class == NO_INDEX && function_is_named(info) && !finisher->is_defined_by_code[func->index])
        info->flags |= FUNC_HOISTED;
    return (func->class == NO_INDEX || settle_visibility(&info->modifiers, finisher->error)) &&
           finish_frame(finisher, func);
}

static bool finish_functions(Finisher *finisher)
{
    NameMap hoisted = {.folds_case = true};

    finisher->is_defined_by_code = ARENA_ARRAY(&finisher->scratch, bool, finisher->unit->functions.count);
    VEC_EACH (func, finisher->unit->functions)
        note_definitions(finisher, *func);
    VEC_EACH (func, finisher->unit->functions) {
        const FuncInfo *info = &(*func)->info;
        if (!finish_function(finisher, *func))
            return fail_within(finisher->error, "function %s", info->name->data);
        if ((info->flags & FUNC_HOISTED) && !note_name(finisher, &hoisted, info->name, "function"))
            return false;
    }
    return true;
}

/* The unit */

static void finish_main(Unit *unit)
{
    Func *top_level = unit->functions.items[0];
    Builder builder;

    top_level->info.flags |= FUNC_PSEUDOMAIN;
    if (top_level->blocks.count)
        return;
    unit->info.flags |= UNIT_MERGE_ONLY;
    builder_init(&builder, top_level);
    builder_append(&builder, OP_Push)->imm[0].operand = literal_operand(&unit->arena, value_int(1));
    builder_append(&builder, OP_Return);
}

static bool check_head(Finisher *finisher)
{
    const UnitInfo *info = &finisher->unit->info;

    if (info->flags & UNIT_SYSTEM)
        return fail(finisher->error, "a program's unit cannot be a part of the system library");
    for (uint32_t i = 0; i < info->constants.count; i++) {
        if (!check_record(finisher, SCHEMA_CONSTANT, &info->constants.items[i]))
            return fail_within(finisher->error, "constant[%u]", i);
    }
    return check_record(finisher, SCHEMA_UNIT, info);
}

/* In the representation, such a fault would pass for a try that has no catches. */
static bool check_faults(const KilnUnit *unit)
{
    VEC_EACH (each, unit->faults) {
        const KilnRegion *fault = *each;
        if (fault->function->func->nodes.items[fault->index].funclet == NO_INDEX)
            return function_fail(fault->function, "exception node %u is a fault that has no funclet", fault->index);
    }
    return true;
}

bool unit_finish(KilnUnit *unit)
{
    Finisher finisher = {.unit = unit->unit, .error = &unit->mistake};

    finish_main(unit->unit);
    bool is_sound = check_faults(unit) && check_head(&finisher) && finish_classes(&finisher) && finish_functions(&finisher);
    arena_free(&finisher.scratch);
    return is_sound;
}
