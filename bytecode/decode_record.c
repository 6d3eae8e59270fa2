/* bytecode/decode_record.c: decoding a record by its schema. */
#include "bytecode/decoder.h"
#include "bytecode/schema_fields.h"

static inline uint32_t decode_position(Decoder *in)
{
    uint32_t offset = decode_index(in);
    return offset == NO_INDEX ? NO_INDEX : decoder_position(in, offset);
}

static inline uint32_t decode_below(Decoder *in, uint32_t count, const char *what)
{
    uint32_t index = decode_number(in);

    if (index >= count)
        decoder_fail(in, "there is no %s %u", what, index);
    return index;
}

/* Most optional fields are absent, and the record is zeroed already. */
static inline bool skip_zero(Decoder *in)
{
    bool is_zero = in->at < in->end && !*in->at;

    in->at += is_zero;
    return is_zero;
}

#define COMMON_SCHEMAS(X)                                                                                              \
    X(INITIALIZER, initializer)                                                                                        \
    X(CONSTRAINT, constraint)                                                                                          \
    X(PARAM, param) X(FUNCTION, function) X(PROPERTY, property) X(LOCAL, local) X(FPI, fpi) X(TABLES, tables)

#define DECLARE(id, name) static void decode_##name##_record(Decoder *in, void *record);
COMMON_SCHEMAS(DECLARE)
static void decode_rare_record(Decoder *in, SchemaId schema, void *record);

ALWAYS_INLINE void decode_any(Decoder *in, SchemaId schema, void *record)
{
#define CHOOSE(id, name)                                                                                               \
    case SCHEMA_##id: decode_##name##_record(in, record); break;
    switch (schema) {
        COMMON_SCHEMAS(CHOOSE)
    default: decode_rare_record(in, schema, record);
    }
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
    case FIELD_STRING:
        if (!skip_zero(in))
            *(String **)item = field->is_comment ? decode_comment(in) : decode_literal(in, LITERAL_STRING, true);
        break;
    case FIELD_VALUE:
        if (!skip_zero(in))
            value_store(item, decode_value(in));
        break;
    case FIELD_TYPE: *(InferredType *)item = decode_type(in); break;
    case FIELD_RECORD: decode_any(in, field->schema, item); break;
    }
}

ALWAYS_INLINE void decode_field(Decoder *in, const Field *field, void *record)
{
    void *place = (char *)record + field->offset;
    AnyList *list = place;

    if (!field->is_list) {
        decode_item(in, field, place);
    } else if (!skip_zero(in) && (list->count = list->capacity = decode_count(in))) {
        list->items = arena_alloc(in->arena, (size_t)list->count * field->size);
        for (size_t i = 0; i < list->count; i++)
            decode_item(in, field, list->items + i * field->size);
    }
}

#define DEFINE(id, name)                                                                                               \
    static NOINLINE void decode_##name##_record(Decoder *in, void *record)                                             \
    {                                                                                                                  \
        _Pragma("GCC unroll 20") for (size_t i = 0; i < sizeof name##_fields / sizeof(Field); i++)                     \
            decode_field(in, &name##_fields[i], record);                                                               \
    }
COMMON_SCHEMAS(DEFINE)

static NOINLINE void decode_rare_record(Decoder *in, SchemaId schema, void *record)
{
    SCHEMA_EACH (field, schema)
        decode_field(in, field, record);
}

void decode_record(Decoder *in, SchemaId schema, void *record)
{
    decode_any(in, schema, record);
}
