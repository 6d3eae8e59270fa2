/* frontend/php/ast_printer.h: what the printing of expressions and of statements share. */
#pragma once

#include "frontend/php/ast_text.h"

typedef struct Printer {
    Buffer *out;
    const AstResolver *resolver; /* or NULL */
    uint32_t indent;
} Printer;

static inline void print(Printer *printer, const char *text)
{
    buffer_append(printer->out, slice_of(text));
}

/* A name, or an expression in a place that needs no parentheses. */
void print_node(Printer *printer, const Ast *node);
void print_list(Printer *printer, AstList nodes, const char *separator);
void print_arguments(Printer *printer, const Ast *call);

void print_indent(Printer *printer);
void print_function(Printer *printer, const Ast *node);
void print_anonymous_class(Printer *printer, const Ast *node);
