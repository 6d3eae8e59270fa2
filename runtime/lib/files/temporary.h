/* runtime/lib/files/temporary.h: temporary files. */
#pragma once

#include "runtime/vm/vm.h"

/* Makes a file with a new name in `directory`, or in the system's if that is empty. Returns its descriptor and sets
 * `*path`, or returns -1. */
int temporary_file_create(Vm *vm, const char *directory, const char *prefix, String **path);
