/* runtime/vm/collector.h: the cycle collector.
 *
 * Releasing a value does no bookkeeping for it. Every cycle passes through an object or a reference, and the Vm can
 * list both, so a collection starts from all of them. One is due when the objects or the heap have about doubled since
 * the last, which keeps the cost for each allocation constant.
 */
#pragma once

#include "runtime/vm/vm.h"

/* Sets the first thresholds, in the heap's watermark. */
void collector_start(Vm *vm);

/* Takes all that exists for live, as after a run, so that none is due until the heap has grown. */
void collector_postpone(Vm *vm);

/* Called now and then as the object table grows. It only sets INTERRUPT_COLLECT. */
void collector_note_objects(Vm *vm);

/* Returns what gc_collect_cycles does. A run that is not `requested` does nothing while collection is turned off. */
int64_t collector_run(Vm *vm, bool requested);

typedef struct CollectorStatus {
    bool is_running;
    int64_t runs, collected;
    uint64_t threshold; /* the size of the object table at which the next run is due */
    double started_at;  /* by collector_clock */
    double total_time, destructor_time, free_time;
} CollectorStatus;

const CollectorStatus *collector_status(Vm *vm);

/* In seconds, from no particular moment. */
double collector_clock(void);
