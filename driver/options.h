/* driver/options.h: what decides how a program is built. */
#pragma once

#include "analysis/options.h"
#include "frontend/php/compile.h"

/* --path-map. Neither path ends in a slash, so the root is empty. */
typedef struct PathMap {
    Slice from, to;
} PathMap;

typedef struct BuildOptions {
    OptimizeOptions optimize;
    TextList excludes, embeds; /* globs */
    VEC(PathMap) path_maps;
    const char *include_path; /* or NULL */
    TextList initializers;
    bool marks_statements; /* for build-time evaluation */
    /* The settings that the compiler reads. */
    bool short_open_tag;
    bool strips_assertions;
    bool disables_functions; /* so nothing is known of builtins */
} BuildOptions;

#define DEFAULT_BUILD_OPTIONS ((BuildOptions){.optimize.level = OPTIMIZE_PROGRAM, .short_open_tag = true})

/* Takes note of a -d option, if it is one that the compiler reads. */
void build_options_define(BuildOptions *options, Arena *arena, Slice assignment);

/* For a file, rather than an eval. */
PhpOptions build_php_options(const BuildOptions *options);

/* Takes OLD=NEW. */
bool build_options_map_path(BuildOptions *options, Arena *arena, const char *mapping, Diagnostic *error);

/* The path that the repo knows a real one by, or the reverse. The longest prefix that is mapped counts. */
const char *path_in_repo(const BuildOptions *options, Arena *arena, const char *path);
const char *path_on_disk(const BuildOptions *options, Arena *arena, const char *path);
