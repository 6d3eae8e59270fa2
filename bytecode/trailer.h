/* bytecode/trailer.h: a repo that follows an ELF file, which is an executable or holds native code.
 *
 * The file is the ELF file, zeros up to the next boundary, the repo, and a RepoTrailer. The repo's offsets still count
 * from its own start.
 */
#pragma once

#include "bytecode/repo.h"

#define TRAILER_MAGIC "\x1a\n\rNLIK\x7f"

enum {
    /* A mapping starts at a page, and no system has larger ones. */
    PREFIX_ALIGNMENT = 64 << 10
};

typedef struct RepoTrailer {
    uint64_t prefix_size, prefix_hash; /* of the ELF file; see hash_content */
    char magic[8];
} RepoTrailer;

/* The ELF file before the repo, which may be empty. Its pages are not read until it is checked. */
Slice repo_prefix(const Repo *repo);
bool repo_check_prefix(const Repo *repo, Diagnostic *error);

/* Where the runtime keeps the native code that it has loaded from there. NULL at first. */
const struct CompiledImage **repo_image(Repo *repo);
