/* api/runtime/repo.h: a KilnRepo is a Repo under a public name. */
#pragma once

#include "bytecode/repo.h"
#include "kiln/loader.h"

static inline Repo *repo_of(const KilnRepo *repo)
{
    return (Repo *)repo;
}

/* The unit of that path, or the entry for NULL. It is a failure that there is none. */
bool repo_require_unit(Repo *repo, const char *path, uint32_t *unit, Diagnostic *error);
