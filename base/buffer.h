/* base/buffer.h: a growing run of bytes on the C heap. A zeroed Buffer is empty. */
#pragma once

#include <stdarg.h>

#include "base/slice.h"

typedef struct Buffer {
    char *data;
    size_t length, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);

/* Lengthens the buffer by `size` bytes and returns them, unset. */
static inline char *buffer_extend(Buffer *buffer, size_t size)
{
    if (UNLIKELY(size >= buffer->capacity - buffer->length))
        buffer_grow(buffer, size);
    buffer->length += size;
    return buffer->data + buffer->length - size;
}

/* Gives back what an extension did not need. */
static inline void buffer_cut_at(Buffer *buffer, const char *end)
{
    buffer->length = (size_t)(end - buffer->data);
}

static inline void buffer_append_byte(Buffer *buffer, uint8_t byte)
{
    *buffer_extend(buffer, 1) = (char)byte;
}

static inline void buffer_append_bytes(Buffer *buffer, const void *bytes, size_t size)
{
    if (size)
        memcpy(buffer_extend(buffer, size), bytes, size);
}

static inline void buffer_append(Buffer *buffer, Slice text)
{
    buffer_append_bytes(buffer, text.data, text.length);
}

static inline Slice buffer_slice(const Buffer *buffer)
{
    return (Slice){buffer->data ? buffer->data : "", buffer->length};
}

/* With backslash escapes for all but printable ASCII, as PHP's messages and traces show text. */
void buffer_append_escaped(Buffer *buffer, Slice text);

void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* The contents with a NUL byte after them, valid until the next change. */
const char *buffer_text(Buffer *buffer);
void buffer_free(Buffer *buffer);
