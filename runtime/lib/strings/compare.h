/* runtime/lib/strings/compare.h: the orders of strings. Each result is below, at or above zero. */
#pragma once

#include "base/slice.h"

/* As strcasecmp. */
int text_compare_folded(Slice a, Slice b);

/* As strnatcmp, or strnatcasecmp if `folds`. */
int text_compare_naturally(Slice a, Slice b, bool folds);
