/* runtime/lib/files/status.h: what is known of a file without opening it. */
#pragma once

#include <sys/stat.h>

#include "runtime/vm/vm.h"

void status_cache_clear(Vm *vm);

/* In the form that stat() gives, and back. */
Array *status_to_array(Vm *vm, const struct stat *status);
void status_from_array(Vm *vm, const Array *array, struct stat *status);
