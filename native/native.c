#include "native/native.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/file.h"
#include "native/c_compiler.h"
#include "native/choose.h"
#include "native/read_specimens.h"
#include "native/survey.h"
#include "runtime/vm/compiled/record.h"
#include "runtime/vm/settings.h"

enum {
    /* How many calls and turns of its loops training watches a function for, before it lets it be stitched. */
    TRAINING_HEAT = 500 * 1000,
    /* Installing code costs about as much as this many runs through it gain. */
    FIRST_WAIT = 12
};

/* Trains if there are `words`, and otherwise surveys. The exit status is the program's. */
static _Noreturn void run_child(const NativeRequest *request, const wordexp_t *words, int result_file)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC), status = EXIT_SUCCESS;
    Arena arena = {0};
    Buffer text = {0};

    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    if (!words)
        dup2(nothing, STDERR_FILENO);
    signal(SIGPIPE, SIG_IGN);
    Vm *vm = vm_new(&request->vm);
    VEC_EACH (setting, *request->settings)
        settings_define(vm, slice_of(*setting));
    if (words) {
        observe_start(vm, TRAINING_HEAT);
        status = vm_run_main(vm, (int)words->we_wordc + 1, words->we_wordv);
    }
    SpecimenList specimens = words ? observe_finish(vm, &arena) : survey_program(vm, &arena);
    specimens_write(&specimens, &text);
    file_write_all(result_file, buffer_slice(&text));
    _exit(status);
}

static bool read_back(int file, Buffer *text)
{
    off_t size = lseek(file, 0, SEEK_END);
    return size >= 0 && pread(file, buffer_extend(text, (size_t)size), (size_t)size, 0) == size;
}

static bool gather_in_child(const NativeRequest *request, const wordexp_t *words, Buffer *text, Buffer *notes,
                            Diagnostic *error)
{
    const char *what = words ? "the training run" : "the survey of the program";
    int file = memfd_create("specimens", MFD_CLOEXEC), status = 0;
    pid_t child = file < 0 ? -1 : fork();

    if (child == 0)
        run_child(request, words, file);
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child || !read_back(file, text))
        fail(error, "cannot make %s: %s", what, strerror(errno));
    else if (WIFSIGNALED(status))
        fail(error, "%s was ended by a signal: %s", what, strsignal(WTERMSIG(status)));
    else if (status)
        buffer_format(notes, "%s: note: %s ended with status %d\n", request->program_path, what, WEXITSTATUS(status));
    if (file >= 0)
        close(file);
    return !error->message;
}

static bool train(const NativeRequest *request, Buffer *text, Buffer *notes, Diagnostic *error)
{
    wordexp_t words = {.we_offs = 1};

    if (repo_entry_unit(request->vm.repo) == NO_INDEX)
        return fail(error, "--train needs a program that has an entry");
    if (wordexp(request->options->training, &words, WRDE_DOOFFS | WRDE_NOCMD) != 0)
        return fail(error, "--train takes arguments, quoted as for a shell, and no command or redirection: %s",
                    request->options->training);
    words.we_wordv[0] = (char *)request->program_path;
    bool succeeded = gather_in_child(request, &words, text, notes, error);
    wordfree(&words);
    return succeeded;
}

static bool read_profile(const char *path, Arena *arena, SpecimenList *specimens, Diagnostic *error)
{
    Buffer text = {0};
    bool succeeded = (file_read(path, &text) || fail(error, "%s", strerror(errno))) &&
                     read_specimens(buffer_slice(&text), arena, specimens, error) &&
                     (specimens->count || fail(error, "it is not a profile that 'kiln run --profile' wrote"));

    buffer_free(&text);
    return succeeded || fail_within(error, "cannot use %s", path);
}

static bool gather(const NativeRequest *request, Arena *arena, SpecimenList *specimens, Buffer *notes,
                   Diagnostic *error)
{
    const NativeOptions *options = request->options;
    bool surveys = options->reach == NATIVE_ALL || (!options->training && !options->profile);
    Buffer text = {0};
    bool succeeded = (!options->profile || read_profile(options->profile, arena, specimens, error)) &&
                     (!options->training || train(request, &text, notes, error)) &&
                     (!surveys || gather_in_child(request, NULL, &text, notes, error)) &&
                     read_specimens(buffer_slice(&text), arena, specimens, error);

    buffer_free(&text);
    return succeeded;
}

bool native_build(const NativeRequest *request, Buffer *elf, Buffer *notes, Diagnostic *error)
{
    Arena arena = {0};
    SpecimenList specimens = {0};
    bool succeeded = gather(request, &arena, &specimens, notes, error);

    if (succeeded) {
        SpecimenList chosen = choose_specimens(&specimens, request->options->reach, &arena);
        SourceFiles files = write_source_files(&chosen, request->options->reach == NATIVE_ALL ? 1 : FIRST_WAIT,
                                               request->has_lines, &arena);
        CompilerRun run = {request->jobs, request->linked, 0};

        succeeded = compile_and_link(&files, &run, elf, error);
        if (succeeded)
            buffer_format(notes,
                          "%s: note: compiled %u functions to native code, in %u files of which %u were cached\n",
                          request->program_path, chosen.count, files.count, run.cached);
        VEC_EACH (file, files)
            buffer_free(file);
    }
    arena_free(&arena);
    return succeeded;
}
