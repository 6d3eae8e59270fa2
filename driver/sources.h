/* driver/sources.h: the files that a build takes in.
 *
 * Invariant: each file is listed once, under its real path, in an order that does not depend on the file system.
 */
#pragma once

#include "driver/options.h"
#include "emit/emit.h"
#include "frontend/asm/assemble.h"

typedef struct Source {
    const char *path;
    const char *given_path; /* as the command line names it; NULL for one that was found */

    /* A .kasm file stands for its entry unit. Each of its other units becomes a source that has no file to read. */
    Assembly assembly;
    AssembledUnit *assembled; /* in the assembly of this source or an earlier one; NULL for PHP */

    /* What compiling it gave. */
    EmittedUnit *emitted;
    Buffer report;   /* its error, for a terminal; empty if it has none */
    Buffer includes; /* the constant paths that it includes, each ending in a NUL byte */
    size_t size;
    uint32_t function_count, class_count;
} Source;

/* Start with `{.excludes = ...}`. */
typedef struct SourceSet {
    Arena arena;
    TextList excludes;
    VEC(Source *) sources;
    NameMap by_path;
    NameMap directories; /* that have been listed */
} SourceSet;

/* A file, or the .php and .inc files under a directory. Named files are never excluded. */
bool sources_add_input(SourceSet *set, const char *path, bool allows_directory, Diagnostic *error);

/* Claims the paths of the units that a .kasm file holds. Fails if another source has one of them. */
bool sources_add_assembled(SourceSet *set, Source *file, Diagnostic *error);

/* Adds the files that exist among those that a compiled source includes. */
void sources_add_includes(SourceSet *set, const Source *source);

/* Whether `path` is one of the sources, under any name. */
bool sources_contain(const SourceSet *set, const char *path);
void sources_free(SourceSet *set);
