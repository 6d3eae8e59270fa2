#include "runtime/vm/time_limit.h"

#include <errno.h>
#include <inttypes.h>
#include <time.h>

typedef struct TimeLimit {
    timer_t timer;
    bool has_timer;
    int64_t seconds;
} TimeLimit;

static void stop_timer(UNUSED Vm *vm, void *state)
{
    TimeLimit *limit = state;

    if (limit->has_timer)
        timer_delete(limit->timer);
    limit->has_timer = false;
}

static const Module time_limit_module = {.size = sizeof(TimeLimit), .stop = stop_timer};

static void on_timeout(UNUSED int signal, siginfo_t *info, UNUSED void *context)
{
    if (info->si_code == SI_TIMER) {
        Vm *vm = info->si_value.sival_ptr;
        __atomic_fetch_or(&vm->interrupts, INTERRUPT_TIMEOUT, __ATOMIC_RELAXED);
    }
}

void time_limit_start(Vm *vm, int64_t seconds)
{
    TimeLimit *limit = vm_module(vm, &time_limit_module);

    stop_timer(vm, limit);
    limit->seconds = seconds;
    if (seconds <= 0 || seconds > INT32_MAX)
        return;

    struct sigaction action = {.sa_sigaction = on_timeout, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN, .sigev_value.sival_ptr = vm};
    sigaction(SIGRTMIN, &action, NULL);
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &limit->timer) != 0) {
        diagnose(vm->cx, E_WARNING, "Could not set the time limit: %s", strerror(errno));
        return;
    }
    limit->has_timer = true;
    timer_settime(limit->timer, 0, &(struct itimerspec){.it_value.tv_sec = seconds}, NULL);
}

_Noreturn void time_limit_exceeded(Vm *vm)
{
    const TimeLimit *limit = vm_module(vm, &time_limit_module);
    int64_t seconds = limit->seconds;

    /* Shutdown functions get as long again. */
    time_limit_start(vm, seconds);
    fatal_error(vm->cx, "Maximum execution time of %" PRId64 " second%s exceeded", seconds, seconds == 1 ? "" : "s");
}
