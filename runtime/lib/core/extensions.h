/* runtime/lib/core/extensions.h: the PHP extensions that Kiln provides. */
#pragma once

#include "runtime/vm/vm.h"

/* In any case. */
bool extension_is_loaded(Slice name);
