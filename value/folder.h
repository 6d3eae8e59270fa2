/* value/folder.h: runs the runtime's own operators at build time. Whatever raises anything is left for run time. */
#pragma once

#include "value/operators.h"

/* A zeroed one is ready. It must not move once it has been used. */
typedef struct Folder {
    Context context; /* first, so that the hooks can find the folder */
    bool has_raised;
} Folder;

Context *folder_context(Folder *folder);

/* Frees every value that was made in its context. */
void folder_free(Folder *folder);

/* Whether the operations since the last call raised nothing. If they did, `result` is released. */
bool folder_was_quiet(Folder *folder, Value result);

/* Whether the result may depend on the `precision` setting, through the text of a float. */
bool operator_may_print_float(Operator kind, Value left, Value right);
