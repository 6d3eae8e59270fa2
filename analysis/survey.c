/* analysis/survey.c: one pass over a unit, for what it declares, what it names, and how open it leaves the program. */
#include "analysis/index.h"
#include "repr/cfg.h"

static void add_name(IndexedUnit *unit, NameMap *map, const String *name, const void *value)
{
    void **place = name_map_place(&unit->arena, map, string_slice(name));

    if (!*place)
        *place = (void *)value;
}

static void note_opening(IndexedUnit *unit, const Instruction *instruction, const char *what)
{
    if (!unit->opening.unit)
        unit->opening = (Opening){unit->unit, instruction->range.line, what};
}

ALWAYS_INLINE bool is_named(const String *name, const char *text)
{
    return slice_equal_folded(string_slice(name), slice_of(text));
}

/* A function's name, in a call or in a string that may be called. */
static void survey_mention(IndexedUnit *unit, const Instruction *instruction, const String *name)
{
    if (is_named(name, "class_alias"))
        unit->makes_aliases = true;
    else if (is_named(name, "spl_autoload") || is_named(name, "spl_autoload_register"))
        note_opening(unit, instruction, "an autoloader");
    else if (is_named(name, "stream_wrapper_register") || is_named(name, "stream_register_wrapper"))
        note_opening(unit, instruction, "a stream wrapper");
}

static void survey_called_name(IndexedUnit *unit, IndexedFunc *func, const Instruction *instruction, const String *name)
{
    add_name(unit, &unit->called_names, name, name);
    survey_mention(unit, instruction, name);
    func->uses_names |= is_named(name, "extract") || is_named(name, "compact") || is_named(name, "get_defined_vars");
}

static void survey_class_operand(IndexedUnit *unit, Operand class)
{
    if (operand_kind(class) == OPERAND_LITERAL)
        add_name(unit, &unit->class_names, class.literal->string, class.literal->string);
    else if (operand_kind(class) < OPERAND_SELF)
        unit->is_reflective = true;
}

/* Any closure has the static methods of its class, and one of those finds a function by its name. */
static bool may_name_callable(Operand method)
{
    return !operand_is_literal(method, MAY_BE_STRING) || is_named(method.literal->string, "fromCallable");
}

static void survey_path(IndexedUnit *unit, IndexedFunc *func, const Path *path)
{
    func->uses_names |= path->base_kind == BASE_VARIABLE;
    unit->is_reflective |= path->base_kind == BASE_STATIC && !operand_is_literal(path->base, MAY_BE_STRING);
    for (const Access *access = path->accesses; access < path->accesses + path->count; access++)
        unit->is_reflective |= access->kind == ACCESS_PROPERTY && !operand_is_literal(access->key, MAY_BE_STRING);
}

static void survey_include(const Index *index, IndexedUnit *unit, const Instruction *instruction)
{
    Operand path = instruction->imm[1].operand;

    if (instruction->imm[0].index == EVAL)
        note_opening(unit, instruction, "eval");
    else if (!operand_is_literal(path, MAY_BE_STRING))
        note_opening(unit, instruction, "an include of a computed path");
    else if (!find_exactly(&index->paths, path.literal->string))
        note_opening(unit, instruction, "an include of a path that the repo may not hold");
}

static Value literal_of(Operand operand)
{
    return operand_kind(operand) == OPERAND_LITERAL ? *operand.literal : VALUE_UNINIT;
}

static void survey_instruction(const Index *index, IndexedUnit *unit, IndexedFunc *func, const Instruction *instruction)
{
    const Immediate *imm = instruction->imm;

    for (uint32_t i = 0; op_info[instruction->op].immediates[i] != IMM_NONE; i++) {
        ImmediateKind kind = op_info[instruction->op].immediates[i];
        if (kind == IMM_PATH)
            survey_path(unit, func, imm[i].path);
        else if (kind == IMM_VALUE && operand_is_literal(imm[i].operand, MAY_BE_STRING))
            survey_mention(unit, instruction, imm[i].operand.literal->string);
    }
    switch (instruction->op) {
    case OP_PushFunction:
        survey_called_name(unit, func, instruction, imm[0].string);
        if (imm[1].string)
            survey_called_name(unit, func, instruction, imm[1].string);
        break;
    case OP_PushNew: survey_class_operand(unit, imm[0].operand); break;
    case OP_PushStatic: survey_class_operand(unit, imm[0].operand); FALLTHROUGH;
    case OP_PushMethod: unit->is_reflective |= may_name_callable(imm[1].operand); break;
    case OP_PushCallable:
    case OP_MakeCallable:
    case OP_IterInitRef: unit->is_reflective = true; break;
    case OP_Constant:
        add_name(unit, &unit->constant_names, imm[0].string, imm[0].string);
        if (imm[1].string)
            add_name(unit, &unit->constant_names, imm[1].string, imm[1].string);
        break;
    case OP_DefineConstant:
        VEC_PUSH(&unit->arena, unit->defined_constants,
                 (ConstantDefinition){imm[0].string, literal_of(imm[1].operand)});
        break;
    case OP_Closure: unit->functions[imm[0].index].creator_count++; break;
    case OP_Include:
        func->uses_names = true;
        survey_include(index, unit, instruction);
        break;
    default: break;
    }
}

static bool stores_own_property(const Func *func, const Instruction *set)
{
    const Path *path = set->imm[0].path;
    Operand value = set->imm[1].operand;

    return set->op == OP_Set && set[1].op == OP_Pop && path->base_kind == BASE_VALUE &&
           operand_kind(path->base) == OPERAND_THIS && path->count == 1 && path->accesses[0].kind == ACCESS_PROPERTY &&
           operand_is_literal(path->accesses[0].key, MAY_BE_STRING) &&
           (operand_kind(value) == OPERAND_LITERAL ||
            (operand_kind(value) == OPERAND_LOCAL && operand_local(value) < func->info.params.count));
}

/* Its code is rewritten while other units are, so they need this summary. */
static void survey_constructor(IndexedUnit *unit, IndexedFunc *indexed)
{
    const Func *func = indexed->func;
    const Block *body = func->blocks.items[block_skip_empty(func, func->main_entry)];
    const Instruction *code = body->code.items;
    uint32_t count = 0;

    while (2 * count + 2 < body->code.count && stores_own_property(func, &code[2 * count]))
        count++;
    const Instruction *rest = &code[2 * count];
    if (2 * count + 2 != body->code.count || rest[0].op != OP_Push ||
        !operand_is_literal(rest[0].imm[0].operand, MAY_BE_NULL) || rest[1].op != OP_Return)
        return;
    for (const Instruction *set = code; set < rest; set += 2) {
        Operand value = set->imm[1].operand;
        VEC_PUSH(&unit->arena, indexed->stores,
                 (PropertyStore){.name = set->imm[0].path->accesses[0].key.literal->string,
                                 .parameter = operand_kind(value) == OPERAND_LOCAL ? operand_local(value) : NO_INDEX,
                                 .literal = literal_of(value)});
    }
}

static void survey_function(const Index *index, IndexedUnit *unit, const Func *func)
{
    IndexedFunc *indexed = &unit->functions[func->index];

    indexed->func = func;
    indexed->unit = unit;
    indexed->class = func->class == NO_INDEX ? NULL : &unit->classes[func->class];
    indexed->uses_names = func->info.flags & (FUNC_PSEUDOMAIN | FUNC_VARIABLES_BY_NAME);
    indexed->returns = (Fact){.type = ANY_VALUE, .impact = IMPACT_ANY};
    unit->has_finalizers |= (indexed->class && is_named(func->info.name, "__destruct")) ||
                            ((func->info.flags & FUNC_GENERATOR) && func->nodes.count);
    if (func->info.flags & FUNC_HOISTED)
        add_name(unit, &unit->hoisted_functions, func->info.name, indexed);
    if (indexed->class && function_has_body(&func->info) && is_named(func->info.name, "__construct"))
        survey_constructor(unit, indexed);
    VEC_EACH (block, func->blocks) {
        VEC_EACH (instruction, (*block)->code)
            survey_instruction(index, unit, indexed, instruction);
    }
    if (index->options.level == OPTIMIZE_PROGRAM)
        indexed->excerpt = function_excerpt(&unit->arena, indexed);
}

static void survey_class(IndexedUnit *unit, IndexedClass *class, const ClassInfo *info)
{
    *class = (IndexedClass){.info = info, .unit = unit, .methods.folds_case = true};
    if (info->hoisting == HOIST_ALWAYS && !(info->flags & CLASS_ANONYMOUS))
        add_name(unit, &unit->hoisted_classes, info->name, class);
    if (info->parent)
        add_name(unit, &unit->class_names, info->parent, info->parent);
    VEC_EACH (method, info->methods)
        add_name(unit, &class->methods, unit->unit->functions.items[*method]->info.name, &unit->functions[*method]);
    VEC_EACH (property, info->properties)
        add_name(unit, &class->properties, property->name, property);
    VEC_EACH (constant, info->constants)
        add_name(unit, &class->constants, constant->name, constant);
    /* An alias could be a destructor. */
    unit->has_finalizers |= info->trait_rules.count != 0;
}

void unit_survey(const Index *index, IndexedUnit *unit)
{
    const Unit *source = unit->unit;

    unit->literals.arena = &unit->arena;
    unit->hoisted_functions.folds_case = unit->hoisted_classes.folds_case = true;
    unit->called_names.folds_case = unit->class_names.folds_case = true;
    unit->functions = ARENA_ARRAY(&unit->arena, IndexedFunc, source->functions.count);
    unit->classes = ARENA_ARRAY(&unit->arena, IndexedClass, source->classes.count);
    for (uint32_t i = 0; i < source->classes.count; i++)
        survey_class(unit, &unit->classes[i], source->classes.items[i]);
    VEC_EACH (func, source->functions)
        survey_function(index, unit, *func);
}
