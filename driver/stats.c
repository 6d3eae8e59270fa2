#include "driver/stats.h"

#include <inttypes.h>
#include <sys/resource.h>
#include <time.h>

double monotonic_milliseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void stats_start(BuildStats *stats)
{
    stats->phase_start = monotonic_milliseconds();
}

void stats_end_phase(BuildStats *stats, Phase phase)
{
    double started = stats->phase_start;
    struct rusage usage;

    stats_start(stats);
    getrusage(RUSAGE_SELF, &usage);
    stats->phases[phase].time = stats->phase_start - started;
    stats->phases[phase].peak_kilobytes = usage.ru_maxrss;
}

static void print_phases(const BuildStats *stats, Buffer *out)
{
    static const char names[PHASE_COUNT][8] = {"compile", "index", "analyze", "emit", "link"};
    double total = 0;

    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        if (stats->phases[phase].peak_kilobytes)
            buffer_format(out, "%-10s %.1f ms, peak memory %.1f MB\n", names[phase], stats->phases[phase].time,
                          (double)stats->phases[phase].peak_kilobytes / 1024);
        total += stats->phases[phase].time;
    }
    buffer_format(out, "time       %.1f ms\n", total);
}

static void print_share(Buffer *out, const char *name, uint64_t part, uint64_t whole, const char *what)
{
    buffer_format(out, "%-10s %.1f%% of %" PRIu64 " %s\n", name, whole ? 100 * (double)part / (double)whole : 0, whole,
                  what);
}

void stats_print(const BuildStats *stats, Buffer *out)
{
    const OptimizeStats *optimizer = &stats->optimizer;

    buffer_format(out, "units      %zu\nclasses    %zu\nfunctions  %zu\n", stats->units, stats->classes,
                  stats->functions);
    buffer_format(out, "source     %zu bytes\nrepo       %zu bytes\n\n", stats->source_size, stats->repo_size);
    print_phases(stats, out);
    if (!optimizer->values)
        return;
    buffer_format(out, "\nrounds     %" PRIu32 " of the fixed point\n", stats->rounds);
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        buffer_format(out, "%-10s %" PRIu64 " %s\n", pass_name(pass), optimizer->changes[pass],
                      pass_count_meaning(pass));
    buffer_append_byte(out, '\n');
    print_share(out, "bound", optimizer->bound_calls, optimizer->calls, "calls");
    print_share(out, "resolved", optimizer->typed_property_reads, optimizer->property_reads, "property reads");
    print_share(out, "typed", optimizer->typed_values, optimizer->values, "values");
}
