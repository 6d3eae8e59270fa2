/* frontend/asm/defaults.c: filling in what hand-written text leaves out. A verbatim unit gets none of this. */
#include "bytecode/function_flags.h"
#include "frontend/asm/assembler.h"

/* Records */

static void default_to_public(uint32_t *modifiers)
{
    if (!(*modifiers & MOD_VISIBILITY))
        *modifiers |= MOD_PUBLIC;
}

/* The parameters up to the last that cannot be omitted. */
static uint32_t count_required(const Func *func)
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

/* The field of that name, if the record has one and the text did not give it; or else NULL. */
static const Field *omitted_field(const OpenRecord *record, const char *name)
{
    SCHEMA_EACH (field, record->schema) {
        if (strcmp(field->name, name) == 0 && !(record->given & field_bit(record, field)))
            return field;
    }
    return NULL;
}

static void default_number(const OpenRecord *record, const char *name, uint32_t value)
{
    const Field *field = omitted_field(record, name);

    if (field)
        *(uint32_t *)field_item(field, record->fields, 0) = value;
}

static void complete_function(Func *func, const OpenRecord *record)
{
    default_number(record, "required_count", count_required(func));
    if (func->info.flags & FUNC_NATIVE)
        default_number(record, "effects", EFFECTS_UNDECLARED);
    if (func->blocks.count)
        add_default_entries(func);
}

static void complete_class(Assembler *as, ClassInfo *class, const OpenRecord *record)
{
    VEC_EACH (property, class->properties) {
        default_to_public(&property->modifiers);
        if (!property->constraint.spelling && !initializer_is_present(&property->default_value) &&
            !(property->modifiers & MOD_VIRTUAL))
            property->default_value.value = VALUE_NULL;
    }
    VEC_EACH (constant, class->constants)
        default_to_public(&constant->modifiers);
    VEC_LAST(as->class_notes).states_hoisting = !omitted_field(record, "hoisting");
}

void complete_record(Assembler *as, const OpenRecord *record)
{
    if (as->is_verbatim || as->in.failed)
        return;
    default_number(record, "line", record->start.line);
    default_number(record, "end_line", as->in.previous.line);
    if (record->schema == SCHEMA_FUNCTION)
        complete_function(as->scope->func, record);
    else if (record->schema == SCHEMA_CLASS)
        complete_class(as, record->fields, record);
}

/* What follows from the code */

typedef struct Survey {
    Unit *unit;
    bool *defined_functions, *defined_classes; /* by an instruction */
} Survey;

static void survey_instruction(const Survey *survey, Func *func, const Instruction *instruction)
{
    uint32_t index = instruction->imm[0].index;

    func->info.flags |= flags_implied_by(instruction);
    switch (instruction->op) {
    case OP_Closure: survey->unit->functions.items[index]->info.flags |= FUNC_CLOSURE; break;
    case OP_DefineFunction: survey->defined_functions[index] = true; break;
    case OP_AnonymousClass: survey->unit->classes.items[index]->flags |= CLASS_ANONYMOUS; FALLTHROUGH;
    case OP_DefineClass: survey->defined_classes[index] = true; break;
    default: break;
    }
}

static void survey_function(const Survey *survey, Func *func)
{
    VEC_EACH (block, func->blocks) {
        VEC_EACH (instruction, (*block)->code)
            survey_instruction(survey, func, instruction);
    }
}

void complete_unit(Assembler *as)
{
    Unit *unit = as->unit;
    Survey survey = {unit, ARENA_ARRAY(&as->arena, bool, unit->functions.count),
                     ARENA_ARRAY(&as->arena, bool, unit->classes.count)};

    VEC_EACH (func, unit->functions)
        survey_function(&survey, *func);
    VEC_EACH (each, unit->functions) {
        Func *func = *each;
        if (func->class != NO_INDEX)
            default_to_public(&func->info.modifiers);
        else if (function_is_named(&func->info) && !survey.defined_functions[func->index])
            func->info.flags |= FUNC_HOISTED;
    }
    for (uint32_t i = 0; i < unit->classes.count; i++) {
        if (!survey.defined_classes[i] && !as->class_notes.items[i].states_hoisting)
            unit->classes.items[i]->hoisting = HOIST_ALWAYS;
    }
}
