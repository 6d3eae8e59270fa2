#include "bytecode/decoder.h"

#include "base/varint.h"

static void stop(Decoder *in)
{
    in->failed = true;
    in->end = in->at;
}

void decoder_fail(Decoder *in, const char *format, ...)
{
    if (in->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfail_at(in->error, (SourceRange){0}, format, arguments);
    va_end(arguments);
    repo_locate_failure(in->error, SECTION_UNITS, decoder_offset(in));
    stop(in);
}

uint64_t decode_long_number(Decoder *in)
{
    if (in->end - in->at >= 2 && in->at[1] && in->at[1] < 0x80) {
        in->at += 2;
        return (in->at[-2] & 0x7fU) | (uint64_t)in->at[-1] << 7;
    }
    uint64_t number;
    const uint8_t *after = varint_read(in->at, in->end, &number);

    if (!after) {
        decoder_fail(in, "a number is cut short or over-long");
        return 0;
    }
    in->at = after;
    return number;
}

void decode_bytes(Decoder *in, void *bytes, size_t size)
{
    if (size > (size_t)(in->end - in->at)) {
        decoder_fail(in, "a number is cut short");
        return;
    }
    memcpy(bytes, in->at, size);
    in->at += size;
}

static const void *find_literal(Decoder *in, LiteralKind kind, uint64_t id)
{
    const uint32_t *offset =
        repo_span(in->repo, SECTION_UNITS, in->row->offset + (id - 1) * sizeof *offset, sizeof *offset, in->error);
    const void *literal = offset ? repo_literal(in->repo, kind, *offset, in->error) : NULL;

    if (!literal)
        stop(in);
    return literal;
}

void *decode_literal(Decoder *in, LiteralKind kind, bool optional)
{
    uint64_t id = decode_up_to(in, in->row->literal_count, "a literal's id");

    if (!id) {
        if (!optional)
            decoder_fail(in, "a literal is missing");
        return NULL;
    }
    if (kind != LITERAL_STRING || !in->strings)
        return (void *)find_literal(in, kind, id);
    if (!in->strings[id - 1])
        in->strings[id - 1] = find_literal(in, kind, id);
    return (void *)in->strings[id - 1];
}

Value decode_payload(Decoder *in, uint64_t kind)
{
    Value value = {.tag = kind};

    switch (kind) {
    case KIND_UNINIT:
    case KIND_NULL:
    case KIND_FALSE:
    case KIND_TRUE: break;
    case KIND_INT: value.integer = unzigzag(decode_wide(in)); break;
    case KIND_DOUBLE: decode_bytes(in, &value.number, sizeof value.number); break;
    case KIND_STRING: value.string = decode_literal(in, LITERAL_STRING, false); break;
    case KIND_ARRAY: value.array = decode_literal(in, LITERAL_ARRAY, false); break;
    default: decoder_fail(in, "a literal is of no known kind");
    }
    return value;
}

Value decode_value(Decoder *in)
{
    return decode_payload(in, decode_wide(in));
}

InferredType decode_type(Decoder *in)
{
    uint64_t first = decode_wide(in);
    InferredType type = {.bits = (uint32_t)(first >> TYPE_FLAG_BITS)};

    if (!type_bits_are_valid(first >> TYPE_FLAG_BITS))
        decoder_fail(in, "a type has unknown bits");
    if (first & TYPE_HAS_CLASS)
        type.class_name = decode_literal(in, LITERAL_STRING, false);
    if (first & TYPE_HAS_SHAPE)
        type.shape = decode_literal(in, LITERAL_SHAPE, false);
    return type;
}

uint32_t decoder_position(Decoder *in, uint64_t offset)
{
    if (offset <= in->code_size && in->positions[offset])
        return in->positions[offset] - 1;
    decoder_fail(in, "no instruction starts at code offset %lld", (long long)offset);
    return 0;
}

static uint32_t decode_position(Decoder *in)
{
    uint32_t offset = decode_index(in);
    return offset == NO_INDEX ? NO_INDEX : decoder_position(in, offset);
}

static uint32_t decode_below(Decoder *in, uint32_t count, const char *what)
{
    uint32_t index = decode_number(in);

    if (index >= count)
        decoder_fail(in, "there is no %s %u", what, index);
    return index;
}

ALWAYS_INLINE void decode_item(Decoder *in, const Field *field, void *item)
{
    uint32_t *number = item;

    switch ((FieldKind)field->kind) {
    case FIELD_BOOL: *(bool *)item = decode_up_to(in, true, field->name); break;
    case FIELD_NUMBER: *number = (uint32_t)decode_up_to(in, field->largest, field->name); break;
    case FIELD_WIDE: *(uint64_t *)item = decode_wide(in); break;
    case FIELD_INDEX: *number = decode_index(in); break;
    case FIELD_FUNCTION: *number = decode_below(in, in->row->function_count, "function"); break;
    case FIELD_CLASS: *number = decode_below(in, in->row->class_count, "class"); break;
    case FIELD_POSITION: *number = decode_position(in); break;
    case FIELD_NAME: *(String **)item = decode_literal(in, LITERAL_STRING, false); break;
    case FIELD_STRING: *(String **)item = decode_literal(in, LITERAL_STRING, true); break;
    case FIELD_VALUE: value_store(item, decode_value(in)); break;
    case FIELD_TYPE: *(InferredType *)item = decode_type(in); break;
    case FIELD_RECORD: decode_record(in, field->schema, item); break;
    }
}

static void decode_list(Decoder *in, const Field *field, AnyList *list)
{
    list->count = list->capacity = decode_count(in);
    if (!list->count)
        return;
    list->items = arena_alloc(in->arena, (size_t)list->count * field->size);
    for (size_t i = 0; i < list->count; i++)
        decode_item(in, field, list->items + i * field->size);
}

void decode_record(Decoder *in, SchemaId schema, void *record)
{
    for (uint32_t i = 0; i < schemas[schema].count; i++) {
        const Field *field = &schemas[schema].fields[i];
        void *place = (char *)record + field->offset;

        if (field->is_list)
            decode_list(in, field, place);
        else
            decode_item(in, field, place);
    }
}
