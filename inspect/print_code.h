/* inspect/print_code.h: a body as .kasm statements, with its EH table turned back into nested regions. */
#pragma once

#include "inspect/view.h"

typedef enum CodeStyle {
    CODE_ANNOTATED, /* a line for each statement, with its offset, stack depth and source position */
    CODE_TERSE,     /* without those */
    CODE_ONE_LINE   /* and joined by semicolons */
} CodeStyle;

/* The declarations of the locals that the parameters do not make, and the types of all. */
void print_locals(Buffer *out, const FunctionView *function, CodeStyle style);
void print_code(Buffer *out, const FunctionView *function, CodeStyle style, Arena *scratch);
