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
    uint64_t repo_offset;
    char magic[8];
} RepoTrailer;

/* Where the repo starts in its file: 0 if nothing comes before it. */
size_t repo_file_offset(const Repo *repo);

/* Where the runtime keeps the native code that it has loaded from there. NULL at first. */
const struct CompiledImage **repo_image(Repo *repo);
