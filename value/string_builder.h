/* value/string_builder.h: builds a PHP string piece by piece, in the block that becomes the result.
 *
 * Start with `StringBuilder out = {.cx = cx}`, and end with builder_finish or builder_discard.
 */
#pragma once

#include "value/string.h"

typedef struct StringBuilder {
    Context *cx;
    String *string;
    size_t length, capacity;
} StringBuilder;

void builder_reserve(StringBuilder *builder, size_t extra);

/* Lengthens the text by `size` bytes and returns them, unset. */
static inline char *builder_extend(StringBuilder *builder, size_t size)
{
    if (UNLIKELY(size >= builder->capacity - builder->length))
        builder_reserve(builder, size);
    builder->length += size;
    return builder->string->data + builder->length - size;
}

static inline void builder_append_byte(StringBuilder *builder, char byte)
{
    *builder_extend(builder, 1) = byte;
}

static inline void builder_append(StringBuilder *builder, Slice text)
{
    copy_bytes(builder_extend(builder, text.length), text.data, text.length);
}

static inline void builder_append_string(StringBuilder *builder, const String *string)
{
    builder_append(builder, string_slice(string));
}

static inline Slice builder_slice(const StringBuilder *builder)
{
    return (Slice){builder->string ? builder->string->data : "", builder->length};
}

void builder_repeat(StringBuilder *builder, char byte, size_t count);
void builder_append_int(StringBuilder *builder, int64_t integer);
void builder_append_double(StringBuilder *builder, double number, int precision);
void builder_format(StringBuilder *builder, const char *format, ...) PRINTF_LIKE(2, 3);

String *builder_finish(StringBuilder *builder);
void builder_discard(StringBuilder *builder);

/* Room for up to `most` more bytes. The caller then says where those that it has written end. */
static inline char *builder_open(StringBuilder *builder, size_t most)
{
    if (UNLIKELY(most >= builder->capacity - builder->length))
        builder_reserve(builder, most);
    return builder->string->data + builder->length;
}

static inline void builder_close_at(StringBuilder *builder, const char *end)
{
    builder->length = (size_t)(end - builder->string->data);
}
