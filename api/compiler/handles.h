/* api/compiler/handles.h: what is behind the handles of kiln/compiler.h. Those inside a unit live in its arena. */
#pragma once

#include <pthread.h>

#include "emit/emit.h"
#include "kiln/compiler.h"

struct KilnProgram {
    pthread_mutex_t lock; /* over `arena`, `units` and `entry` while units are being built */
    Arena arena;
    VEC(KilnUnit *) units;
    KilnUnit *entry;
    NameMap opcodes; /* of OpInfo, for those that front ends may use */
    KilnIndex *index;
};

typedef enum UnitStage {
    UNIT_BUILDING,
    UNIT_CHECKED,
    UNIT_OPTIMIZED
} UnitStage;

struct KilnUnit {
    KilnProgram *program;
    Unit *unit;
    KilnFunction *main;
    VEC(KilnRegion *) faults;
    UnitStage stage;
    Diagnostic mistake;   /* the first */
    EmittedUnit *emitted; /* as of `stage`; NULL before the check and after a failure */
};

struct KilnClass {
    KilnUnit *unit;
    ClassInfo *info;
    uint32_t index;
};

struct KilnFunction {
    KilnUnit *unit;
    Func *func;
    SourceRange position;
    bool has_main_entry;
};

struct KilnBlock {
    KilnFunction *function;
    uint32_t index;
};

struct KilnRegion {
    KilnFunction *function;
    uint32_t index;
    bool is_fault;
};

static inline Arena *unit_arena(const KilnUnit *unit)
{
    return &unit->unit->arena;
}

/* Whether a unit, which may be NULL, takes changes. Trying to change a finished one is its mistake. */
static inline bool unit_is_open(KilnUnit *unit)
{
    return unit && !unit->mistake.message &&
           (unit->stage == UNIT_BUILDING || fail(&unit->mistake, "the unit was changed after it had been checked"));
}

static inline bool function_is_open(const KilnFunction *function)
{
    return function && unit_is_open(function->unit);
}

/* Puts the function before the mistake that its unit has just been given. Returns false. */
bool blame_function(const KilnFunction *function) COLD;

/* Gives the unit its mistake, in this function. Returns false. */
bool function_fail(const KilnFunction *function, const char *format, ...) PRINTF_LIKE(2, 3) COLD;

/* The index of a block that `function` refers to. The mistake does not name the function yet. */
bool block_index(const KilnFunction *function, const KilnBlock *block, uint32_t *index);

/* The unit's static equal of a value or of a string. A failure is the unit's mistake. */
bool unit_literal(KilnUnit *unit, const KilnValue *given, Value *literal);
bool unit_text(KilnUnit *unit, const KilnValue *given, String **text);

/* Derives what the front end may leave out, and checks the rules of declarations that the emitter does not know. */
bool unit_finish(KilnUnit *unit);

void program_index_free(KilnIndex *index);
