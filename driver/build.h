/* driver/build.h: the pipeline from source files to a repo: compile, analyze, emit, link.
 *
 * The repo does not depend on the number of workers or on their timing.
 */
#pragma once

#include "driver/progress.h"
#include "driver/sources.h"
#include "driver/stats.h"

/* Start with `{.options = ...}`, and end with build_free. */
typedef struct Build {
    const BuildOptions *options;
    bool lists_needs; /* for build_report_gaps */
    Progress progress;
    SourceSet files; /* the entry first */
    BuildStats stats;
    const char *opening; /* what keeps the world open, with its file and line; or NULL */
    bool needs_compiler; /* the program may have late code, or ask for text to be parsed */
} Build;

/* Compiles the entry, the other inputs and what they include by constant paths. False if an input cannot be found. A
 * source that does not compile only gets a report; its unit raises PHP's error when it is included. */
bool build_compile(Build *build, const char *entry, char *const *inputs, size_t input_count, Diagnostic *error);

/* The units that were emitted. Valid until build_free. */
RepoContents build_contents(Build *build);

/* Appends a warning for each function and class that the program needs and nothing declares. */
void build_report_gaps(Build *build, Buffer *out);
void build_free(Build *build);
