#include "inspect/print_declaration.h"

#include <inttypes.h>

#include "bytecode/constraint_text.h"
#include "inspect/print_record.h"
#include "inspect/print_type.h"
#include "inspect/print_value.h"

enum {
    INDENT = 4,
    LONGEST_STRING_IN_HEADER = 60
};

static void print_entry(const DeclarationPrinter *printer, const Field *field, const void *item, uint32_t depth);

/* Short forms */

static bool intersections_are_equal(const StringList *a, const StringList *b)
{
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++) {
        if (!string_equal(a->items[i], b->items[i]))
            return false;
    }
    return a->count == b->count;
}

/* It is not so where the front end has resolved `self`, for one. */
static bool follows_from_spelling(const Constraint *constraint, Arena *scratch)
{
    Constraint read;

    if (!constraint->spelling ||
        !constraint_from_text(&read, &(LiteralPool){.arena = scratch}, string_slice(constraint->spelling)) ||
        read.kinds != constraint->kinds || read.flags != constraint->flags ||
        read.classes.count != constraint->classes.count)
        return false;
    for (uint32_t i = 0; i < read.classes.count; i++) {
        if (!intersections_are_equal(&read.classes.items[i], &constraint->classes.items[i]))
            return false;
    }
    return true;
}

static bool print_short_form(const DeclarationPrinter *printer, SchemaId schema, const void *record)
{
    const Constraint *constraint = record;
    const Initializer *initializer = record;

    if (schema == SCHEMA_CONSTRAINT && follows_from_spelling(constraint, printer->scratch))
        print_quoted(printer->out, string_slice(constraint->spelling));
    else if (schema == SCHEMA_INITIALIZER && !initializer->function)
        print_value(printer->out, initializer->value);
    else if (schema == SCHEMA_INITIALIZER && value_kind(initializer->value) == KIND_UNINIT)
        print_reference(printer->out, &printer->names->functions, initializer->function);
    else
        return false;
    return true;
}

/* All the entries in braces on one line. */
static void print_long_form(const DeclarationPrinter *printer, SchemaId schema, const void *record)
{
    buffer_append_byte(printer->out, '{');
    SCHEMA_EACH (field, schema) {
        for (uint32_t i = 0; !field_is_empty(field, record) && i < field_count(field, record); i++) {
            buffer_append_byte(printer->out, ' ');
            print_entry(printer, field, field_item(field, record, i), 0);
        }
    }
    buffer_append(printer->out, SLICE(" }"));
}

/* Entries */

static void print_number(const DeclarationPrinter *printer, const Field *field, uint32_t number)
{
    if (field->style == STYLE_LOCAL)
        print_local(printer->out, printer->names, number);
    else if (field->style == STYLE_SIGNED)
        buffer_format(printer->out, "%d", (int32_t)number);
    else
        vocabulary_print(printer->out, field->words, number, "|");
}

static void print_item(const DeclarationPrinter *printer, const Field *field, const void *item)
{
    Buffer *out = printer->out;
    const uint32_t *number = item;

    switch ((FieldKind)field->kind) {
    case FIELD_WIDE: buffer_format(out, "0x%" PRIx64, *(const uint64_t *)item); break;
    case FIELD_FUNCTION: print_reference(out, &printer->names->functions, *number); break;
    case FIELD_CLASS: print_reference(out, &printer->names->classes, *number); break;
    case FIELD_NAME:
    case FIELD_STRING: print_quoted(out, string_slice(*(String *const *)item)); break;
    case FIELD_VALUE: print_value(out, *(const Value *)item); break;
    case FIELD_TYPE: print_type(out, *(const InferredType *)item); break;
    case FIELD_RECORD:
        if (!print_short_form(printer, field->schema, item))
            print_long_form(printer, field->schema, item);
        break;
    default: print_number(printer, field, *number); break;
    }
}

static bool takes_lines(const Field *field)
{
    return field->kind == FIELD_RECORD && !schema_has_short_form(field->schema) && field->schema != SCHEMA_INTERSECTION;
}

static void print_entry(const DeclarationPrinter *printer, const Field *field, const void *item, uint32_t depth)
{
    Buffer *out = printer->out;

    if (field->style == STYLE_BARE && !(*(const uint32_t *)item & ~vocabulary_mask(field->words))) {
        vocabulary_print(out, field->words, *(const uint32_t *)item, " ");
        return;
    }
    buffer_append(out, slice_of(field_keyword(field)));
    if (takes_lines(field)) {
        print_declaration(printer, field->schema, item, depth);
    } else if (field->kind != FIELD_BOOL) {
        buffer_append_byte(out, ' ');
        print_item(printer, field, item);
    }
}

static bool is_long_string(const Field *field, const void *record)
{
    const String *string = field->kind == FIELD_STRING ? *(String **)field_item(field, record, 0) : NULL;
    return string && (string->length > LONGEST_STRING_IN_HEADER || memchr(string->data, '\n', string->length));
}

static EntryPlace place_of(const DeclarationPrinter *printer, SchemaId schema, const Field *field, const void *record)
{
    if (field == schema_subject(schema))
        return ENTRY_SUBJECT;
    if (field->style == STYLE_DERIVED || field_is_empty(field, record) ||
        (printer->omits_lines && slice_ends_with(slice_of(field->name), SLICE("line"))))
        return ENTRY_NOWHERE;
    if (takes_lines(field)) {
        const Field *subject = schema_subject(field->schema);
        return subject && subject->style == STYLE_LOCAL ? ENTRY_AFTER_LOCALS : ENTRY_IN_BRACES;
    }
    return field->is_list || is_long_string(field, record) ? ENTRY_IN_BRACES : ENTRY_IN_HEADER;
}

void print_entries(const DeclarationPrinter *printer, SchemaId schema, const void *record, EntryPlace place,
                   uint32_t depth)
{
    bool is_on_own_line = place >= ENTRY_IN_BRACES;

    SCHEMA_EACH (field, schema) {
        uint32_t count = place_of(printer, schema, field, record) == place ? field_count(field, record) : 0;
        for (uint32_t i = 0; i < count; i++) {
            print_spaces(printer->out, is_on_own_line ? depth * INDENT : 1);
            if (place == ENTRY_SUBJECT)
                print_item(printer, field, field_item(field, record, i));
            else
                print_entry(printer, field, field_item(field, record, i), depth);
            if (is_on_own_line)
                buffer_append_byte(printer->out, '\n');
        }
    }
}

void print_declaration(const DeclarationPrinter *printer, SchemaId schema, const void *record, uint32_t depth)
{
    Buffer *out = printer->out;

    print_entries(printer, schema, record, ENTRY_SUBJECT, depth);
    print_entries(printer, schema, record, ENTRY_IN_HEADER, depth);

    size_t header_end = out->length;
    buffer_append(out, SLICE(" {\n"));
    size_t braces_start = out->length;
    print_entries(printer, schema, record, ENTRY_IN_BRACES, depth + 1);
    if (out->length == braces_start) {
        out->length = header_end;
        return;
    }
    print_spaces(out, (size_t)depth * INDENT);
    buffer_append_byte(out, '}');
}
