/* driver/progress.h: one line on a terminal that says how far a long build has come. A short one shows nothing. */
#pragma once

#include <stdatomic.h>
#include <stdio.h>

#include "base/common.h"

/* Zeroed, it shows nothing. */
typedef struct Progress {
    FILE *terminal;
    const char *activity;
    size_t total;
    atomic_size_t done;
    _Atomic double next_showing; /* in milliseconds */
    atomic_bool is_shown;
} Progress;

/* Workers must not be running. */
void progress_begin(Progress *progress, const char *activity, size_t done, size_t total);

/* One more file is done. Any worker may call it. */
void progress_advance(Progress *progress);

/* Erases the line. */
void progress_end(Progress *progress);
