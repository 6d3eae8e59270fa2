/* api/compiler/metadata.c: setting the fields of units, classes and functions, by their schemas. */
#include <inttypes.h>

#include "api/compiler/handles.h"
#include "api/shared/fields.h"
#include "api/shared/values.h"

static bool store_number(const Field *field, const KilnValue *given, uint32_t *number, Diagnostic *mistake)
{
    bool is_signed = field->style == STYLE_SIGNED;
    int64_t least = is_signed ? INT32_MIN : 0;
    int64_t most = is_signed ? INT32_MAX : field->kind == FIELD_NUMBER ? field->largest : NO_INDEX - 1;

    if (field->words)
        return words_import(given, field->words, number, mistake);
    *number = (uint32_t)given->integer;
    return kind_expect(given, field->style == STYLE_LOCAL ? KILN_LOCAL : KILN_INT, mistake) &&
           ((given->integer >= least && given->integer <= most) ||
            fail(mistake, "%" PRId64 " is out of range", given->integer));
}

static bool store(KilnUnit *unit, Place place, const KilnValue *given)
{
    const Field *field = place.field;
    Diagnostic *mistake = &unit->mistake;

    if (place.is_list)
        return fail(mistake, "it is a list: name one item, or add one with [+]");
    if (field->style == STYLE_DERIVED)
        return fail(mistake, "it is derived, and cannot be set");
    if (given->kind == KILN_NOTHING && field->kind != FIELD_NAME) {
        memset(place.data, 0, field->size);
        return true;
    }
    switch ((FieldKind)field->kind) {
    case FIELD_BOOL: *(bool *)place.data = given->integer != 0; return kind_expect(given, KILN_BOOL, mistake);
    case FIELD_WIDE: *(int64_t *)place.data = given->integer; return kind_expect(given, KILN_INT, mistake);
    case FIELD_NAME:
    case FIELD_STRING: return unit_text(unit, given, place.data);
    case FIELD_VALUE: return unit_literal(unit, given, place.data);
    default: return store_number(field, given, place.data, mistake);
    }
}

/* What has a call of its own, because setting it alone would leave the unit at odds with itself. */
static bool is_left_to_a_call(unsigned schema, const char *path, Diagnostic *mistake)
{
    static const struct {
        unsigned schema;
        char prefix[16], remedy[40];
    } reserved[] = {
        {SCHEMA_WHOLE_UNIT, "path", "kiln_add_unit sets it"},
        {SCHEMA_CLASS, "method", "kiln_add_method sets it"},
        {SCHEMA_FUNCTION, "param[+]", "kiln_add_param adds one"},
        {SCHEMA_FUNCTION, "required", "it follows from the default entries"},
    };

    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (reserved[i].schema == schema && slice_starts_with(slice_of(path), slice_of(reserved[i].prefix)))
            return !fail(mistake, "%s", reserved[i].remedy);
    }
    return false;
}

static bool set_field(KilnUnit *unit, unsigned schema, void *record, const char *path, const KilnValue *given)
{
    Diagnostic *mistake = &unit->mistake;
    Place place;

    if (!path)
        return fail(mistake, "the name of a field is NULL");
    return (!is_left_to_a_call(schema, path, mistake) &&
            place_find(schema, record, path, unit_arena(unit), &place, mistake) && store(unit, place, given)) ||
           fail_within(mistake, "field %s", path);
}

void kiln_unit_set(KilnUnit *unit, const char *field, KilnValue value)
{
    if (unit_is_open(unit))
        set_field(unit, SCHEMA_WHOLE_UNIT, &unit->unit->info, field, &value);
}

void kiln_class_set(KilnClass *declared, const char *field, KilnValue value)
{
    if (declared && unit_is_open(declared->unit) &&
        !set_field(declared->unit, SCHEMA_CLASS, declared->info, field, &value))
        fail_within(&declared->unit->mistake, "class %s", declared->info->name->data);
}

void kiln_function_set(KilnFunction *function, const char *field, KilnValue value)
{
    if (function_is_open(function) && !set_field(function->unit, SCHEMA_FUNCTION, &function->func->info, field, &value))
        blame_function(function);
}
