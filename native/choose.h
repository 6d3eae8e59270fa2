/* native/choose.h: which functions are worth the C compiler's time. */
#pragma once

#include "native/native.h"
#include "runtime/vm/compiled/observe.h"

/* Sorted by key, with each key once. Of two specimens with one key, the one that has run more counts. */
SpecimenList choose_specimens(const SpecimenList *specimens, NativeReach reach, Arena *arena);

typedef struct Callees {
    const Specimen *items[LIKELY_CALLEES]; /* the most frequent first */
    uint32_t count;
} Callees;

/* Those in such a list that a call is expected to have. */
Callees expected_callees(const SpecimenList *specimens, const Observation *call);

/* In such a list; or NULL. */
const Specimen *specimen_with_key(const SpecimenList *specimens, uint64_t key);
