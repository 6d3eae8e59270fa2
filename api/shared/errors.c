#include "api/shared/errors.h"

#include <stdio.h>

bool error_export(KilnError *error, const Diagnostic *diagnostic, const char *path)
{
    if (!error)
        return false;

    Buffer place = {0};
    error->line = diagnostic->range.line;
    error->column = diagnostic->range.column;
    if (path) {
        buffer_format(&place, "%s:", path);
        if (error->line)
            buffer_format(&place, "%u:", error->line);
        if (error->line && error->column)
            buffer_format(&place, "%u:", error->column);
        buffer_append_byte(&place, ' ');
    }
    snprintf(error->message, sizeof error->message, "%s%s", buffer_text(&place), diagnostic->message);
    buffer_free(&place);
    return false;
}

bool error_export_take(KilnError *error, Diagnostic *diagnostic, const char *path)
{
    error_export(error, diagnostic, path);
    diagnostic_free(diagnostic);
    return false;
}

bool error_format(KilnError *error, const char *format, ...)
{
    Diagnostic diagnostic = {0};
    va_list arguments;

    va_start(arguments, format);
    vfail_at(&diagnostic, (SourceRange){0}, format, arguments);
    va_end(arguments);
    return error_export_take(error, &diagnostic, NULL);
}
