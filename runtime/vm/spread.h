/* runtime/vm/spread.h: `...$array` in an array literal. */
#pragma once

#include "runtime/vm/vm.h"

/* Adds the elements to the array in `*built`. It throws if an index runs out. */
void spread_into_literal(Vm *vm, Value *built, const Array *source);
