/* driver/stats.h: what a build did, and what that took. */
#pragma once

#include "analysis/optimize.h"
#include "base/buffer.h"

typedef enum Phase {
    PHASE_COMPILE, /* at -O0 this also emits */
    PHASE_INDEX,
    PHASE_ANALYZE,
    PHASE_EMIT, /* with the passes */
    PHASE_LINK,
    PHASE_COUNT
} Phase;

typedef struct BuildStats {
    double phase_start; /* in milliseconds */
    struct {
        double time;
        long peak_kilobytes;
    } phases[PHASE_COUNT];
    size_t units, classes, functions, source_size, repo_size;
    uint32_t rounds;
    OptimizeStats optimizer;
} BuildStats;

double monotonic_milliseconds(void);
void stats_start(BuildStats *stats);

/* The next phase starts at once. */
void stats_end_phase(BuildStats *stats, Phase phase);
void stats_print(const BuildStats *stats, Buffer *out);
