/* runtime/vm/environment.h: the process's environment variables. */
#pragma once

#include "runtime/vm/vm.h"

/* As getenv() gives them. */
Array *environment_to_array(Vm *vm);
