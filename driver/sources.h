/* driver/sources.h: the files that a build takes in.
 *
 * Invariant: each file is listed once, under its real path, in an order that does not depend on the file system.
 */
#pragma once

#include "analysis/optimize.h"
#include "driver/gaps.h"
#include "driver/options.h"
#include "emit/emit.h"
#include "frontend/asm/assemble.h"

enum {
    MAX_FILE_SIZE = 1 << 30 /* of a source, or of an embedded file */
};

typedef struct Source {
    const char *path;
    const char *stored_path; /* after --path-map */
    const char *given_path;  /* as the command line names it; NULL for one that was found */

    /* A .kasm file stands for its entry unit. Each of its other units becomes a source that has no file to read. */
    Assembly assembly;
    AssembledUnit *assembled; /* in the assembly of this source or an earlier one; NULL for PHP */

    /* What compiling it gave. */
    Unit *unit; /* until it has been emitted */
    EmittedUnit *emitted;
    OptimizeStats stats;
    UnitNeeds needs;
    Buffer report;   /* its error, for a terminal; empty if it has none */
    Buffer includes; /* the constant paths that it includes, each ending in a NUL byte */
    size_t size;
    uint32_t function_count, class_count;
    bool is_unreadable;
} Source;

/* Start with `{.options = ...}`. */
typedef struct SourceSet {
    Arena arena;
    const BuildOptions *options;
    VEC(Source *) sources;
    NameMap by_path;
    NameMap embedded;    /* by real path, once they are listed */
    NameMap directories; /* that have been searched for sources */
    TextList roots;      /* the directories that are inputs */
    NameMap loops;       /* the symbolic links under them that lead round in a circle */
    NameMap links;       /* the real path of each symbolic link on the way to a file, by the link's own path */
} SourceSet;

/* A file, or the .php and .inc files under a directory. Named files are never excluded. */
bool sources_add_input(SourceSet *set, const char *path, bool allows_directory, Diagnostic *error);

/* Claims the paths of the units that a .kasm file holds. Fails if another source has one of them. */
bool sources_add_assembled(SourceSet *set, Source *file, Diagnostic *error);

/* Adds the files that exist among those that a compiled source includes. */
void sources_add_includes(SourceSet *set, const Source *source);

/* Whether the glob matches the whole path or a tail of it, or a directory that it is in. */
bool glob_matches_tail(const char *glob, const char *path);

/* Gets each file that is not excluded, by the path that reached it and by its real one. */
typedef void FileVisitor(SourceSet *set, const char *path, const char *real_path, void *context);

/* Follows links, and skips the directories in `listed`, to which it adds. */
bool sources_walk(SourceSet *set, const char *real_path, NameMap *listed, FileVisitor *visit, void *context,
                  Diagnostic *error);

/* Records the links that a path, whose file exists, passes through. */
void sources_note_links(SourceSet *set, const char *path);
bool sources_exclude(const SourceSet *set, const char *path);

/* After file_read_limited has failed with MAX_FILE_SIZE for its limit. */
const char *why_unreadable(void);

/* Whether `path` is one of the sources, under any name. */
bool sources_contain(const SourceSet *set, const char *path);
void sources_free(SourceSet *set);
