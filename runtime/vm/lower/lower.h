/* runtime/vm/lower/lower.h: turning a function's steps into register code. */
#pragma once

#include "runtime/vm/code.h"

/* Makes the function's register code, binding whatever the program has declared by now. It runs no PHP code. */
void lower_function(Vm *vm, Function *function);
