/* analysis/passes/shake.h: the one pass over the whole program. It comes before the index, as it renumbers. */
#pragma once

#include "analysis/options.h"
#include "repr/repr.h"

/* Does nothing unless the user has promised a closed world. Returns how many functions and classes it removed. */
uint64_t shake_program(Program *program, const OptimizeOptions *options);
