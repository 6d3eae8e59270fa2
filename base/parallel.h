/* base/parallel.h: runs independent tasks on a pool of workers. */
#pragma once

#include "base/common.h"

typedef void ParallelTask(void *context, size_t index);

/* Calls `task` once for each index below `count`, in no fixed order, and returns when all are done. The caller is one
 * of the workers, so one task or one worker starts no thread. Zero workers means one for each processor. */
void parallel_for(size_t count, unsigned workers, ParallelTask *task, void *context);
