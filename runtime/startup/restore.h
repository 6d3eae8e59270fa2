/* runtime/startup/restore.h: reading the start-up section of a Vm's repo. Damage is a fatal error. */
#pragma once

#include "runtime/vm/vm.h"

/* The names of the functions that are called before the entry script, each with a NUL byte after it. */
Slice stored_initializers(Vm *vm);

typedef struct Restored {
    uint32_t stage;     /* the initializer that is running, or their number for the entry script */
    bool has_arguments; /* $argv and $argc are among the stored variables */
} Restored;

/* Gives a Vm in which nothing has run the stored state, with its frames. It returns false, and changes nothing, if the
 * repo has no heap or is not at its preferred address, or, with `minds_settings`, if evaluation read a setting that now
 * has another value. */
bool stored_heap_restore(Vm *vm, bool minds_settings, Restored *restored);
