#include "emit/encoder.h"

void encoder_fail(Encoder *encoder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfail_at(encoder->error, (SourceRange){0}, format, arguments);
    va_end(arguments);
    encoder->failed = true;
}

void encode_literal(Encoder *encoder, LiteralKind kind, const void *literal)
{
    uint32_t id = literal && !encoder->failed ? literals_add(encoder->literals, kind, literal, encoder->error) : 0;

    encoder->failed |= literal && !id;
    encode_number(encoder, id);
}

void encode_payload(Encoder *encoder, Value value)
{
    switch (value_kind(value)) {
    case KIND_UNINIT:
    case KIND_NULL:
    case KIND_FALSE:
    case KIND_TRUE: break;
    case KIND_INT: encode_number(encoder, zigzag(value.integer)); break;
    case KIND_DOUBLE: buffer_append_bytes(encoder->out, &value.number, sizeof value.number); break;
    case KIND_STRING: encode_literal(encoder, LITERAL_STRING, value.string); break;
    case KIND_ARRAY: encode_literal(encoder, LITERAL_ARRAY, value.array); break;
    default: encoder_fail(encoder, "this kind of value cannot be a literal");
    }
}

static void encode_value(Encoder *encoder, Value value)
{
    encode_number(encoder, value_kind(value));
    encode_payload(encoder, value);
}

void encode_type(Encoder *encoder, InferredType type)
{
    if (!type_bits_are_valid(type.bits))
        encoder_fail(encoder, "a type has unknown bits");
    encode_number(encoder, (uint64_t)type.bits << TYPE_FLAG_BITS | (type.class_name ? TYPE_HAS_CLASS : 0) |
                               (type.shape ? TYPE_HAS_SHAPE : 0));
    if (type.class_name)
        encode_literal(encoder, LITERAL_STRING, type.class_name);
    if (type.shape)
        encode_literal(encoder, LITERAL_SHAPE, type.shape);
}

static void encode_below(Encoder *encoder, const Field *field, uint32_t number, uint64_t count)
{
    if (number >= count)
        encoder_fail(encoder, "the field \"%s\" cannot hold %u", field->name, number);
    encode_number(encoder, number);
}

static void encode_position(Encoder *encoder, uint32_t position)
{
    encode_index(encoder, position == NO_INDEX ? NO_INDEX : body_offset(encoder->body, position));
}

static void encode_string(Encoder *encoder, const Field *field, const String *string)
{
    if (!string && field->kind == FIELD_NAME)
        encoder_fail(encoder, "the field \"%s\" needs a string", field->name);
    if (string)
        encode_literal(encoder, LITERAL_STRING, string);
    else
        encode_number(encoder, 0);
}

ALWAYS_INLINE void encode_item(Encoder *encoder, const Field *field, const void *item)
{
    const uint32_t *number = item;

    switch ((FieldKind)field->kind) {
    case FIELD_BOOL: encode_number(encoder, *(const bool *)item); break;
    case FIELD_NUMBER: encode_below(encoder, field, *number, (uint64_t)field->largest + 1); break;
    case FIELD_WIDE: encode_number(encoder, *(const uint64_t *)item); break;
    case FIELD_INDEX: encode_index(encoder, *number); break;
    case FIELD_FUNCTION: encode_below(encoder, field, *number, encoder->row->function_count); break;
    case FIELD_CLASS: encode_below(encoder, field, *number, encoder->row->class_count); break;
    case FIELD_POSITION: encode_position(encoder, *number); break;
    case FIELD_NAME:
    case FIELD_STRING: encode_string(encoder, field, *(String *const *)item); break;
    case FIELD_VALUE: encode_value(encoder, *(const Value *)item); break;
    case FIELD_TYPE: encode_type(encoder, *(const InferredType *)item); break;
    case FIELD_RECORD: encode_record(encoder, field->schema, item); break;
    }
}

void encode_record(Encoder *encoder, SchemaId schema, const void *record)
{
    SCHEMA_EACH (field, schema) {
        if (!field->is_list) {
            encode_item(encoder, field, field_item(field, record, 0));
            continue;
        }
        uint32_t count = field_count(field, record);
        encode_number(encoder, count);
        for (uint32_t i = 0; i < count; i++)
            encode_item(encoder, field, field_item(field, record, i));
    }
}
