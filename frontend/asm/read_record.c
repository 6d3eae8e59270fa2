/* frontend/asm/read_record.c: declarations, by their schemas. A new field needs no code here.
 *
 * A record is its subject, entries on the same line, and more entries in braces. An entry is a flag, or a field's
 * keyword and a value; a list has an entry for each item.
 */
#include "base/spelling.h"
#include "bytecode/constraint_text.h"
#include "frontend/asm/assembler.h"

static void read_braces(Assembler *as, OpenRecord *record)
{
    SourceRange opening = as->in.token.range;

    if (!scan_accept(&as->in, "{"))
        return;
    while (scan_next_statement(&as->in, opening))
        read_entry(as, record);
}

static void read_constraint(Assembler *as, Constraint *constraint)
{
    AsmToken spelling = scan_kind(&as->in, ASM_STRING, "a type in quotes, such as \"?int\"");

    if (!constraint_from_text(constraint, &as->unit->literals, spelling.value))
        scan_fail(&as->in, spelling.range, "this is not a type as PHP writes one");
}

static void read_initializer(Assembler *as, Initializer *initializer)
{
    if (as->in.token.kind == ASM_REFERENCE)
        initializer->function = read_reference(as, &as->functions);
    else
        value_store(&initializer->value, read_literal(as));
}

static void read_nested_record(Assembler *as, const Field *field, void *item)
{
    OpenRecord record = {field->schema, item, field_keyword(field), .start = as->in.previous};

    SCHEMA_EACH (inner, field->schema) {
        if (inner->kind == FIELD_INDEX && !inner->is_list)
            *(uint32_t *)field_item(inner, item, 0) = NO_INDEX;
    }
    if (!schema_has_short_form(field->schema))
        read_record(as, &record);
    else if (scan_sees(&as->in, "{"))
        read_braces(as, &record);
    else if (field->schema == SCHEMA_CONSTRAINT)
        read_constraint(as, item);
    else
        read_initializer(as, item);
}

static uint32_t read_number(Assembler *as, const Field *field)
{
    if (field->style == STYLE_LOCAL)
        return read_declared_local(as);
    if (field->style == STYLE_SIGNED)
        return (uint32_t)scan_integer(&as->in, INT32_MIN, INT32_MAX);

    uint32_t number = read_words(as, field->words);
    if (number > field->largest)
        scan_fail(&as->in, as->in.previous, "'%s' cannot have this value", field_keyword(field));
    return number;
}

/* A class may define its methods and hooks in place. */
static bool sees_definition(const Assembler *as, const Field *field)
{
    return field->kind == FIELD_FUNCTION && as->in.token.kind == ASM_STRING && as->is_in_class && !as->scope;
}

static void read_item(Assembler *as, const Field *field, void *item)
{
    uint32_t *number = item;

    switch ((FieldKind)field->kind) {
    case FIELD_BOOL: *(bool *)item = true; break;
    case FIELD_NUMBER: *number |= read_number(as, field); break;
    case FIELD_WIDE: *(int64_t *)item = scan_integer(&as->in, INT64_MIN, INT64_MAX); break;
    case FIELD_INDEX:
    case FIELD_POSITION: *number = scan_count(&as->in); break;
    case FIELD_FUNCTION:
        *number =
            sees_definition(as, field) ? read_function(as, field_keyword(field)) : read_reference(as, &as->functions);
        break;
    case FIELD_CLASS: *number = read_reference(as, &as->classes); break;
    case FIELD_NAME:
    case FIELD_STRING: *(String **)item = read_string(as); break;
    case FIELD_VALUE: value_store(item, read_literal(as)); break;
    case FIELD_TYPE: *(InferredType *)item = read_type(as); break;
    case FIELD_RECORD: read_nested_record(as, field, item); break;
    }
}

static void *add_item(Arena *arena, const Field *field, void *record)
{
    AnyList *list = (AnyList *)((char *)record + field->offset);

    if (list->count == list->capacity)
        list->items = vec_grow(arena, list->items, list->count, &list->capacity, field->size);
    return memset(field_item(field, record, list->count++), 0, field->size);
}

static void read_field(Assembler *as, OpenRecord *record, const Field *field)
{
    if (!field->is_list && field->style != STYLE_BARE && record->given & field_bit(record, field))
        scan_fail(&as->in, as->in.previous, "'%s' is given twice", field_keyword(field));
    record->given |= field_bit(record, field);
    read_item(as, field,
              field->is_list ? add_item(&as->unit->arena, field, record->fields)
                             : field_item(field, record->fields, 0));
}

static bool accept_flag(Scanner *in, OpenRecord *record)
{
    SCHEMA_EACH (field, record->schema) {
        const Word *flag = field->style == STYLE_BARE ? vocabulary_find(field->words, in->token.text) : NULL;
        if (flag) {
            *(uint32_t *)field_item(field, record->fields, 0) |= flag->value;
            scan(in);
            return true;
        }
    }
    return false;
}

static void refuse_entry(Assembler *as, const OpenRecord *record)
{
    AsmToken token = as->in.token;
    Suggestions near = {.wanted = token.text};

    if (token.kind != ASM_WORD) {
        scan_fail_expecting(&as->in, arena_format(&as->arena, "a keyword or a flag of this %s", record->keyword));
        return;
    }
    SCHEMA_EACH (field, record->schema) {
        suggestions_offer(&near, &as->arena, slice_of(field_keyword(field)));
        for (const Word *word = vocabulary_words(field->words); field->style == STYLE_BARE && *word->text; word++)
            suggestions_offer(&near, &as->arena, slice_of(word->text));
    }
    scan_fail(&as->in, token.range, "'%s' has no keyword or flag '%.*s'%s", record->keyword, SLICE_ARGS(token.text),
              suggestions_text(&near, &as->arena));
}

/* NULL for a flag, which is then read, and after a failure. */
static const Field *read_keyword(Assembler *as, OpenRecord *record)
{
    SCHEMA_EACH (field, record->schema) {
        if (field->style != STYLE_DERIVED && scan_accept(&as->in, field_keyword(field)))
            return field;
    }
    if (!accept_flag(&as->in, record))
        refuse_entry(as, record);
    return NULL;
}

void read_entry(Assembler *as, OpenRecord *record)
{
    const Field *field = read_keyword(as, record);

    if (field)
        read_field(as, record, field);
}

void read_header(Assembler *as, OpenRecord *record)
{
    Scanner *in = &as->in;

    while (!scan_sees_statement_end(in) && !scan_sees(in, "{")) {
        const Field *field = read_keyword(as, record);
        if (!field)
            continue;
        if ((field->kind == FIELD_RECORD && !schema_has_short_form(field->schema)) || sees_definition(as, field))
            scan_fail(in, in->previous, "put '%s' between the braces of its %s", field_keyword(field), record->keyword);
        read_field(as, record, field);
    }
}

void read_record(Assembler *as, OpenRecord *record)
{
    if (schema_subject(record->schema))
        read_field(as, record, schema_subject(record->schema));
    read_header(as, record);
    read_braces(as, record);
    SCHEMA_EACH (field, record->schema) {
        if (field->kind == FIELD_NAME && !field->is_list && !(record->given & field_bit(record, field)))
            scan_fail(&as->in, record->start, "this %s needs a '%s'", record->keyword, field_keyword(field));
    }
    complete_record(as, record);
}
