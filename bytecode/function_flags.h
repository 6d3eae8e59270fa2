/* bytecode/function_flags.h: the flags that a function needs because of what its code does. */
#pragma once

#include "bytecode/body.h"

/* The FuncFlags that calling a builtin by this name asks of its caller. The namespace is ignored, as a call may fall
 * back to the global function. */
uint32_t flags_implied_by_call(Slice name);

/* Some of FUNC_GENERATOR, FUNC_USES_THIS, FUNC_VARIABLES_BY_NAME and FUNC_READS_ARGUMENTS. */
uint32_t flags_implied_by(const Instruction *instruction);
