/* preeval/heap_dump.h: looking into the stored heap of a repo, by restoring it in a Vm that runs nothing. */
#pragma once

#include "runtime/heap/graph.h"

/* `root` is NULL for all. False if the repo has no heap or no such root, or is damaged. */
bool heap_dump(Repo *repo, const char *root, const GraphOptions *options, Buffer *out);

/* Whether the heap, if there is one, can be restored. */
bool heap_verify(Repo *repo, Diagnostic *error);
