/* driver/options.h: what decides how a program is built. */
#pragma once

#include "base/vec.h"

typedef enum OptimizationLevel {
    OPTIMIZE_NOTHING,
    OPTIMIZE_FUNCTIONS,
    OPTIMIZE_PROGRAM
} OptimizationLevel;

typedef VEC(const char *) TextList;

typedef struct BuildOptions {
    OptimizationLevel level;
    unsigned jobs;     /* 0 for one on each processor */
    TextList excludes; /* globs */
    /* The settings that the compiler reads. */
    bool short_open_tag;
    bool strips_assertions;
} BuildOptions;

#define DEFAULT_BUILD_OPTIONS ((BuildOptions){.level = OPTIMIZE_PROGRAM, .short_open_tag = true})

/* Takes note of a -d option, if it is one that the compiler reads. */
void build_options_define(BuildOptions *options, Slice assignment);
