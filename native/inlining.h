/* native/inlining.h: choosing the calls whose callee is written out again in the caller.
 *
 * The callee still gets its frame. What is saved is the call itself, and whatever the C compiler then sees through.
 */
#pragma once

#include "runtime/vm/compiled/observe.h"

typedef struct Inlining {
    const SpecimenList *specimens; /* sorted by key */
    double least_gain;
} Inlining;

Inlining plan_inlining(const SpecimenList *specimens, Arena *arena);

/* The function to inline at the Op, or NULL. */
const Specimen *inlined_callee(const Inlining *inlining, const Specimen *caller, uint32_t index);
