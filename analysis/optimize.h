/* analysis/optimize.h: rewrites a unit by what the index knows. The passes are listed in analysis/passes.def. */
#pragma once

#include "analysis/index.h"

typedef struct OptimizeStats {
    uint64_t changes[PASS_COUNT];
    uint64_t calls, bound_calls;
    uint64_t property_reads, typed_property_reads;
    uint64_t values, typed_values; /* results, and those of one kind or a nullable one */
} OptimizeStats;

/* Threads may optimize different units at once. No unit of the program may be freed until all are done. */
OptimizeStats optimize_unit(const Index *index, Unit *unit);

void optimize_stats_add(OptimizeStats *sum, const OptimizeStats *more);
