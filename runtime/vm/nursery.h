/* runtime/vm/nursery.h: where the code of late units lives until it has proved worth keeping.
 *
 * A program can compile any amount of code as it runs, and most of that runs once. So the decoded form of a late
 * function is dropped again after a while, with its register code, unless it is running or has become machine code. One
 * that has to be decoded a second time is kept.
 */
#pragma once

#include "runtime/vm/vm.h"

/* The arena for the Code of a function that has none, which is its unit's for most. It may drop that of others. */
Arena *nursery_admit(Vm *vm, Function *function);

/* For when something else comes to point into the Code. */
void function_keep_code(Function *function);
