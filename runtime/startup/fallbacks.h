/* runtime/startup/fallbacks.h: instructions that ran at build time, and fell back from a namespaced name to a global
 * one.
 *
 * As on PHP, such an instruction keeps its choice even if the namespaced function or constant is declared later. That
 * is rare, so a run only lists them, and loads their code when it happens.
 */
#pragma once

#include "runtime/vm/code.h"

typedef struct Fallback {
    const String *missing;
    Function *function;
    uint32_t step; /* a PushFunction or a Constant */
} Fallback;

typedef VEC(Fallback) Fallbacks;

Fallbacks *vm_fallbacks(Vm *vm);

/* For the step that the frame is at. It does nothing unless the Vm runs at build time. */
void fallbacks_note(Vm *vm, const Frame *frame);

/* Call it just before declaring a function or a constant. */
void fallbacks_settle(Vm *vm, const String *name);
