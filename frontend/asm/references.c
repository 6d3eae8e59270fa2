/* frontend/asm/references.c: names that may be used before they are defined.
 *
 * Functions and classes are numbered in the order of their definitions. While a unit is being read, a reference holds
 * the number of a slot instead; link_unit replaces each with the slot's index. Function slot 0 is the pseudomain, so a
 * field that was left zero stays so.
 */
#include "base/spelling.h"
#include "frontend/asm/assembler.h"

AsmName *find_name(Assembler *as, NameMap *names, AsmToken token, bool *is_new)
{
    void **place = name_map_place(&as->arena, names, token.value);

    *is_new = !*place;
    if (*is_new)
        *place = arena_copy(&as->arena, &(AsmName){.first_use = token}, sizeof(AsmName));
    return *place;
}

void define_name(Assembler *as, AsmName *name, AsmToken token)
{
    if (name->is_defined)
        scan_fail(&as->in, token.range, "%.*s is defined twice", SLICE_ARGS(token.text));
    name->is_defined = true;
}

static void refuse_undefined(Assembler *as, const NameMap *names, AsmToken use, const char *what)
{
    Suggestions near = {.wanted = use.text};

    VEC_EACH (entry, names->entries) {
        const AsmName *name = entry->value;
        if (name->is_defined)
            suggestions_offer(&near, &as->arena, name->first_use.text);
    }
    scan_fail(&as->in, use.range, "there is no %s %.*s%s", what, SLICE_ARGS(use.text),
              suggestions_text(&near, &as->arena));
}

void check_names_are_defined(Assembler *as, const NameMap *names, const char *what)
{
    VEC_EACH (entry, names->entries) {
        const AsmName *name = entry->value;
        if (!name->is_defined && !as->in.failed)
            refuse_undefined(as, names, name->first_use, what);
    }
}

static uint32_t add_slot(Assembler *as, References *references)
{
    VEC_PUSH(&as->arena, references->slots, NO_INDEX);
    return references->slots.count - 1;
}

static AsmName *find_reference(Assembler *as, References *references, AsmToken token)
{
    bool is_new;
    AsmName *name = find_name(as, &references->by_name, token, &is_new);

    if (is_new)
        name->index = add_slot(as, references);
    return name;
}

uint32_t read_reference(Assembler *as, References *references)
{
    return find_reference(as, references, scan_kind(&as->in, ASM_REFERENCE, "a reference: #name"))->index;
}

uint32_t read_definition(Assembler *as, References *references, uint32_t index)
{
    uint32_t slot;

    if (as->in.token.kind == ASM_REFERENCE) {
        AsmToken token = scan(&as->in);
        AsmName *name = find_reference(as, references, token);
        define_name(as, name, token);
        slot = name->index;
    } else {
        slot = add_slot(as, references);
    }
    references->slots.items[slot] = index;
    return slot;
}

/* Linking */

static void resolve(const References *references, uint32_t *slot)
{
    *slot = references->slots.items[*slot];
}

static void link_initializer(const Assembler *as, Initializer *initializer)
{
    resolve(&as->functions, &initializer->function);
    if (initializer->function && !as->is_verbatim)
        as->unit->functions.items[initializer->function]->info.flags |= FUNC_INITIALIZER;
}

static void link_record(const Assembler *as, SchemaId schema, void *record)
{
    SCHEMA_EACH (field, schema) {
        for (uint32_t i = 0; i < field_count(field, record); i++) {
            void *item = field_item(field, record, i);
            if (field->kind == FIELD_FUNCTION)
                resolve(&as->functions, item);
            else if (field->kind == FIELD_CLASS)
                resolve(&as->classes, item);
            else if (field->kind == FIELD_RECORD && field->schema == SCHEMA_INITIALIZER)
                link_initializer(as, item);
            else if (field->kind == FIELD_RECORD)
                link_record(as, field->schema, item);
        }
    }
}

static void link_instruction(const Assembler *as, Instruction *instruction)
{
    const uint8_t *kinds = op_info[instruction->op].immediates;

    for (uint32_t i = 0; kinds[i] != IMM_NONE; i++) {
        if (kinds[i] == IMM_FUNCTION)
            resolve(&as->functions, &instruction->imm[i].index);
        else if (kinds[i] == IMM_CLASS_INDEX)
            resolve(&as->classes, &instruction->imm[i].index);
    }
}

static void link_function(const Assembler *as, Func *func)
{
    link_record(as, SCHEMA_FUNCTION, &func->info);
    VEC_EACH (block, func->blocks) {
        VEC_EACH (instruction, (*block)->code)
            link_instruction(as, instruction);
    }
}

static void claim_member(Assembler *as, uint32_t class, uint32_t function, SourceRange range)
{
    Func *member = as->unit->functions.items[function];

    if (member->class != NO_INDEX && member->class != class)
        scan_fail(&as->in, range, "function %s is a member of two classes", member->info.name->data);
    member->class = class;
}

static void link_class(Assembler *as, uint32_t index)
{
    ClassInfo *class = as->unit->classes.items[index];
    SourceRange range = as->class_notes.items[index].start;

    link_record(as, SCHEMA_CLASS, class);
    VEC_EACH (method, class->methods)
        claim_member(as, index, *method, range);
    VEC_EACH (property, class->properties) {
        for (HookKind hook = 0; hook < HOOK_COUNT; hook++) {
            if (property->hooks[hook])
                claim_member(as, index, property->hooks[hook], range);
        }
    }
}

void link_unit(Assembler *as)
{
    Unit *unit = as->unit;

    check_names_are_defined(as, &as->functions.by_name, "function");
    check_names_are_defined(as, &as->classes.by_name, "class");
    if (as->in.failed)
        return;
    link_record(as, SCHEMA_UNIT, &unit->info);
    VEC_EACH (constant, unit->info.constants)
        link_record(as, SCHEMA_CONSTANT, constant);
    VEC_EACH (func, unit->functions)
        link_function(as, *func);
    for (uint32_t i = 0; i < unit->classes.count; i++)
        link_class(as, i);
}
