#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"

/* The compiler's limits on nesting assume as much stack as a main thread has. */
enum {
    WORKER_STACK_SIZE = 8 << 20
};

typedef struct Work {
    atomic_size_t next;
    size_t count;
    ParallelTask *task;
    void *context;
} Work;

static void *work_until_done(void *argument)
{
    Work *work = argument;

    for (size_t index = atomic_fetch_add(&work->next, 1); index < work->count; index = atomic_fetch_add(&work->next, 1))
        work->task(work->context, index);
    return NULL;
}

static unsigned processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

void parallel_for(size_t count, unsigned workers, ParallelTask *task, void *context)
{
    Work work = {.count = count, .task = task, .context = context};

    if (count <= 1) {
        work_until_done(&work);
        return;
    }
    if (!workers)
        workers = processor_count();

    size_t wanted = MIN(workers, count) - 1;
    size_t started = 0;
    pthread_t *threads = must_calloc(wanted, sizeof(pthread_t));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_SIZE);
    while (started < wanted && pthread_create(&threads[started], &attributes, work_until_done, &work) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    work_until_done(&work);
    while (started)
        pthread_join(threads[--started], NULL);
    free(threads);
}
