/* runtime/lib/mbstring/parts.h: cutting text by characters. */
#pragma once

#include "runtime/lib/mbstring/encoding.h"

/* What mb_substr gives. */
Value select_characters(Vm *vm, const Encoding *encoding, String *text, int64_t start, int64_t length);
