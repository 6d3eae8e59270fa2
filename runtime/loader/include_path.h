/* runtime/loader/include_path.h: which file an include means. The repo is asked before the disk is. */
#pragma once

#include "runtime/vm/frame.h"

typedef struct IncludedFile {
    String *path;  /* owned; NULL if there is no such file */
    uint32_t unit; /* in the Vm's repo, or NO_INDEX for a file on the disk */
} IncludedFile;

/* Searches include_path, and then the directory of the running script. */
IncludedFile include_resolve(Vm *vm, const String *name);
