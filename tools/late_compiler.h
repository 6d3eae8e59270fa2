/* tools/late_compiler.h: joining the compiler to the runtime, for the commands that have both. */
#pragma once

#include "driver/options.h"
#include "model/system.h"
#include "runtime/lib/fold.h"

/* Lets the optimizer know the builtins, and run the pure ones. */
static inline void lend_builtins(BuildOptions *options, BuiltinRunner *runner)
{
    *runner = (BuiltinRunner){.lock = PTHREAD_MUTEX_INITIALIZER};
    options->optimize.system = options->disables_functions ? NULL : system_repo();
    options->optimize.fold_builtin = builtin_runner_fold;
    options->optimize.fold_context = runner;
}
