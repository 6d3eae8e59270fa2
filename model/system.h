/* model/system.h: the system library, which declares every builtin. kiln-bootstrap compiles it when Kiln is built. */
#pragma once

#include "bytecode/repo.h"

/* The embedded repo. It is opened once for the process, may be shared by threads, and is never closed. */
Repo *system_repo(void);

/* Hidden declarations count too. */
bool system_declares(SymbolKind kind, Slice name);
