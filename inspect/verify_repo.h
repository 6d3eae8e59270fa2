/* inspect/verify_repo.h: running at once all the checks that the loader runs lazily. */
#pragma once

#include "bytecode/repo.h"

/* Checks every page, declaration, body and index entry, and stops at the first damage. */
bool verify_repo(Repo *repo, Diagnostic *error);
