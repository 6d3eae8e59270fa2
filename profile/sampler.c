/* profile/sampler.c: a timer's signal handler adds each sample to a tree of calls, in memory that is set aside. */
#include "profile/sampler.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "profile/locate.h"
#include "runtime/loader/unit.h"
#include "runtime/vm/call.h"

enum {
    MILLISECOND = 1000000,
    SECOND = 1000 * MILLISECOND,
    RUNNING_PER_SAMPLING = 10,
    MOST_NODES = 1 << 21,
    MOST_FRAMES = 1 << 14,
    SIGNAL_STACK_SIZE = 128 << 10
};

typedef struct Site {
    const Function *function; /* NULL for the runtime itself, or for callers that were not followed */
    uint32_t line;
} Site;

/* The first is the root, so 0 also stands for no node. */
typedef struct Node {
    Site site;
    uint32_t parent, first_child, next_sibling;
    uint32_t milliseconds;
} Node;

struct Sampler {
    Vm *vm;
    const StitchMap *map;
    timer_t timer;
    int64_t counted_until; /* in nanoseconds */
    stack_t outer_signal_stack;
    Probe probe;
    uint32_t node_count;
    Site path[MOST_FRAMES + 1];
    char signal_stack[SIGNAL_STACK_SIZE]; /* a fiber's may have no room */
    Node nodes[MOST_NODES];
};

/* Fills `path`, innermost first, and returns its length. */
static uint32_t read_path(Sampler *sampler)
{
    Whereabouts at = locate_interrupted(&sampler->probe, sampler->map);
    uint32_t length = 0;
    Frame copy;

    for (uint32_t i = 0; i < MOST_FRAMES && at.frame && probe_frame(&sampler->probe, at.frame, &copy); i++) {
        if (at.position)
            copy.position = at.position;
        if (copy.function)
            sampler->path[length++] = (Site){copy.function, probe_line(&sampler->probe, &copy)};
        at = (Whereabouts){copy.caller, NULL};
    }
    if (at.frame || !length)
        sampler->path[length++] = (Site){0};
    return length;
}

/* 0 if it is new and there is no room. */
static uint32_t child_at(Sampler *sampler, uint32_t parent, Site site)
{
    Node *nodes = sampler->nodes;

    for (uint32_t child = nodes[parent].first_child; child; child = nodes[child].next_sibling) {
        if (nodes[child].site.function == site.function && nodes[child].site.line == site.line)
            return child;
    }
    if (sampler->node_count == MOST_NODES)
        return 0;
    nodes[sampler->node_count] = (Node){.site = site, .parent = parent, .next_sibling = nodes[parent].first_child};
    return nodes[parent].first_child = sampler->node_count++;
}

static int64_t processor_time(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static void set_timer(const Sampler *sampler, int64_t wait)
{
    timer_settime(sampler->timer, 0, &(struct itimerspec){.it_value = {wait / SECOND, wait % SECOND}}, NULL);
}

/* The kernel looks at the timer only at its ticks, so a sample stands for all the time since the last. The time that it
 * takes itself is left out, and puts off the next, so that a program with a very deep stack still gets on. */
static void take_sample(UNUSED int signal, siginfo_t *info, UNUSED void *context)
{
    if (info->si_code != SI_TIMER)
        return;

    Sampler *sampler = info->si_value.sival_ptr;
    int saved_errno = errno;
    int64_t start = processor_time(), milliseconds = (start - sampler->counted_until) / MILLISECOND;
    uint32_t node = 0, length = read_path(sampler);

    for (uint32_t child; length && (child = child_at(sampler, node, sampler->path[--length]));)
        node = child;
    sampler->nodes[node].milliseconds += (uint32_t)milliseconds;

    int64_t cost = processor_time() - start;
    sampler->counted_until += milliseconds * MILLISECOND + cost;
    set_timer(sampler, MAX(cost * RUNNING_PER_SAMPLING, MILLISECOND));
    errno = saved_errno;
}

static bool start_timer(Sampler *sampler)
{
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF, .sigev_value.sival_ptr = sampler};

    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &sampler->timer) != 0)
        return false;
    sigaltstack(&(stack_t){.ss_sp = sampler->signal_stack, .ss_size = SIGNAL_STACK_SIZE}, &sampler->outer_signal_stack);
    sigaction(SIGPROF, &action, NULL);
    sampler->counted_until = processor_time();
    set_timer(sampler, MILLISECOND);
    return true;
}

Sampler *sampler_start(Vm *vm, Diagnostic *error)
{
    Sampler *sampler = must_calloc(1, sizeof *sampler);

    sampler->vm = vm;
    sampler->map = stitch_keep_map(vm);
    sampler->node_count = 1;
    locate_prepare();

    bool has_probe = probe_start(&sampler->probe, vm);
    if (has_probe && start_timer(sampler))
        return sampler;
    fail(error, "cannot start the profiler: %s", strerror(errno));
    if (has_probe)
        probe_stop(&sampler->probe);
    free(sampler);
    return NULL;
}

static uint32_t describe(Vm *vm, Profile *profile, const Function *function)
{
    if (!function)
        return profile_add_function(profile, SLICE("{runtime}"), SLICE(""), 0);
    if (function->is_builtin)
        return profile_add_function(profile, slice_of(function_display_name(vm, function)), SLICE(""), 0);

    const char *path = function_file(function)->data, *name;
    if (function->info->flags & FUNC_PSEUDOMAIN)
        name = arena_format(&profile->arena, "{main:%s}", path);
    else if (function->info->flags & FUNC_INITIALIZER)
        name = "{constant expression}";
    else
        name = function->info->flags & FUNC_CLOSURE ? function->name->data : function_display_name(vm, function);
    return profile_add_function(profile, slice_of(name), slice_of(path), function->info->line);
}

void sampler_finish(Sampler *sampler, Profile *profile)
{
    signal(SIGPROF, SIG_IGN);
    timer_delete(sampler->timer);
    sigaltstack(&sampler->outer_signal_stack, NULL);
    probe_stop(&sampler->probe);
    for (const Node *node = sampler->nodes + 1; node < sampler->nodes + sampler->node_count; node++) {
        const Function *function = node->site.function;
        uint32_t line = function && !function->is_builtin ? node->site.line : 0;

        VEC_PUSH(&profile->arena, profile->nodes,
                 (ProfileNode){node->parent - 1, describe(sampler->vm, profile, function), line, node->milliseconds});
    }
    free(sampler);
}
