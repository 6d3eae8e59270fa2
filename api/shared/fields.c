#include "api/shared/fields.h"

#include <stdlib.h>

#define AT(Record, member) .offset = offsetof(Record, member), .size = sizeof(__typeof__(((Record *)0)->member))
#define ITEMS(Record, member)                                                                                          \
    .offset = offsetof(Record, member), .size = sizeof(*((Record *)0)->member.items), .is_list = true
#define NUMBER .kind = FIELD_NUMBER, .largest = UINT32_MAX
#define RECORD(id) .kind = FIELD_RECORD, .schema = (id)

/* A record that has no name lends its fields to the one that holds it. */
// clang-format off
static const Field type_fields[] = {
    {"kinds", AT(InferredType, bits),       NUMBER, .words = WORDS_KINDS},
    {"class", AT(InferredType, class_name), .kind = FIELD_STRING},
};

static const Field whole_unit_fields[] = {
    {"",         RECORD(SCHEMA_UNIT)},
    {"constant", ITEMS(UnitInfo, constants), RECORD(SCHEMA_CONSTANT)},
};

static const Field instruction_fields[] = {
    {"opcode",     AT(InstructionListing, opcode),           .kind = FIELD_NAME},
    {"offset",     AT(InstructionListing, state.offset),     NUMBER},
    {"depth",      AT(InstructionListing, state.depth),      NUMBER},
    {"line",       AT(InstructionListing, range.line),       NUMBER},
    {"column",     AT(InstructionListing, range.column),     NUMBER},
    {"end_line",   AT(InstructionListing, range.end_line),   NUMBER},
    {"end_column", AT(InstructionListing, range.end_column), NUMBER},
};

static const Field function_fields[] = {
    {"",     AT(FunctionListing, info),    RECORD(SCHEMA_FUNCTION)},
    {"",     AT(FunctionListing, body),    RECORD(SCHEMA_TABLES)},
    {"code", ITEMS(FunctionListing, code), RECORD(SCHEMA_INSTRUCTION_LISTING)},
};

static const Field unit_fields[] = {
    {"",         AT(UnitListing, info),         RECORD(SCHEMA_WHOLE_UNIT)},
    {"function", ITEMS(UnitListing, functions), RECORD(SCHEMA_FUNCTION_LISTING)},
    {"class",    ITEMS(UnitListing, classes),   RECORD(SCHEMA_CLASS)},
};
// clang-format on

static Schema schema_of(unsigned id)
{
    switch (id) {
    case SCHEMA_INFERRED_TYPE: return (Schema){type_fields, COUNT_OF(type_fields)};
    case SCHEMA_WHOLE_UNIT: return (Schema){whole_unit_fields, COUNT_OF(whole_unit_fields)};
    case SCHEMA_INSTRUCTION_LISTING: return (Schema){instruction_fields, COUNT_OF(instruction_fields)};
    case SCHEMA_FUNCTION_LISTING: return (Schema){function_fields, COUNT_OF(function_fields)};
    case SCHEMA_UNIT_LISTING: return (Schema){unit_fields, COUNT_OF(unit_fields)};
    default: return schemas[id];
    }
}

static bool enter_field(unsigned id, char *record, Slice name, Place *place)
{
    Schema schema = schema_of(id);

    for (const Field *field = schema.fields; field < schema.fields + schema.count; field++) {
        if (!*field->name && enter_field(field->schema, record + field->offset, name, place))
            return true;
        if (*field->name && slice_equal(slice_of(field_keyword(field)), name)) {
            *place = (Place){field, record + field->offset, field->is_list};
            return true;
        }
    }
    return false;
}

static void add_item(AnyList *list, size_t size, Arena *arena)
{
    if (list->count == list->capacity)
        list->items = vec_grow(arena, list->items, list->count, &list->capacity, size);
    memset(list->items + list->count++ * size, 0, size);
}

/* `*path` is just after the opening bracket, and moves past the closing one. */
static bool enter_item(const char **path, Arena *arena, Place *place, Diagnostic *error)
{
    Slice text = {*path, strcspn(*path, "]")};
    AnyList *list = place->data;
    size_t index;

    if (!place->is_list)
        return fail(error, "\"%s\" is not a list", field_keyword(place->field));
    if (!text.data[text.length])
        return fail(error, "a bracket is not closed");
    if (arena && slice_equal(text, SLICE("+"))) {
        index = list->count;
        add_item(list, place->field->size, arena);
    } else if (slice_equal(text, SLICE("last"))) {
        index = (size_t)list->count - 1;
    } else {
        index = text.length && strspn(text.data, "0123456789") == text.length ? strtoul(text.data, NULL, 10) : SIZE_MAX;
    }
    if (index >= list->count)
        return fail(error, "\"%s\" has no item [%.*s]", field_keyword(place->field), SLICE_ARGS(text));
    *path += text.length + 1;
    *place = (Place){place->field, list->items + index * place->field->size, false};
    return true;
}

bool place_find(unsigned schema, void *record, const char *path, Arena *arena, Place *place, Diagnostic *error)
{
    for (;; path++) {
        Slice name = {path, strcspn(path, ".[")};
        if (!enter_field(schema, record, name, place))
            return fail(error, "there is no field \"%.*s\"", SLICE_ARGS(name));
        path += name.length;
        if (*path == '[') {
            path++;
            if (!enter_item(&path, arena, place, error))
                return false;
        }

        bool has_fields = !place->is_list && (place->field->kind == FIELD_RECORD || place->field->kind == FIELD_TYPE);
        if (!*path)
            return !has_fields || fail(error, "\"%.*s\" is a record: name one of its fields", SLICE_ARGS(name));
        if (*path != '.' || !has_fields)
            return fail(error, "\"%s\" cannot follow \"%.*s\"", path, SLICE_ARGS(name));
        schema = place->field->kind == FIELD_TYPE ? SCHEMA_INFERRED_TYPE : place->field->schema;
        record = place->data;
    }
}
