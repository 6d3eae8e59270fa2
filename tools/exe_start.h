/* tools/exe_start.h: the start of an executable that kiln build --exe wrote. */
#pragma once

#include "bytecode/repo.h"

/* Tunes the C library's allocator, and opens the repo at the end of the running program's file, with the native code
 * that is linked in. It exits on failure. */
Repo *exe_start(void);
