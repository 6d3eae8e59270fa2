#include "preeval/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "preeval/guard.h"
#include "preeval/resume_point.h"
#include "preeval/store.h"
#include "runtime/loader/tables.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/code.h"
#include "runtime/vm/settings.h"

enum {
    STEP_BUDGET = 100 * 1000 * 1000, /* rounds of loops */
    MEMORY_BUDGET = 1 << 30,
    /* For what no loop counts: recursion, and slow builtins. Storing gets as long again. */
    SECONDS_BUDGET = 10
};

typedef struct Trial {
    Evaluation evaluation; /* first, so that the hooks find the rest */
    Vm *vm;
    const PreevalOptions *options;
    TrialResult *result; /* shared with the build, which reads it however the process ends */
    Buffer *section;
    uint32_t goal;
    int heap_pipe;
    uint32_t steps;
    bool has_arguments;
} Trial;

static Trial *trial_of(const Vm *vm)
{
    return (Trial *)vm->options.evaluation;
}

static void note_place(Vm *vm, TrialPlace *noted)
{
    CodePlace place = vm_current_place(vm);

    snprintf(noted->file, sizeof noted->file, "%s", place.file ? place.file->data : "");
    noted->line = place.line;
}

static _Noreturn void stop(Vm *vm, Obstacle obstacle, const char *what)
{
    TrialResult *result = trial_of(vm)->result;

    result->obstacle = obstacle;
    snprintf(result->what, sizeof result->what, "%s", what);
    note_place(vm, &result->stopped_at);
    _exit(EXIT_SUCCESS);
}

static void refuse_output(void *trial, UNUSED Slice text)
{
    stop(((Trial *)trial)->vm, OBSTACLE_WORLD, "prints");
}

static void count_step(Vm *vm)
{
    if (++trial_of(vm)->steps > STEP_BUDGET)
        evaluation_refuse(vm, OBSTACLE_BUDGET, "goes past the budget of %d rounds of loops", STEP_BUDGET);
    vm->interrupts |= INTERRUPT_COUNT;
}

static void use_global(Vm *vm, const String *name)
{
    Trial *trial = trial_of(vm);

    /* The first uses are the runtime's own, which set them. */
    if (!vm->frame || !name_is_argument_variable(name))
        return;
    if (!trial->options->ignores_input)
        evaluation_refuse(vm, OBSTACLE_INPUT, "uses $%s", name->data);
    trial->has_arguments = true;
}

/* Top-level code reaches globals in its own frame, unwatched, so each statement is searched before it runs. */
static void watch_statement(Vm *vm, Frame *frame, uint32_t start)
{
    uint32_t step;
    const String *name = frame_variable_table(frame) == &vm->globals ? find_argument_use(frame, start, &step) : NULL;

    if (name) {
        const void *position = frame->position;
        frame->position = step_position(&frame->function->code->steps[step]);
        use_global(vm, name);
        frame->position = position;
    }
}

/* Entry leaves the locals that hold nothing counted as it finds them, and those would be stored. */
static void enter(Vm *vm, Frame *frame)
{
    const FrameLayout *layout = &frame->function->code->layout;

    memset(frame_cell(frame, layout->starts[AREA_INTS]), 0, layout->starts[AREA_EXTRAS] - layout->starts[AREA_INTS]);
    watch_statement(vm, frame, 0);
}

static _Noreturn void store_and_exit(Vm *vm)
{
    Trial *trial = trial_of(vm);

    vm->cx->heap.limit = SIZE_MAX;
    heap_store(vm, (Restored){trial->evaluation.stage, trial->has_arguments}, trial->section);
    trial->result->is_stored = file_write_all(trial->heap_pipe, buffer_slice(trial->section));
    _exit(EXIT_SUCCESS);
}

static void checkpoint(Vm *vm)
{
    Trial *trial = trial_of(vm);
    Frame *frame = vm->frame;

    if (vm_can_resume_here(vm)) {
        if (!vm_is_at_rest(vm))
            stop(vm, OBSTACLE_STATE, "finds an output buffer open, or an error or option of a builtin set");
        note_place(vm, &trial->result->last_checkpoint);
        if (++trial->result->checkpoints == trial->goal)
            store_and_exit(vm);
    }
    watch_statement(vm, frame, (uint32_t)(frame_step(frame) - frame->function->code->steps) + 1);
}

/* The guard keeps the program from all of these. This is so that a gap in it still shows the program nothing. */
static bool leave_the_world(const Trial *trial)
{
    rlim_t seconds = (rlim_t)SECONDS_BUDGET * (trial->goal ? 2 : 1);
    int nothing = open("/dev/null", O_RDWR);

    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) {
        if (standard != trial->heap_pipe && dup2(nothing, standard) < 0)
            return false;
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    while (environ && *environ)
        environ++;
    return chdir("/") == 0;
}

static _Noreturn void run_child(Repo *repo, Trial *trial)
{
    if (!leave_the_world(trial))
        _exit(EXIT_FAILURE);

    Vm *vm = trial->vm = vm_new(&(VmOptions){.repo = repo,
                                             .only_interprets = true,
                                             .evaluation = &trial->evaluation,
                                             .host = trial,
                                             .write = refuse_output});
    for (uint32_t i = 0; i < trial->options->setting_count; i++)
        settings_define(vm, slice_of(trial->options->settings[i]));
    vm->interrupts |= INTERRUPT_COUNT;

    char *path = shelf_unit(vm, &vm->declarations->program, repo_entry_unit(repo))->path->data;
    vm_run_main(vm, 1, (char *[]){path, NULL});
    _exit(EXIT_FAILURE);
}

static void read_all(int file, Buffer *bytes)
{
    char chunk[1 << 16];

    for (ssize_t length; (length = read(file, chunk, sizeof chunk)) > 0 || (length < 0 && errno == EINTR);)
        buffer_append_bytes(bytes, chunk, length < 0 ? 0 : (size_t)length);
}

static void await_child(pid_t child, int heap_pipe, Trial *trial)
{
    TrialResult *result = trial->result;
    Buffer heap = {0};
    int status = 0;

    read_all(heap_pipe, &heap);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (result->is_stored) {
        buffer_free(trial->section);
        *trial->section = heap;
        return;
    }
    if (!result->what[0]) {
        bool is_late = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
        result->obstacle = is_late ? OBSTACLE_BUDGET : OBSTACLE_ERROR;
        snprintf(result->what, sizeof result->what,
                 is_late ? "goes past the budget of %d seconds" : "ends the evaluating process", SECONDS_BUDGET);
    }
    buffer_free(&heap);
}

static bool run_in_child(Repo *repo, Trial *trial)
{
    int ends[2];

    if (pipe(ends) != 0)
        return false;
    trial->heap_pipe = ends[1];

    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        run_child(repo, trial);
    }
    close(ends[1]);
    if (child > 0)
        await_child(child, ends[0], trial);
    close(ends[0]);
    return child > 0;
}

bool trial_run(Repo *repo, const PreevalOptions *options, uint32_t goal, Buffer *section, TrialResult *result,
               Diagnostic *error)
{
    Trial trial = {
        .evaluation = {.stop = stop,
                       .guard = options->ignores_input ? guard_builtin_without_input : guard_builtin,
                       .enter = enter,
                       .checkpoint = checkpoint,
                       .count_step = count_step,
                       .use_global = use_global,
                       .memory_budget = MEMORY_BUDGET},
        .options = options,
        .result = mmap(NULL, sizeof *result, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
        .section = section,
        .goal = goal,
    };
    bool has_run = trial.result != MAP_FAILED && run_in_child(repo, &trial);

    if (has_run)
        *result = *trial.result;
    else
        fail(error, "cannot start build-time evaluation: %s; --no-preeval leaves it out", strerror(errno));
    if (trial.result != MAP_FAILED)
        munmap(trial.result, sizeof *result);
    return has_run;
}
