/* runtime/vm/output.h: the program's output, through its stack of output buffers. */
#pragma once

#include "runtime/vm/vm.h"

/* May run an output handler. */
void output_write(Vm *vm, Slice text);

/* Writes what Kiln itself has held back, before anything else can reach the same terminal, pipe or file. */
void output_sync(Vm *vm);
