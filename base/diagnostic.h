/* base/diagnostic.h: what went wrong, and where in which source.
 *
 * The code that finds a fault describes it once, and its callers pass `false` up.
 */
#pragma once

#include "base/buffer.h"

/* Lines and byte columns count from 1, and the end is the last byte inside. Line 0 means "no position". */
typedef struct SourceRange {
    uint32_t line, column, end_line, end_column;
} SourceRange;

/* A zeroed Diagnostic holds no fault. Release a used one with diagnostic_free. */
typedef struct Diagnostic {
    char *message;
    SourceRange range;
} Diagnostic;

/* These return false. They keep the first fault and drop later ones, which are its consequences. */
bool fail(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2, 3) COLD;
bool fail_at(Diagnostic *diagnostic, SourceRange range, const char *format, ...) PRINTF_LIKE(3, 4) COLD;
bool vfail_at(Diagnostic *diagnostic, SourceRange range, const char *format, va_list arguments) PRINTF_LIKE(3, 0);

/* Puts "CONTEXT: " before the message, for a caller that knows more about the place. Returns false. */
bool fail_within(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2, 3) COLD;

/* Writes "PATH:LINE:COLUMN: LEVEL: MESSAGE", then the line of `source` with a caret under the column. */
void diagnostic_render(Buffer *out, const Diagnostic *diagnostic, const char *level, Slice path, Slice source);
void diagnostic_free(Diagnostic *diagnostic);
