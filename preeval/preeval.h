/* preeval/preeval.h: running the start of a program at build time, and storing what it made (docs/startup.md). */
#pragma once

#include "bytecode/repo.h"

typedef struct PreevalOptions {
    const char *const *initializers;
    uint32_t initializer_count;
    const char *const *settings; /* as for -d */
    uint32_t setting_count;
    bool evaluates; /* otherwise only the initializers' names are stored */
    bool ignores_input;
} PreevalOptions;

/* Fills in the start-up section of a repo that has none, and adds lines to `notes` that say how far evaluation got.
 * It forks, so no other thread may be running. False for an initializer that cannot be called. */
bool preeval_repo(Buffer *repo, const PreevalOptions *options, Buffer *notes, Diagnostic *error);
