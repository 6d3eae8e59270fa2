/* runtime/vm/compiled/install.h: matching functions with the compiled code that an image has for them.
 *
 * A function that the image names is a *candidate*. Once it has run for a while it is lowered with the image's hints.
 * If that gives the form that was compiled, the code is installed. Otherwise the program may not have declared all that
 * it needs yet, so it is tried again later, and meanwhile runs as it would without an image.
 */
#pragma once

#include "runtime/vm/compiled/image.h"
#include "runtime/vm/compiled/portable.h"

typedef struct Candidate {
    const CompiledFunction *compiled;
    int64_t wait; /* how many more calls and turns of its loops, until the next attempt */
    uint32_t attempts;
    HintedCode hinted; /* its `starts` are NULL unless it is installed */
    uint32_t exits, frameless_failures;
    int64_t exits_since; /* in nanoseconds */
} Candidate;

/* Stands for the function in any build of a program that has not changed it much. */
uint64_t compiled_key(const Function *function, const Body *body);

/* NULL if the Vm's image has nothing for the function. */
Candidate *candidate_find(Vm *vm, Function *function, const Body *body);

/* For a candidate whose wait is over. */
void candidate_try(Vm *vm, Function *function);

static inline bool code_is_compiled(const Code *code)
{
    return code->candidate && code->candidate->hinted.starts;
}

/* The function must be lowered again after it. Frames that are in the compiled code stay there until their next slow
 * path. */
void compiled_uninstall(Function *function);

/* Code that keeps meeting what it was not compiled for is uninstalled. */
void compiled_note_exit(Vm *vm, Function *function);
