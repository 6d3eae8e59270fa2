/* model/extensions.h: the PHP extensions that Kiln provides. */
#pragma once

#include "value/string.h"

/* The proper spelling of a name in any case, or NULL if no such extension is loaded. */
const char *extension_named(Slice name);

static inline bool extension_is_loaded(Slice name)
{
    return extension_named(name) != NULL;
}

/* Steps through those that are loaded, from position 0. NULL after the last. */
const char *extension_next(size_t *position);

/* The extension of PHP's that a function or class looks to be from, if Kiln lacks all of it; or NULL. */
const char *absent_extension_of(Slice name);

/* The extension that a file of the system library belongs to, which the start of its name tells. */
const char *extension_of_file(const String *path);
const char *extension_of_function(const String *name, const String *path);
