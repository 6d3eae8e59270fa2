#include "driver/progress.h"

#include "driver/stats.h"

enum {
    QUIET_MILLISECONDS = 500,
    MILLISECONDS_BETWEEN_SHOWINGS = 100
};

#define ERASE_LINE "\r\033[K"

static void show_if_due(Progress *progress, size_t done)
{
    double now = monotonic_milliseconds(), due = progress->next_showing;

    if (now < due ||
        !atomic_compare_exchange_strong(&progress->next_showing, &due, now + MILLISECONDS_BETWEEN_SHOWINGS))
        return;
    progress->is_shown = true;
    fprintf(progress->terminal, ERASE_LINE "%s: %zu of %zu files", progress->activity, done, progress->total);
}

void progress_begin(Progress *progress, const char *activity, size_t done, size_t total)
{
    if (!progress->activity)
        progress->next_showing = monotonic_milliseconds() + QUIET_MILLISECONDS;
    progress->activity = activity;
    progress->done = done;
    progress->total = total;
}

void progress_advance(Progress *progress)
{
    if (progress->terminal)
        show_if_due(progress, ++progress->done);
}

void progress_end(Progress *progress)
{
    if (atomic_exchange(&progress->is_shown, false))
        fputs(ERASE_LINE, progress->terminal);
}
