#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"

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

/* Signals stay with the threads of the program, whose handlers expect them there. */
static bool start_worker(pthread_t *thread, Work *work)
{
    pthread_attr_t attributes;
    sigset_t all, callers;

    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_SIZE);
    pthread_sigmask(SIG_BLOCK, &all, &callers);
    bool has_started = pthread_create(thread, &attributes, work_until_done, work) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

bool run_on_worker(ParallelTask *task, void *context)
{
    Work work = {.count = 1, .task = task, .context = context};
    pthread_t thread;

    return start_worker(&thread, &work) && pthread_join(thread, NULL) == 0;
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
    while (started < wanted && start_worker(&threads[started], &work))
        started++;
    work_until_done(&work);
    while (started)
        pthread_join(threads[--started], NULL);
    free(threads);
}
