/* runtime/startup/startup.h: starting a program: its initializers in order, and then its entry script; or else what is
 * left of those after the repo's stored heap.
 */
#pragma once

#include "runtime/loader/unit.h"

/* Calls the initializers from number `first` on, and then runs the entry, whose declarations have been hoisted. */
Value startup_run(Vm *vm, SourceUnit *entry, uint32_t first);

/* Runs the same from the stored heap. False, with nothing done, if the program must start the ordinary way. */
bool startup_resume(Vm *vm);

/* Sets $argv and $argc. */
void startup_set_arguments(Vm *vm);
