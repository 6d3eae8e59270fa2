/* runtime/lib/fold.h: runs pure builtins for the optimizer, in a Vm of their own. */
#pragma once

#include <pthread.h>

#include "runtime/vm/vm.h"
#include "value/static_value.h"

/* Start with `{.lock = PTHREAD_MUTEX_INITIALIZER}`. */
typedef struct BuiltinRunner {
    ContextHooks hooks; /* first, so that they can find the runner */
    pthread_mutex_t lock;
    Vm *vm; /* made on first use, and again after a builtin has raised anything */
    bool has_raised;
} BuiltinRunner;

/* A BuiltinFolder (analysis/options.h), whose context is a BuiltinRunner. */
bool builtin_runner_fold(void *runner, const String *name, const Value *args, uint32_t argc, LiteralPool *pool,
                         Value *result);
void builtin_runner_free(BuiltinRunner *runner);
