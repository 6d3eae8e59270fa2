/* runtime/loader/syntax.h: checking PHP source without running it. */
#pragma once

#include "runtime/vm/vm.h"

/* Throws what parsing the source would. It needs the compiler. */
void source_check_syntax(Vm *vm, const String *source);
