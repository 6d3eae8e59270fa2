/* bench/api.c: how building, emitting and verifying grow with a program's size, and what crossing the API costs.
 *
 * Times are of the processor, on one thread, and the best of a few runs. `make bench-api` builds it; an argument
 * divides every size, for a quick look.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "kiln/compiler.h"
#include "kiln/runtime.h"

enum {
    RUNS = 3,
    BLOCKS_PER_SEGMENT = 5,
    BLOCKS_PER_SMALL_FUNCTION = 10,
    FUNCTIONS_PER_UNIT = 10
};

static KilnError error = {.message = "a measurement did not finish"};

static void require(bool succeeded)
{
    if (!succeeded) {
        fprintf(stderr, "bench-api: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* Seconds since the last lap. */
static double lap(double *since)
{
    struct timespec now;
    double before = *since;

    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    *since = (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
    return *since - before;
}

/* The shapes of function. Each has about `size` blocks, and one parameter. */

typedef void Shape(KilnFunction *function, uint32_t size);

static KilnValue parameter(void)
{
    return kiln_local(0);
}

static void append_return(KilnBlock *block)
{
    KILN_APPEND(block, "Push", parameter());
    kiln_append(block, "Return", NULL, 0);
}

/* A loop round a try, which holds a call with a branch in its argument. Returns the block after it. */
static KilnBlock *add_segment(KilnFunction *function, KilnBlock *head, int64_t number)
{
    KilnRegion *region = kiln_add_try(function, NULL);
    KilnBlock *push = kiln_add_block(function, region), *arm = kiln_add_block(function, region);
    KilnBlock *call = kiln_add_block(function, region);
    KilnBlock *handler = kiln_add_block(function, NULL), *next = kiln_add_block(function, NULL);

    kiln_set_fallthrough(head, push);
    KILN_APPEND(push, "PushFunction", kiln_string("abs"));
    KILN_APPEND(push, "JumpIf", parameter(), kiln_target(call));
    kiln_set_fallthrough(push, arm);
    KILN_APPEND(arm, "Add", parameter(), kiln_int(number));
    KILN_APPEND(arm, "SetLocal", parameter(), kiln_stack());
    kiln_set_fallthrough(arm, call);
    KILN_APPEND(call, "Pass", kiln_int(0), kiln_nothing(), parameter());
    KILN_APPEND(call, "Call", kiln_int(1));
    KILN_APPEND(call, "JumpUnless", kiln_stack(), kiln_target(head));
    kiln_set_fallthrough(call, next);
    kiln_add_catch(region, "Exception", handler);
    KILN_APPEND(handler, "Echo", kiln_stack());
    kiln_set_fallthrough(handler, next);
    return next;
}

static void in_a_row(KilnFunction *function, uint32_t size)
{
    KilnBlock *block = kiln_add_block(function, NULL);

    for (uint32_t i = 0; i < size / BLOCKS_PER_SEGMENT; i++)
        block = add_segment(function, block, i);
    append_return(block);
}

/* Tries and faults in turn, each inside the last. */
static void nested_regions(KilnFunction *function, uint32_t size)
{
    KilnBlock *block = kiln_add_block(function, NULL);
    KilnRegion *outer = NULL;

    for (uint32_t i = 0; i < size / 2; i++) {
        KilnRegion *region =
            i % 2 ? kiln_add_fault(function, outer, KILN_NO_INDEX, false) : kiln_add_try(function, outer);
        KilnBlock *landing = i % 2 ? kiln_add_funclet_block(region, outer) : kiln_add_block(function, outer);
        KilnBlock *inside = kiln_add_block(function, region);
        if (i % 2 == 0)
            kiln_add_catch(region, "Exception", landing);
        kiln_append(landing, i % 2 ? "Unwind" : "Return", NULL, 0);
        kiln_set_fallthrough(block, inside);
        KILN_APPEND(inside, "Echo", parameter());
        block = inside;
        outer = region;
    }
    append_return(block);
}

/* Each call is an argument of the last, and a branch lies between them. */
static void nested_calls(KilnFunction *function, uint32_t size)
{
    KilnBlock *block = kiln_add_block(function, NULL);

    for (uint32_t i = 0; i < size / 2; i++) {
        KilnBlock *arm = kiln_add_block(function, NULL), *next = kiln_add_block(function, NULL);
        KILN_APPEND(block, "PushFunction", kiln_string("max"));
        KILN_APPEND(block, "Pass", kiln_int(0), kiln_nothing(), parameter());
        KILN_APPEND(block, "JumpIf", parameter(), kiln_target(next));
        kiln_set_fallthrough(block, arm);
        KILN_APPEND(arm, "Echo", parameter());
        kiln_set_fallthrough(arm, next);
        block = next;
    }
    KILN_APPEND(block, "Push", parameter());
    for (uint32_t i = 0; i < size / 2; i++)
        KILN_APPEND(block, "Call", kiln_int(2));
    kiln_append(block, "Return", NULL, 0);
}

static void one_switch(KilnFunction *function, uint32_t size)
{
    KilnBlock *head = kiln_add_block(function, NULL), *end = kiln_add_block(function, NULL);
    KilnValue *arguments = calloc(2 + 2 * (size_t)size, sizeof(KilnValue));

    require(arguments);
    arguments[0] = parameter();
    arguments[1] = kiln_target(end);
    for (size_t i = 0; i < size; i++) {
        KilnBlock *arm = kiln_add_block(function, NULL);
        arguments[2 + 2 * i] = kiln_int((int64_t)i);
        arguments[3 + 2 * i] = kiln_target(arm);
        KILN_APPEND(arm, "Echo", arguments[2 + 2 * i]);
        kiln_set_fallthrough(arm, end);
    }
    kiln_append(head, "SwitchInt", arguments, 2 + 2 * (size_t)size);
    kiln_set_fallthrough(head, end);
    append_return(end);
    free(arguments);
}

/* Growth */

typedef struct Workload {
    const char *name;
    Shape *shape;
    uint32_t smallest; /* it is also run 10 and 100 times as large */
    bool counts_functions;
    uint32_t functions_per_unit;
} Workload;

typedef struct Timing {
    double build, emit, verify;
    int64_t instructions;
} Timing;

static KilnProgram *build(const Workload *workload, uint32_t size)
{
    KilnProgram *program = kiln_program_new();
    KilnUnit *unit = NULL;
    char name[32];

    for (uint32_t i = 0; i < (workload->counts_functions ? size : 1); i++) {
        snprintf(name, sizeof name, "f%u", i);
        if (i % workload->functions_per_unit == 0)
            unit = kiln_add_unit(program, name);
        KilnFunction *function = kiln_add_function(unit, name);
        kiln_add_param(function, "x");
        workload->shape(function, workload->counts_functions ? BLOCKS_PER_SMALL_FUNCTION : size);
    }
    return program;
}

static void verify(KilnRepo *repo, Timing *timing)
{
    double clock = 0;

    for (uint32_t unit = 0; unit < kiln_repo_unit_count(repo); unit++) {
        lap(&clock);
        KilnReader *reader = kiln_reader_new(repo, unit, &error);
        timing->verify += lap(&clock);
        require(reader);
        for (int64_t i = kiln_read(reader, "function").integer; i-- > 0;)
            timing->instructions += kiln_read(reader, "function[%d].code", (int)i).integer;
        kiln_reader_free(reader);
    }
}

static Timing time_once(const Workload *workload, uint32_t size)
{
    Timing timing = {0};
    double clock = 0;
    size_t length = 0;

    lap(&clock);
    KilnProgram *program = build(workload, size);
    timing.build = lap(&clock);
    KilnIndex *index = kiln_index_new(program, &(KilnOptions){.jobs = 1}, &error);
    require(index);
    const void *bytes = kiln_repo_bytes(index, &length, &error);
    timing.emit = lap(&clock);
    require(bytes);

    KilnRepo *repo = kiln_repo_open_bytes(bytes, length, &error);
    require(repo);
    verify(repo, &timing);
    kiln_repo_close(repo);
    kiln_program_free(program);
    return timing;
}

/* In a new process, as a compiler is. Otherwise small runs would reuse memory for which large ones take page faults. */
static Timing time_afresh(const Workload *workload, uint32_t size)
{
    Timing timing;
    int ends[2];

    require(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        timing = time_once(workload, size);
        _exit(write(ends[1], &timing, sizeof timing) != sizeof timing);
    }
    close(ends[1]);
    require(read(ends[0], &timing, sizeof timing) == sizeof timing);
    close(ends[0]);
    waitpid(child, NULL, 0);
    return timing;
}

static double least(double a, double b)
{
    return a < b ? a : b;
}

static void measure_growth(const Workload *workload, uint32_t size)
{
    Timing best = time_afresh(workload, size);

    for (int run = 1; run < RUNS; run++) {
        Timing timing = time_afresh(workload, size);
        best.build = least(best.build, timing.build);
        best.emit = least(best.emit, timing.emit);
        best.verify = least(best.verify, timing.verify);
    }
    double millions = (double)best.instructions * 1e-6;
    printf("%-28s %9u %12lld %8.1f %8.1f %8.1f\n", workload->name, size, (long long)best.instructions,
           millions / best.build, millions / best.emit, millions / best.verify);
    fflush(stdout);
}

/* Crossings */

static void host_identity(KilnVm *vm, void *context, const KilnValue *arguments, size_t count)
{
    (void)context;
    kiln_vm_return(vm, arguments[count - 1]);
}

/* identity(x) returns x, and repeat(x) calls the host that many times. */
static KilnProgram *build_crossings(void)
{
    KilnProgram *program = kiln_program_new();
    KilnUnit *unit = kiln_add_unit(program, "crossings");
    KilnFunction *identity = kiln_add_function(unit, "identity"), *host = kiln_add_function(unit, "host");
    KilnFunction *repeat = kiln_add_function(unit, "repeat");
    KilnBlock *loop = kiln_add_block(repeat, NULL), *end = kiln_add_block(repeat, NULL);

    kiln_set_entry(unit);
    kiln_add_param(identity, "x");
    append_return(kiln_add_block(identity, NULL));
    kiln_add_param(host, "x");
    kiln_function_set(host, "flags", kiln_string("native"));
    kiln_add_param(repeat, "x");
    KILN_APPEND(loop, "PushFunction", kiln_string("host"));
    KILN_APPEND(loop, "Pass", kiln_int(0), kiln_nothing(), parameter());
    KILN_APPEND(loop, "Call", kiln_int(1));
    KILN_APPEND(loop, "Subtract", kiln_stack(), kiln_int(1));
    KILN_APPEND(loop, "SetLocal", parameter(), kiln_stack());
    KILN_APPEND(loop, "JumpIf", parameter(), kiln_target(loop));
    kiln_set_fallthrough(loop, end);
    append_return(end);
    return program;
}

static void call(KilnVm *vm, KilnValue callee, int64_t number)
{
    KilnValue argument = kiln_int(number), result;

    require(kiln_vm_call(vm, callee, &argument, 1, &result, &error) == KILN_OK);
}

static KilnVm *start_vm(KilnRepo *repo)
{
    KilnVm *vm = kiln_vm_new(repo);

    kiln_vm_bind(vm, "host", host_identity, NULL);
    require(kiln_vm_run(vm, NULL, NULL, &error) == KILN_OK);
    return vm;
}

static void measure_crossings(KilnRepo *repo, int count)
{
    KilnVm *vm = start_vm(repo);
    KilnValue identity = kiln_vm_function(vm, "identity");
    double clock = 0;

    lap(&clock);
    for (int i = 0; i < count; i++)
        call(vm, identity, i);
    printf("\n%-38s %8.0f ns\n", "a call by handle", lap(&clock) * 1e9 / count);
    for (int i = 0; i < count; i++)
        call(vm, kiln_string("identity"), i);
    printf("%-38s %8.0f ns\n", "a call by name", lap(&clock) * 1e9 / count);
    call(vm, kiln_string("repeat"), count);
    printf("%-38s %8.0f ns\n", "a call to the host", lap(&clock) * 1e9 / count);
    kiln_vm_free(vm);

    int vm_count = count / 500 + 1;
    for (int i = 0; i < vm_count; i++) {
        vm = start_vm(repo);
        call(vm, kiln_string("identity"), i);
        kiln_vm_free(vm);
    }
    printf("%-38s %8.0f ns\n", "a VM: made, run, called once and freed", lap(&clock) * 1e9 / vm_count);
}

int main(int argc, char **argv)
{
    static const Workload workloads[] = {
        {"blocks in a row", in_a_row, 10000, false, 1},
        {"blocks in nested regions", nested_regions, 10000, false, 1},
        {"blocks in nested calls", nested_calls, 10000, false, 1},
        {"blocks of one switch", one_switch, 10000, false, 1},
        {"functions in one unit", in_a_row, 1000, true, UINT32_MAX},
        {"functions, ten to a unit", in_a_row, 1000, true, FUNCTIONS_PER_UNIT},
    };
    uint32_t divisor = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 1;

    if (argc > 2 || divisor < 1 || divisor > 1000) {
        fputs("Usage: bench-api [DIVISOR], which is from 1 to 1000\n", stderr);
        return 2;
    }
    printf("%-28s %9s %12s %8s %8s %8s  (million instructions/s)\n", "", "size", "instructions", "build", "emit",
           "verify");
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        for (uint32_t factor = 1; factor <= 100; factor *= 10)
            measure_growth(&workloads[i], workloads[i].smallest / divisor * factor);
    }

    size_t length = 0;
    KilnProgram *program = build_crossings();
    const void *bytes = kiln_repo_bytes(kiln_index_new(program, NULL, &error), &length, &error);
    KilnRepo *repo = kiln_repo_open_bytes(bytes, length, &error);
    require(repo);
    measure_crossings(repo, 5000000 / (int)divisor);
    kiln_repo_close(repo);
    kiln_program_free(program);
    return EXIT_SUCCESS;
}
