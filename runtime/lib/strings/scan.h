/* runtime/lib/strings/scan.h: the scanner behind sscanf and fscanf. */
#pragma once

#include "runtime/vm/vm.h"

/* `variables` are the builtin's by-reference arguments. The result is sscanf's. A NUL byte ends either string. */
Value scan_text(Vm *vm, const String *input, const String *format, const Value *variables, uint32_t count);
