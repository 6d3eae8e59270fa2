#include "repr/complete.h"

#include "bytecode/function_flags.h"
#include "repr/builder.h"

typedef struct Survey {
    Unit *unit;
    bool *defined_functions, *defined_classes; /* by an instruction */
} Survey;

uint32_t func_count_required(const Func *func)
{
    uint32_t count = func->info.params.count;

    for (; count; count--) {
        const ParamInfo *param = &func->info.params.items[count - 1];
        if (func->default_entries.items[count - 1] == NO_INDEX && !initializer_is_present(&param->default_value) &&
            !(param->flags & (PARAM_VARIADIC | PARAM_NO_DEFAULT)))
            break;
    }
    return count;
}

void unit_add_empty_main(Unit *unit)
{
    Builder code;

    builder_init(&code, unit->functions.items[0]);
    builder_append(&code, OP_Push)->imm[0].operand = literal_operand(&unit->arena, value_int(1));
    builder_append(&code, OP_Return);
    unit->info.flags |= UNIT_MERGE_ONLY;
}

/* Writes the DV entry of each parameter that has a literal default and no entry of its own. */
static void add_default_entries(Func *func)
{
    uint32_t next = func->main_entry;
    Builder code;

    builder_init(&code, func);
    for (uint32_t i = func->info.params.count; i-- > 0;) {
        const ParamInfo *param = &func->info.params.items[i];
        uint32_t *entry = &func->default_entries.items[i];

        if (*entry == NO_INDEX && value_kind(param->default_value.value) != KIND_UNINIT) {
            code.range = (SourceRange){param->line, 0, param->line, 0};
            *entry = builder_here(&code);
            Instruction *set = builder_append(&code, OP_SetLocal);
            set->imm[0].index = i;
            set->imm[1].operand = literal_operand(code.arena, param->default_value.value);
            if (param->constraint.spelling)
                builder_append(&code, OP_CheckParameter)->imm[0].index = i;
            builder_jump(&code, next);
        }
        if (*entry != NO_INDEX)
            next = *entry;
    }
}

static bool lacks_return_check(const Block *block, const Constraint *returns)
{
    if (!block->code.count || VEC_LAST(block->code).op != OP_Return)
        return false;
    if (block->code.count == 1)
        return true;

    const Instruction *last = &block->code.items[block->code.count - 2];
    KindMask admitted = returns->kinds | (returns->flags & CONSTRAINT_VOID ? MAY_BE_NULL : 0);
    return last->op != OP_CheckReturn && !(last->op == OP_Push && operand_is_literal(last->imm[0].operand, admitted));
}

/* Callers are compiled to rely on a declared return type. */
static void add_return_checks(Func *func)
{
    if (!func->info.returns.spelling || func->info.returns.kinds == MAY_BE_ANY || (func->info.flags & FUNC_GENERATOR))
        return;
    VEC_EACH (each, func->blocks) {
        Block *block = *each;
        if (!lacks_return_check(block, &func->info.returns))
            continue;
        Instruction exit = VEC_LAST(block->code);
        VEC_LAST(block->code).op = OP_CheckReturn;
        VEC_PUSH(&func->unit->arena, block->code, exit);
    }
}

static void survey_instruction(const Survey *survey, Func *func, const Instruction *instruction)
{
    const Unit *unit = survey->unit;
    Opcode op = instruction->op;
    uint32_t index = instruction->imm[0].index;

    func->info.flags |= flags_implied_by(instruction);
    if (op == OP_Closure && index < unit->functions.count)
        unit->functions.items[index]->info.flags |= FUNC_CLOSURE;
    if (op == OP_DefineFunction && index < unit->functions.count)
        survey->defined_functions[index] = true;
    if (op == OP_AnonymousClass && index < unit->classes.count)
        unit->classes.items[index]->flags |= CLASS_ANONYMOUS;
    if ((op == OP_AnonymousClass || op == OP_DefineClass) && index < unit->classes.count)
        survey->defined_classes[index] = true;
}

static void survey_function(const Survey *survey, Func *func)
{
    VEC_EACH (block, func->blocks) {
        VEC_EACH (instruction, (*block)->code)
            survey_instruction(survey, func, instruction);
    }
}

static void default_to_public(uint32_t *modifiers)
{
    if (!(*modifiers & MOD_VISIBILITY))
        *modifiers |= MOD_PUBLIC;
}

static void complete_function(Func *func, bool is_defined_by_code)
{
    if (func->class != NO_INDEX)
        default_to_public(&func->info.modifiers);
    else if (function_is_named(&func->info) && !is_defined_by_code)
        func->info.flags |= FUNC_HOISTED;
    if (func->blocks.count)
        add_default_entries(func);
    add_return_checks(func);
}

static void complete_class(ClassInfo *class, bool is_defined_by_code)
{
    VEC_EACH (property, class->properties) {
        default_to_public(&property->modifiers);
        if (!property->constraint.spelling && !initializer_is_present(&property->default_value) &&
            !(property->modifiers & MOD_VIRTUAL))
            property->default_value.value = VALUE_NULL;
    }
    VEC_EACH (constant, class->constants)
        default_to_public(&constant->modifiers);
    if (class->hoisting == HOIST_UNSTATED)
        class->hoisting = is_defined_by_code ? HOIST_NEVER : HOIST_ALWAYS;
}

void unit_complete(Unit *unit)
{
    Arena scratch = {0};
    Survey survey = {unit, ARENA_ARRAY(&scratch, bool, unit->functions.count),
                     ARENA_ARRAY(&scratch, bool, unit->classes.count)};

    VEC_EACH (func, unit->functions)
        survey_function(&survey, *func);
    for (uint32_t i = 0; i < unit->functions.count; i++)
        complete_function(unit->functions.items[i], survey.defined_functions[i]);
    for (uint32_t i = 0; i < unit->classes.count; i++)
        complete_class(unit->classes.items[i], survey.defined_classes[i]);
    arena_free(&scratch);
}
