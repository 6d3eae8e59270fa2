#include "inspect/print_record.h"

#include <inttypes.h>

#include "inspect/print_type.h"
#include "inspect/print_value.h"

static bool record_is_empty(SchemaId schema, const void *record);

bool field_is_empty(const Field *field, const void *record)
{
    const void *place = (const char *)record + field->offset;

    if (field->is_list)
        return !((const AnyList *)place)->count;
    switch ((FieldKind)field->kind) {
    case FIELD_BOOL: return !*(const bool *)place;
    case FIELD_NUMBER:
    case FIELD_FUNCTION:
    case FIELD_CLASS: return !*(const uint32_t *)place;
    case FIELD_WIDE: return !*(const uint64_t *)place;
    case FIELD_INDEX:
    case FIELD_POSITION: return *(const uint32_t *)place == NO_INDEX;
    case FIELD_NAME:
    case FIELD_STRING: return !*(String *const *)place;
    case FIELD_VALUE: return value_kind(*(const Value *)place) == KIND_UNINIT;
    case FIELD_TYPE: return !((const InferredType *)place)->bits;
    default: return record_is_empty(field->schema, place);
    }
}

static bool record_is_empty(SchemaId schema, const void *record)
{
    SCHEMA_EACH (field, schema) {
        if (!field_is_empty(field, record))
            return false;
    }
    return true;
}

static void print_position(Buffer *out, uint32_t position, const Body *body)
{
    if (position == NO_INDEX)
        buffer_append_byte(out, '-');
    else
        buffer_format(out, "@%u", body ? body_offset(body, position) : position);
}

static void print_item(Buffer *out, const Field *field, const void *item, const Body *body)
{
    switch ((FieldKind)field->kind) {
    case FIELD_BOOL: buffer_append(out, SLICE("true")); break;
    case FIELD_WIDE: buffer_format(out, "0x%" PRIx64, *(const uint64_t *)item); break;
    case FIELD_POSITION: print_position(out, *(const uint32_t *)item, body); break;
    case FIELD_NAME:
    case FIELD_STRING: print_quoted(out, string_slice(*(String *const *)item)); break;
    case FIELD_VALUE: print_value(out, *(const Value *)item); break;
    case FIELD_TYPE: print_type(out, *(const InferredType *)item); break;
    case FIELD_RECORD: print_record(out, field->schema, item, body); break;
    default: buffer_format(out, "%d", *(const int32_t *)item); break;
    }
}

static void print_list(Buffer *out, const Field *field, const AnyList *list, const Body *body)
{
    buffer_append_byte(out, '[');
    for (size_t i = 0; i < list->count; i++) {
        if (i)
            buffer_append_byte(out, ' ');
        print_item(out, field, list->items + i * field->size, body);
    }
    buffer_append_byte(out, ']');
}

void print_record(Buffer *out, SchemaId schema, const void *record, const Body *body)
{
    const char *separator = "";

    buffer_append_byte(out, '{');
    SCHEMA_EACH (field, schema) {
        const void *place = (const char *)record + field->offset;
        if (field_is_empty(field, record))
            continue;

        buffer_format(out, "%s%s=", separator, field->name);
        separator = " ";
        if (field->is_list)
            print_list(out, field, place, body);
        else
            print_item(out, field, place, body);
    }
    buffer_append_byte(out, '}');
}
