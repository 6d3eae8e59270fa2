/* emit/emit.h: from units of the representation to a repo.
 *
 * Each unit is emitted alone, and the results are then linked. The same units in the same order give the same bytes.
 */
#pragma once

#include "bytecode/repo_files.h"
#include "repr/repr.h"

/* A unit in its stored form. It points to nothing in the Unit, which may be freed. */
typedef struct EmittedUnit EmittedUnit;

/* Only reads the unit, so threads may emit at once. It applies the verifier's rules, and returns NULL for a unit that
 * breaks one: the error names the function, block and instruction, and has that instruction's source range. */
EmittedUnit *emit_unit(const Unit *unit, Diagnostic *error);
void emitted_unit_free(EmittedUnit *unit);

typedef struct RepoContents {
    EmittedUnit *const *units; /* no two have the same path */
    uint32_t unit_count;
    const EmittedUnit *entry; /* one of `units`, or NULL */
    const RepoFile *files;    /* of two with the same path, the last counts */
    uint32_t file_count;
    const char *const *settings; /* the -d options that every run starts with */
    uint32_t setting_count;
    bool lacks_checksums; /* it is only for repo_open_trusted */
    Slice debug_id;       /* if there is one, the source ranges are left out: see bytecode/notes.h */
} RepoContents;

/* Fills an empty buffer with a repo, ready for repo_open_bytes. The caller frees the buffer, even after a failure. */
bool emit_repo(const RepoContents *contents, Buffer *out, Diagnostic *error);

/* Replaces the start-up section, which emit_repo leaves empty. Nothing before it moves. */
bool emit_startup(Buffer *repo, Slice section, Diagnostic *error);

/* Writes under a temporary name and renames, so that `path` always holds a whole repo: the old one or the new. */
bool emit_repo_file(const RepoContents *contents, const char *path, Diagnostic *error);
bool emit_replace_file(const char *path, Slice bytes, Diagnostic *error);

/* The same for a repo that follows an ELF file (bytecode/trailer.h), or stands alone if `prefix` is empty. The umask
 * applies to `mode`. */
bool emit_prefixed_repo(const char *path, Slice prefix, Slice repo, unsigned mode, Diagnostic *error);
