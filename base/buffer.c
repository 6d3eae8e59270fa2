#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

void buffer_grow(Buffer *buffer, size_t extra)
{
    buffer->capacity = MAX(buffer->length + extra + 1, MAX(2 * buffer->capacity, 128));
    buffer->data = must_realloc(buffer->data, buffer->capacity);
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    /* A buffer always has one byte to spare, which takes the NUL. */
    vsnprintf(buffer_extend(buffer, length), length + 1, format, arguments);
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_text(Buffer *buffer)
{
    *buffer_extend(buffer, 0) = '\0';
    return buffer->data;
}

void buffer_free(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}

void buffer_append_escaped(Buffer *buffer, Slice text)
{
    static const char named[] = "\n\r\t\f\v\\\033";

    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = (uint8_t)text.data[i];
        const char *found = memchr(named, byte, sizeof named - 1);
        if (found)
            buffer_format(buffer, "\\%c", "nrtfv\\e"[found - named]);
        else if (byte < ' ' || byte > '~')
            buffer_format(buffer, "\\x%02X", byte);
        else
            buffer_append_byte(buffer, byte);
    }
}
