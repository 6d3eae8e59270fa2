/* native/generate.h: the C of one function, in the macros and operations of runtime/vm/compiled/operations.h.
 *
 * All that it takes from the program is numbers, and a symbol made of letters, digits and underscores.
 */
#pragma once

#include "runtime/vm/compiled/observe.h"

void append_symbol(Buffer *out, const Specimen *specimen);

/* `file` is the number by which the assembler knows the function's source, or 0 to leave lines out. */
void generate_function(Buffer *out, const Specimen *specimen, uint32_t file);
