#include "driver/gaps.h"

#include "model/extensions.h"

enum {
    MOST_LINES = 20
};

/* A name in a namespace more likely belongs to an optional library than to PHP, so those come last. */
typedef enum Urgency {
    GAP_IN_PHP,
    GAP_IN_LIBRARY,
    URGENCY_COUNT
} Urgency;

typedef struct Report {
    Arena arena;
    NameMap settled[SYMBOL_CLASS + 1]; /* declared, or reported already */
    Buffer *out;
    size_t gap_count;
} Report;

/* Whether the name was not settled before. */
static bool settle(Report *report, const Mention *mention)
{
    void **place = name_map_place(&report->arena, &report->settled[mention->kind], mention->name);
    bool is_new = !*place;

    *place = report;
    return is_new;
}

static void report_gap(Report *report, const char *path, const Mention *use)
{
    const char *extension = absent_extension_of(use->name);

    if (++report->gap_count > MOST_LINES)
        return;
    buffer_format(report->out, "%s:%u: warning: neither Kiln nor the program has the %s %.*s", path, use->line,
                  use->kind == SYMBOL_CLASS ? "class" : "function", SLICE_ARGS(use->name));
    if (extension)
        buffer_format(report->out, " (extension %s)", extension);
    buffer_append_byte(report->out, '\n');
}

static void report_unit(Report *report, const UnitNeeds *unit, Urgency urgency)
{
    VEC_EACH (use, unit->needed) {
        if ((memchr(use->name.data, '\\', use->name.length) ? GAP_IN_LIBRARY : GAP_IN_PHP) == urgency &&
            !name_map_find(&report->settled[use->kind], use->namespaced) && settle(report, use))
            report_gap(report, unit->path, use);
    }
}

void gaps_report(const UnitNeeds *const *units, size_t unit_count, Buffer *out)
{
    Report report = {.settled = {{.folds_case = true}, {.folds_case = true}}, .out = out};

    for (size_t i = 0; i < unit_count; i++) {
        VEC_EACH (declaration, units[i]->declared)
            settle(&report, declaration);
    }
    for (Urgency urgency = 0; urgency < URGENCY_COUNT; urgency++) {
        for (size_t i = 0; i < unit_count; i++)
            report_unit(&report, units[i], urgency);
    }
    if (report.gap_count > MOST_LINES)
        buffer_format(out, "kiln: warning: %zu more names are missing\n", report.gap_count - MOST_LINES);
    arena_free(&report.arena);
}
