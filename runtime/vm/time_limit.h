/* runtime/vm/time_limit.h: max_execution_time, which counts processor time as PHP does on Linux. */
#pragma once

#include "runtime/vm/vm.h"

/* Starts counting anew. When the time is up it sets INTERRUPT_TIMEOUT. Zero or less means no limit. */
void time_limit_start(Vm *vm, int64_t seconds);

/* Raises the fatal error. */
_Noreturn void time_limit_exceeded(Vm *vm);
