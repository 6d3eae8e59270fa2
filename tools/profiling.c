/* tools/profiling.c: kiln run --profile, and kiln report. */
#include "tools/profiling.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "profile/report.h"
#include "profile/sampler.h"
#include "runtime/vm/compiled/record.h"
#include "tools/command.h"

enum {
    /* Observing a function for --use-profile is slow, and would distort the samples if it went on for long. */
    OBSERVED_HEAT = 1000
};

static bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;

    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool write_profile(int file, Vm *vm, Sampler *sampler)
{
    Profile profile = {0};
    Buffer text = {0};

    sampler_finish(sampler, &profile);
    profile_write(&text, &profile);
    SpecimenList specimens = observe_finish(vm, &profile.arena);
    profile_write_heading(&text, "specimens");
    specimens_write(&specimens, &text);
    profile_write_end(&text);
    bool succeeded = file_write_all(file, buffer_slice(&text)) && close(file) == 0;
    buffer_free(&text);
    arena_free(&profile.arena);
    return succeeded;
}

static int fail_to_write(const char *path)
{
    Diagnostic error = {0};

    fail(&error, "cannot write %s: %s", path, strerror(errno));
    return command_fail(&error);
}

int run_with_profile(const Arguments *arguments, const VmOptions *options)
{
    if (is_same_file(arguments->profile, arguments->operands[0]))
        return command_misused("the profile %s is also the program", arguments->profile);

    /* It is opened first, so that a long run is not lost, and before the program can change its directory. */
    int file = open(arguments->profile, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0)
        return fail_to_write(arguments->profile);

    Diagnostic error = {0};
    Vm *vm = command_start_vm(options, arguments->settings.items, arguments->settings.count, arguments->operands[0]);
    Sampler *sampler = sampler_start(vm, &error);
    if (!sampler)
        command_exit(vm, command_fail(&error));

    observe_start(vm, OBSERVED_HEAT);
    int status = vm_run_main(vm, arguments->operand_count, arguments->operands);
    command_exit(vm, write_profile(file, vm, sampler) ? status : fail_to_write(arguments->profile));
}

int kiln_report(Arguments *arguments)
{
    const char *path = arguments->operands[0];
    Buffer text = {0}, report = {0};
    Profile profile = {0};
    Diagnostic error = {0};

    if (!file_read(path, &text))
        fail(&error, "cannot read %s: %s", path, strerror(errno));
    else if (!profile_read(buffer_slice(&text), &profile, &error))
        fail_within(&error, "%s:%u", path, error.range.line);
    else if (arguments->folds_stacks)
        report_folded(&report, &profile);
    else
        report_tables(&report, &profile, arguments->report_rows);

    int status = error.message ? command_fail(&error) : command_print(buffer_slice(&report));
    arena_free(&profile.arena);
    buffer_free(&report);
    buffer_free(&text);
    return status;
}
