/* runtime/vm/output_start.h: the moment when output first leaves the buffers, after which headers are fixed. */
#pragma once

#include "runtime/vm/backtrace.h"
#include "runtime/vm/call.h"

bool output_has_started(const Vm *vm, CodePlace *origin);

/* Whether its reader has gone since. */
bool output_is_closed(const Vm *vm);

/* Sets the one callback that runs just before that, or as a program without output ends. */
void output_before_start_take(Vm *vm, Callable callback);

/* Runs it now, unless it has run. */
void output_announce_start(Vm *vm);
