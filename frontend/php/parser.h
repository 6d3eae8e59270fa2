/* frontend/php/parser.h: PHP source to a syntax tree. Parsing stops at the first error, as PHP's does. */
#pragma once

#include "base/arena.h"
#include "frontend/php/ast.h"
#include "frontend/php/source.h"

typedef struct ParsedFile {
    Ast *root;               /* an AST_BLOCK whose range ends where the file does; NULL after an error */
    SourceWarning *warnings; /* in source order; those before an error are kept */
    bool is_compile_error;   /* PHP throws the error as a CompileError and not as a ParseError */
} ParsedFile;

/* Everything in `file` is allocated in `arena`. The source need not end in a NUL byte. On failure, `error` has PHP's
 * message and line. */
bool php_parse(Arena *arena, Slice source, SourceOptions options, ParsedFile *file, Diagnostic *error);
