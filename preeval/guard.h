/* preeval/guard.h: which native builtins may run at build time. Each function here is an Evaluation.guard. */
#pragma once

#include "runtime/vm/frame.h"

NativeFunction *guard_builtin(const Function *builtin);

/* The same, for a program that is assumed to have an empty environment and empty input. */
NativeFunction *guard_builtin_without_input(const Function *builtin);
