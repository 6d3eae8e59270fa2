/* emit/encoder.h: writing the pieces of a unit. It mirrors bytecode/decoder.h.
 *
 * It refuses whatever the decoder would. The first failure is final, so callers write on and look at `failed` later.
 */
#pragma once

#include "base/varint.h"
#include "bytecode/format.h"
#include "bytecode/schema.h"
#include "emit/literals.h"

typedef struct Encoder {
    Buffer *out;
    bool failed;
    LiteralTable *literals;
    const UnitRow *row; /* for the counts of functions and classes */
    const Body *body;   /* whose tables are being written */
    Diagnostic *error;
} Encoder;

void encoder_fail(Encoder *encoder, const char *format, ...) PRINTF_LIKE(2, 3) COLD;

static inline void encode_number(Encoder *encoder, uint64_t number)
{
    varint_append(encoder->out, number);
}

static inline void encode_index(Encoder *encoder, uint32_t index)
{
    encode_number(encoder, (uint32_t)(index + 1));
}

/* `literal` may be NULL. */
void encode_literal(Encoder *encoder, LiteralKind kind, const void *literal);

/* The part of a value after its kind. */
void encode_payload(Encoder *encoder, Value value);
void encode_type(Encoder *encoder, InferredType type);
void encode_record(Encoder *encoder, SchemaId schema, const void *record);

/* Where the source ranges lie in the bytes of a body. */
typedef struct RangesPlace {
    uint32_t start, size;
} RangesPlace;

/* For a verified body. Sets its size and the offsets of its states. After a failure, `*at` is the instruction at fault
 * or NO_INDEX. */
RangesPlace encode_body(Encoder *encoder, Body *body, Arena *scratch, uint32_t *at);
