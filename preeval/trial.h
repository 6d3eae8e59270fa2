/* preeval/trial.h: one run of a program's start, in a process of its own.
 *
 * The process has no environment, input or output, and ends wherever it meets an obstacle, so nothing is ever undone.
 * Runs are deterministic: the checkpoints at which the program could resume have the same numbers in each.
 */
#pragma once

#include <limits.h>

#include "preeval/preeval.h"
#include "runtime/vm/evaluation.h"

typedef struct TrialPlace {
    char file[PATH_MAX]; /* empty if no code was running */
    uint32_t line;
} TrialPlace;

typedef struct TrialResult {
    uint32_t checkpoints; /* that it reached */
    TrialPlace last_checkpoint;
    Obstacle obstacle;
    char what[512];
    TrialPlace stopped_at;
    bool is_stored;
} TrialResult;

/* Runs until it stops; or, if `goal` is not 0, until that checkpoint, where it appends the heap to `section`, which has
 * the initializers' names. False if the process could not be started. */
bool trial_run(Repo *repo, const PreevalOptions *options, uint32_t goal, Buffer *section, TrialResult *result,
               Diagnostic *error);
