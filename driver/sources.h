/* driver/sources.h: the files that a build takes in.
 *
 * Invariant: each file is listed once, under its real path, in an order that does not depend on the file system.
 */
#pragma once

#include "driver/options.h"
#include "emit/emit.h"

typedef struct Source {
    const char *path;
    const char *given_path; /* as the command line names it; NULL for one that was found */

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

/* Adds the files that exist among those that a compiled source includes. */
void sources_add_includes(SourceSet *set, const Source *source);

/* Whether `path` is one of the sources, under any name. */
bool sources_contain(const SourceSet *set, const char *path);
void sources_free(SourceSet *set);
