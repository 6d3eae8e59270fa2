/* runtime/lib/core/extensions.h: the PHP extensions that Kiln provides. */
#pragma once

#include "runtime/vm/vm.h"

/* The proper spelling of a name in any case, or NULL if no such extension is loaded. */
const char *extension_named(Slice name);

static inline bool extension_is_loaded(Slice name)
{
    return extension_named(name) != NULL;
}

/* The extension that a file of the system library belongs to, which the start of its name tells. */
const char *extension_of_file(const String *path);
const char *extension_of_function(const String *name, const String *path);
