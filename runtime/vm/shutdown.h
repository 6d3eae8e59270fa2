/* runtime/vm/shutdown.h: the end of a program. */
#pragma once

#include "runtime/vm/call.h"

/* As register_shutdown_function does. */
void shutdown_register_take(Vm *vm, Callable callable, Array *arguments);

/* In PHP's order: shutdown functions, destructors, output buffers, and then what each module has to finish. A fatal
 * error ends only the stage that it happens in. */
void shutdown_run(Vm *vm);

typedef struct ShutdownCall {
    Callable callable;
    Array *arguments;
} ShutdownCall;

typedef VEC(ShutdownCall) ShutdownCalls;

const ShutdownCalls *shutdown_calls(Vm *vm);
