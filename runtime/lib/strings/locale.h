/* runtime/lib/strings/locale.h: the locale that setlocale chose. Each Vm has its own; the process's never changes. */
#pragma once

#include <locale.h>

#include "runtime/vm/vm.h"

/* For the C library's `_l` functions. Borrowed until the next setlocale. */
locale_t locale_peek(Vm *vm);

char locale_decimal_point(Vm *vm);

/* As strcoll orders two strings. */
int locale_compare(Vm *vm, const String *a, const String *b);
