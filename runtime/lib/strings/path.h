/* runtime/lib/strings/path.h: the parts of a path, as basename and dirname find them. */
#pragma once

#include "base/slice.h"

Slice path_base(Slice path);
