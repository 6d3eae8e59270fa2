/* tools/profiling.h: kiln run --profile. */
#pragma once

#include "runtime/vm/vm.h"
#include "tools/arguments.h"

/* As command_run_program. It returns only if the profile cannot be started, with the status. */
int run_with_profile(const Arguments *arguments, const VmOptions *options);
