/* runtime/lib/strings/format.h: the formatter behind the printf family. */
#pragma once

#include "runtime/vm/vm.h"

/* Formats the running builtin's arguments: the format is `args[format_index]`, and the values follow it.
 * NULL if that threw. */
String *format_arguments(Vm *vm, const Value *args, uint32_t format_index);

/* With the values in an array, as for vsprintf. */
String *format_array(Vm *vm, const String *format, const Array *values);
