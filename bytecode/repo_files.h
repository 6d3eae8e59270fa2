/* bytecode/repo_files.h: reading the tree of files that a repo holds. Failures are damage, as in bytecode/repo.h. */
#pragma once

#include "bytecode/format.h"
#include "bytecode/repo.h"

/* A file that the running program sees. Its directories are implied. */
typedef struct RepoFile {
    const char *path; /* absolute, with no "." or ".." in it */
    FileKind kind;
    Slice contents; /* only the length counts for FILE_CODE */
} RepoFile;

typedef struct StoredFile {
    uint32_t index; /* the root is 0 */
    FileRow row;
    Slice name;
} StoredFile;

bool repo_has_files(const Repo *repo);

/* When the repo's own file was last changed, in seconds; 0 for a repo in memory. */
int64_t repo_modified_time(const Repo *repo);

bool repo_read_file(Repo *repo, uint32_t index, StoredFile *file, Diagnostic *error);

/* Of FILE_DATA or FILE_LINK. */
bool repo_read_contents(Repo *repo, const StoredFile *file, Slice *contents, Diagnostic *error);

/* Follows an absolute path, with its links, "." and "..", and leaves in `real` the path without them. Where the path
 * leaves the repo's tree, `file->index` becomes NO_INDEX and the rest is copied as it is. */
bool repo_find_file(Repo *repo, Slice path, StoredFile *file, Buffer *real, Diagnostic *error);

/* Reads every row and all contents. */
bool repo_check_files(Repo *repo, Diagnostic *error);

typedef VEC(RepoFile) RepoFileList;

/* What the tree was made from: everything in it but its directories. */
bool repo_list_files(Repo *repo, RepoFileList *files, Arena *arena, Diagnostic *error);
