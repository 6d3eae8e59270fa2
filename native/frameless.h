/* native/frameless.h: choosing the functions that get a second, frameless copy (runtime/vm/compiled/frameless.h). */
#pragma once

#include "runtime/vm/compiled/observe.h"

typedef struct FramelessRole {
    const Specimen *copy; /* to generate it from, or NULL if it has none */
    bool is_root;         /* its ordinary code tries the copy first */
} FramelessRole;

/* Whether the Op is a call whose function is fixed, and was the specimen's own. */
bool is_recursive_call(const Specimen *specimen, uint32_t index);

/* Whether the function only checks the result of that call, as the callee has, and returns it. */
bool is_tail_call(const Specimen *specimen, uint32_t index);

/* One for each of the specimens, which are sorted by key. */
FramelessRole *plan_frameless(const SpecimenList *specimens, Arena *arena);
