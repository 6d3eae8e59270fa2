/* base/parallel.h: runs independent tasks on a pool of workers. */
#pragma once

#include "base/common.h"

/* The compiler's limits on nesting assume that half of this is free. */
enum {
    WORKER_STACK_SIZE = 8 << 20
};

typedef void ParallelTask(void *context, size_t index);

/* Calls `task` once for each index below `count`, in no fixed order, and returns when all are done. The caller is one
 * of the workers, so one task or one worker starts no thread. Zero workers means one for each processor. */
void parallel_for(size_t count, unsigned workers, ParallelTask *task, void *context);

/* Has a new worker call `task` with index 0, and waits for it: for a caller that is short of stack. False, with nothing
 * done, if no thread can be started. */
bool run_on_worker(ParallelTask *task, void *context);
