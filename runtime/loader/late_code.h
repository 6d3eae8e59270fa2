/* runtime/loader/late_code.h: the units of code that is not in the repo, which are compiled as the program runs. */
#pragma once

#include "runtime/loader/unit.h"

/* NULL after throwing. PHP's errors are among the unit's messages. */
SourceUnit *late_unit_open(Vm *vm, const String *path, const String *source, bool is_eval);

/* Once it has run. It frees a unit that has left nothing behind but values. */
void late_unit_close(Vm *vm, SourceUnit *unit);

/* Throws what parsing the source would. It needs the compiler. */
void source_check_syntax(Vm *vm, const String *source);
