#include "base/diagnostic.h"

#include <stdlib.h>

/* Generated code has very long lines, so an excerpt shows at most this many bytes on each side of the caret. */
enum {
    EXCERPT_REACH = 100
};

bool vfail_at(Diagnostic *diagnostic, SourceRange range, const char *format, va_list arguments)
{
    if (diagnostic->message)
        return false;
    Buffer text = {0};
    buffer_vformat(&text, format, arguments);
    *diagnostic = (Diagnostic){text.data, range};
    return false;
}

bool fail_at(Diagnostic *diagnostic, SourceRange range, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfail_at(diagnostic, range, format, arguments);
    va_end(arguments);
    return false;
}

bool fail(Diagnostic *diagnostic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfail_at(diagnostic, (SourceRange){0}, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_within(Diagnostic *diagnostic, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    buffer_format(&text, ": %s", diagnostic->message);
    free(diagnostic->message);
    diagnostic->message = text.data;
    return false;
}

static size_t line_length(Slice text)
{
    size_t length = 0;
    while (length < text.length && text.data[length] != '\n' && text.data[length] != '\r')
        length++;
    return length;
}

static Slice find_line(Slice source, uint32_t line)
{
    for (; line > 1 && source.length; line--) {
        source = slice_from(source, line_length(source));
        source = slice_from(source, slice_starts_with(source, SLICE("\r\n")) ? 2 : MIN(source.length, 1));
    }
    return (Slice){source.data, line_length(source)};
}

static void render_excerpt(Buffer *out, Slice line, uint32_t column)
{
    size_t caret = MIN((size_t)MAX(column, 1) - 1, line.length);
    size_t start = caret > EXCERPT_REACH ? caret - EXCERPT_REACH : 0;
    size_t end = MIN(line.length, caret + EXCERPT_REACH);

    for (size_t i = start; i < end; i++) {
        uint8_t byte = (uint8_t)line.data[i];
        buffer_append_byte(out, (byte < ' ' && byte != '\t') || byte == 0x7f ? '?' : byte);
    }
    buffer_append_byte(out, '\n');
    for (size_t i = start; i < caret; i++) {
        bool continues_character = ((uint8_t)line.data[i] & 0xc0) == 0x80;
        if (!continues_character)
            buffer_append_byte(out, line.data[i] == '\t' ? '\t' : ' ');
    }
    buffer_append(out, SLICE("^\n"));
}

void diagnostic_render(Buffer *out, const Diagnostic *diagnostic, const char *level, Slice path, Slice source)
{
    SourceRange range = diagnostic->range;

    buffer_append(out, path);
    if (range.line)
        buffer_format(out, ":%u:%u", range.line, MAX(range.column, 1));
    buffer_format(out, ": %s: %s\n", level, diagnostic->message);
    if (range.line && source.length)
        render_excerpt(out, find_line(source, range.line), range.column);
}

void diagnostic_free(Diagnostic *diagnostic)
{
    free(diagnostic->message);
    *diagnostic = (Diagnostic){0};
}
