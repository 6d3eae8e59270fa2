/* frontend/asm/defaults.c: filling in the fields that hand-written text leaves out. A verbatim unit gets none of this.
 */
#include "frontend/asm/assembler.h"
#include "repr/complete.h"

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

/* A written entry could not go on to one that is added, and only a literal is simple enough to add one for. */
static void check_default_entries(Assembler *as, const Func *func, SourceRange range)
{
    bool follows_entry = false;

    for (uint32_t i = 0; i < func->info.params.count; i++) {
        const ParamInfo *param = &func->info.params.items[i];
        const Initializer *value = &param->default_value;

        if (func->default_entries.items[i] != NO_INDEX)
            follows_entry = true;
        else if (follows_entry ? initializer_is_present(value) : value->function)
            scan_fail(&as->in, range, "the function needs the code of a 'default $%s:' entry", param->name->data);
    }
}

static void complete_function(Assembler *as, Func *func, const OpenRecord *record)
{
    default_number(record, "required_count", func_count_required(func));
    if (func->info.flags & FUNC_NATIVE)
        default_number(record, "effects", EFFECTS_UNDECLARED);
    if (func->blocks.count)
        check_default_entries(as, func, record->start);
}

void complete_record(Assembler *as, const OpenRecord *record)
{
    if (as->is_verbatim || as->in.failed)
        return;
    default_number(record, "line", record->start.line);
    default_number(record, "end_line", as->in.previous.line);
    if (record->schema == SCHEMA_FUNCTION)
        complete_function(as, as->scope->func, record);
    else if (record->schema == SCHEMA_CLASS)
        default_number(record, "hoisting", HOIST_UNSTATED);
}
