/* frontend/php/ast_text.h: a syntax tree as text again, in the form that assert() and reflection show. */
#pragma once

#include "frontend/php/ast.h"
#include "value/value.h"

/* Reflection shows a constant expression with its names resolved and its constant parts evaluated. */
typedef struct AstResolver {
    void *context;
    bool (*fold)(void *context, const Ast *node, Value *value);
    /* The full name for an AST_NAME or AST_CONSTANT, or the name of a closure. */
    Slice (*resolve)(void *context, const Ast *node, AstImportType type);
} AstResolver;

/* Appends an expression. Without a resolver, names stay as they are written. */
void ast_write_text(Buffer *out, const Ast *node, const AstResolver *resolver);
