/* bytecode/decoder.h: reading one piece of a unit. It mirrors emit/encoder.h.
 *
 * The first failure is final: it is described once, and from then on every read gives zero or NULL. So callers read on
 * without testing, and use nothing that they read until they have looked at `failed`.
 */
#pragma once

#include "bytecode/mapping.h"
#include "bytecode/schema.h"

typedef struct Decoder {
    const uint8_t *at, *end;
    bool failed, skips_comments;
    Repo *repo;
    const UnitRow *row;
    const String **strings; /* by id: those of the unit's literals that have been checked as strings. Or NULL */
    Arena *arena;           /* of the results */
    Diagnostic *error;
    /* Within a body: for each byte of the code and for its end, the index of the instruction there plus one, or 0. */
    uint32_t *positions;
    uint32_t code_size;
} Decoder;

void decoder_fail(Decoder *in, const char *format, ...) PRINTF_LIKE(2, 3) COLD;

static inline size_t decoder_offset(const Decoder *in)
{
    return (size_t)(in->at - in->repo->bytes);
}

/* One that does not end with its first byte. */
uint64_t decode_long_number(Decoder *in);

static inline uint64_t decode_wide(Decoder *in)
{
    return LIKELY(in->at < in->end && *in->at < 0x80) ? *in->at++ : decode_long_number(in);
}

static inline uint64_t decode_up_to(Decoder *in, uint64_t largest, const char *what)
{
    uint64_t number = decode_wide(in);

    if (LIKELY(number <= largest))
        return number;
    decoder_fail(in, "%s is out of range: %zu", what, (size_t)number);
    return 0;
}

static inline uint32_t decode_number(Decoder *in)
{
    return (uint32_t)decode_up_to(in, UINT32_MAX, "a number");
}

/* Stored plus one, so that NO_INDEX is short. */
static inline uint32_t decode_index(Decoder *in)
{
    return decode_number(in) - 1;
}

/* Of items that take at least a byte each, so that it is safe to allocate them. */
static inline uint32_t decode_count(Decoder *in)
{
    return (uint32_t)decode_up_to(in, (uint64_t)(in->end - in->at), "a count");
}

/* Fills `size` bytes, which start as zero. */
void decode_bytes(Decoder *in, void *bytes, size_t size);

/* NULL stands for an absent literal, which is a failure unless it is optional. */
void *decode_literal(Decoder *in, LiteralKind kind, bool optional);

/* An optional string, which is left unchecked if it `skips_comments`. */
String *decode_comment(Decoder *in);

/* The part of a value after its kind, or the whole of it. */
Value decode_payload(Decoder *in, uint64_t kind);
Value decode_value(Decoder *in);
InferredType decode_type(Decoder *in);

/* The index of the instruction that starts at a byte offset, or the count of instructions for the code's end. */
uint32_t decoder_position(Decoder *in, uint64_t offset);

/* Fills a zeroed record. */
void decode_record(Decoder *in, SchemaId schema, void *record);

/* Fills a zeroed body with what is stored of it, and the offsets of its states. Nothing is verified yet.
 * Returns the offset of its first instruction in the repo. */
size_t decode_body(Decoder *in, Body *body, Arena *scratch);
