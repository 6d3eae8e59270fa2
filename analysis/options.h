/* analysis/options.h: what the optimizer may assume, and which of its passes run. */
#pragma once

#include "bytecode/repo.h"
#include "value/static_value.h"

typedef enum OptimizationLevel {
    OPTIMIZE_NOTHING,
    OPTIMIZE_FUNCTIONS, /* each function alone, knowing only declarations */
    OPTIMIZE_PROGRAM
} OptimizationLevel;

typedef enum Pass {
#define PASS(id, ...) PASS_##id,
#include "analysis/passes.def"
#undef PASS
    PASS_COUNT
} Pass;

/* Calls a pure builtin, and interns its result. False if it raised anything. Threads may call it at once. */
typedef bool BuiltinFolder(void *context, const String *name, const Value *args, uint32_t argc, LiteralPool *pool,
                           Value *result);

typedef VEC(const char *) TextList;

typedef struct OptimizeOptions {
    OptimizationLevel level;
    unsigned jobs;               /* 0 for one on each processor */
    uint32_t disabled_passes;    /* a bit for each Pass */
    bool closed_world;           /* the user promises that there is no late code */
    bool has_host;               /* a host may call any function, and need not run the entry unit first */
    bool is_late;                /* the program is late code: a part of a larger one that is already running */
    bool sources_may_change;     /* it runs beside its sources, so one that it rewrites is late code when included */
    bool asserts_all;            /* state every inferred type, for the runtime to check */
    TextList kept;               /* in a closed world, functions and classes that stay although nothing names them */
    Repo *system;                /* declares the builtins; without it, nothing is known of them */
    BuiltinFolder *fold_builtin; /* or NULL */
    void *fold_context;
} OptimizeOptions;

const char *pass_name(Pass pass);
const char *pass_count_meaning(Pass pass);

/* PASS_COUNT for an unknown name. */
Pass pass_named(const char *name);
