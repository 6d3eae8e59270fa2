/* tools/runtimes.h: the prebuilt runtimes that executables are made from.
 *
 * There is one with the compiler and one without, each as a linked program and as a relocatable object that has `main`
 * and every static dependency. They are found from the place of the running kiln, so an installation may be moved.
 */
#pragma once

#include "analysis/options.h"

/* Appends the linked program, which runs the repo that is put after it (emit_prefixed_repo). */
bool runtime_read_program(bool has_compiler, Buffer *program, Diagnostic *error);

/* Appends the words that follow `$CC -o FILE OBJECT...` to link that same program with more objects. */
bool runtime_link_arguments(bool has_compiler, Arena *arena, TextList *arguments, Diagnostic *error);
