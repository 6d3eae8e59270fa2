/* runtime/vm/compiled/observe.h: learning what a program does, for native code to expect.
 *
 * While a Vm observes, each Op passes through observe_op before the interpreter runs it. A function is stitched, and
 * so no longer observed, only after a long while, and the Ops that have not run by then stay with the interpreter.
 */
#pragma once

#include "runtime/vm/compiled/portable.h"

enum {
    LIKELY_CALLEES = 6
};

/* Zero where the Op has never run. It has no padding. */
typedef struct Observation {
    uint64_t callee; /* its compiled_key, or MANY_CALLEES */
    /* Where there were many: the most frequent, in no order, and how many calls each has had at least. */
    uint64_t likely[LIKELY_CALLEES];
    uint32_t likely_runs[LIKELY_CALLEES];
    uint64_t heat; /* how often its step ran */
    uint32_t runs, gave_up;
    uint64_t misses;                       /* of the class in its inline cache */
    uint32_t taken, fell;                  /* for a branch: a sample of where it went */
    uint16_t inputs[FIELD_COUNT], results; /* KindMasks. An iteration's keys count as its input `d` */
} Observation;

#define MANY_CALLEES UINT64_MAX

/* All that generating C for a function needs. */
typedef struct Specimen {
    uint64_t key;
    const char *name, *path;
    PortableCode code;
    VEC(uint8_t) hints;
    VEC(Observation) observations; /* for each Op */
    VEC(uint32_t) lines;           /* the same */
    uint32_t least_runs;           /* that make an Op worth inline code, once the specimen is chosen */
} Specimen;

typedef VEC(Specimen) SpecimenList;

/* Before any code runs. A function is observed for `heat` calls and turns of its loops. */
void observe_start(Vm *vm, int64_t heat);

void observe_op(Vm *vm, const Frame *frame, const Op *op);
void observe_giving_up(Vm *vm, const Frame *frame, const Op *op);

/* Whether an Op of the function's latest register code is in a group that has run. */
bool observe_has_seen(const Code *code, const Op *op);

/* Describes each function that has run, once the program is over. */
SpecimenList observe_finish(Vm *vm, Arena *arena);

/* Describes a function whose code is loaded. Without observations, only the blocks that end in a throw are cold. */
Specimen specimen_of(Vm *vm, Function *function, Arena *arena);
