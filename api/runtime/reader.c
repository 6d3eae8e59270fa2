/* api/runtime/reader.c: decoding one unit for a host, and giving out its fields. */
#include <stdlib.h>

#include "api/runtime/repo.h"
#include "api/shared/errors.h"
#include "api/shared/fields.h"
#include "api/shared/values.h"
#include "base/memory.h"
#include "value/static_value.h"

struct KilnReader {
    Arena arena;
    LiteralPool words; /* the strings that the repo does not hold, each once however often it is read */
    UnitListing unit;
};

static void list_code(KilnReader *reader, FunctionListing *function)
{
    const Body *body = &function->body;

    VEC_ALLOCATE(&reader->arena, function->code, body->code.count);
    for (uint32_t at = 0; at < body->code.count; at++) {
        const Instruction *instruction = &body->code.items[at];
        String *opcode = literal_string(&reader->words, slice_of(op_info[instruction->op].name));
        function->code.items[at] = (InstructionListing){opcode, instruction->range, body->states[at]};
    }
}

static bool list_function(KilnReader *reader, StoredUnit *stored, uint32_t index, Diagnostic *error)
{
    FunctionListing *function = &reader->unit.functions.items[index];
    const FuncInfo *info = unit_read_function(stored, index, error);

    if (!info)
        return false;
    function->info = *info;
    if (!function_has_body(info))
        return true;

    const Body *body = unit_read_body(stored, index, &reader->arena, error);
    if (!body)
        return false;
    function->body = *body;
    list_code(reader, function);
    return true;
}

static bool list_unit(KilnReader *reader, Repo *repo, uint32_t index, Diagnostic *error)
{
    if (!repo || index >= repo_unit_count(repo))
        return fail(error, "the repo has no unit %u", index);

    StoredUnit *stored = repo_read_unit(repo, index, &reader->arena, error);
    if (!stored)
        return false;
    reader->unit.info = stored->info;
    VEC_ALLOCATE(&reader->arena, reader->unit.functions, stored->function_count);
    VEC_ALLOCATE(&reader->arena, reader->unit.classes, stored->class_count);
    for (uint32_t i = 0; i < stored->function_count; i++) {
        if (!list_function(reader, stored, i, error))
            return false;
    }
    for (uint32_t i = 0; i < stored->class_count; i++) {
        const ClassInfo *class = unit_read_class(stored, i, error);
        if (!class)
            return false;
        reader->unit.classes.items[i] = *class;
    }
    return true;
}

KilnReader *kiln_reader_new(KilnRepo *repo, uint32_t unit, KilnError *error)
{
    KilnReader *reader = must_calloc(1, sizeof *reader);
    Diagnostic fault = {0};

    reader->words.arena = &reader->arena;
    if (list_unit(reader, repo_of(repo), unit, &fault))
        return reader;
    kiln_reader_free(reader);
    error_export_take(error, &fault, NULL);
    return NULL;
}

void kiln_reader_free(KilnReader *reader)
{
    if (reader)
        arena_free(&reader->arena);
    free(reader);
}

static KilnValue export_words(KilnReader *reader, Vocabulary vocabulary, uint32_t number)
{
    Buffer text = {0};

    if (number || vocabulary >= FIRST_ENUMERATION)
        vocabulary_print(&text, vocabulary, number, "|");
    String *words = literal_string(&reader->words, buffer_slice(&text));
    buffer_free(&text);
    return value_export(value_string(words), reader);
}

static KilnValue export_number(KilnReader *reader, const Field *field, uint32_t number)
{
    if (field->words)
        return export_words(reader, field->words, number);
    return kiln_int(field->style == STYLE_SIGNED ? (int64_t)(int32_t)number : (int64_t)number);
}

static KilnValue export_place(KilnReader *reader, Place place)
{
    const uint32_t *number = place.data;
    String *const *string = place.data;

    if (place.is_list)
        return kiln_int(((const AnyList *)place.data)->count);
    switch ((FieldKind)place.field->kind) {
    case FIELD_BOOL: return kiln_bool(*(const bool *)place.data);
    case FIELD_WIDE: return kiln_int(*(const int64_t *)place.data);
    case FIELD_INDEX:
    case FIELD_POSITION: return *number == NO_INDEX ? kiln_nothing() : kiln_int(*number);
    case FIELD_FUNCTION: return *number ? kiln_int(*number) : kiln_nothing();
    case FIELD_NAME:
    case FIELD_STRING: return *string ? value_export(value_string(*string), reader) : kiln_nothing();
    case FIELD_VALUE: return value_export(*(const Value *)place.data, reader);
    default: return export_number(reader, place.field, *number);
    }
}

KilnValue kiln_read(KilnReader *reader, const char *format, ...)
{
    if (!reader || !format)
        return kiln_nothing();

    Buffer path = {0};
    Diagnostic miss = {0};
    Place place;
    va_list arguments;

    va_start(arguments, format);
    buffer_vformat(&path, format, arguments);
    va_end(arguments);
    bool is_found = place_find(SCHEMA_UNIT_LISTING, &reader->unit, buffer_text(&path), NULL, &place, &miss);
    diagnostic_free(&miss);
    buffer_free(&path);
    return is_found ? export_place(reader, place) : kiln_nothing();
}
