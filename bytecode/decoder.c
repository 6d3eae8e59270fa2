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

static inline const uint32_t *literal_offset(Decoder *in, uint64_t id)
{
    return repo_span(in->repo, SECTION_UNITS, in->row->offset + (id - 1) * sizeof(uint32_t), sizeof(uint32_t),
                     in->error);
}

static const void *find_literal(Decoder *in, LiteralKind kind, uint64_t id)
{
    if (UNLIKELY(in->repo->kept_literals))
        return in->repo->kept_literals[id - 1];

    const uint32_t *offset = literal_offset(in, id);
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

String *decode_comment(Decoder *in)
{
    if (!in->skips_comments)
        return decode_literal(in, LITERAL_STRING, true);

    uint64_t id = decode_up_to(in, in->row->literal_count, "a literal's id");
    const uint32_t *offset = id ? literal_offset(in, id) : NULL;
    if (offset && *offset < in->repo->size)
        return (String *)(in->repo->bytes + *offset);
    if (id)
        decoder_fail(in, "a comment lies outside the repo");
    return NULL;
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
