#include "tools/command.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "bytecode/notes.h"
#include "runtime/vm/compiled/load.h"
#include "runtime/vm/settings.h"

int command_fail(Diagnostic *error)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, error->message);
    diagnostic_free(error);
    return STATUS_BAD_INPUT;
}

int command_misused(const char *format, ...)
{
    va_list arguments;

    fprintf(stderr, "%s: ", program_invocation_short_name);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nTry '%s --help'.\n", program_invocation_short_name);
    return STATUS_BAD_USAGE;
}

int command_refuse_option(int found, char *const *argv)
{
    if (found == ':')
        return command_misused("option '%s' needs a value", argv[optind - 1]);
    if (optopt > ' ' && optopt <= '~')
        return command_misused("unknown option '-%c'", optopt);
    return command_misused("unknown option '%s'", argv[optind - 1]);
}

int command_print(Slice text)
{
    Diagnostic error = {0};

    if (file_write_all(STDOUT_FILENO, text))
        return EXIT_SUCCESS;
    fail(&error, "cannot write the output: %s", strerror(errno));
    return command_fail(&error);
}

int command_print_version(void)
{
    return command_print(SLICE(PACKAGE_STRING "\n"));
}

Repo *command_open_repo(const char *path, Diagnostic *error)
{
    Repo *repo = repo_open(path, error);

    if (!repo)
        fail_within(error, "%s", path);
    return repo;
}

Repo *command_open_program(const char *path, Diagnostic *error)
{
    Repo *repo = command_open_repo(path, error);

    if (!repo || compiled_image_attach(repo, path, error))
        return repo;
    fail_within(error, "%s", path);
    repo_close(repo);
    return NULL;
}

Vm *command_start_vm(const VmOptions *options, const char *const *settings, size_t setting_count, const char *path)
{
    Diagnostic error = {0};
    Slice stored;

    if (repo_entry_unit(options->repo) == NO_INDEX)
        fail(&error, "%s has no entry to run", path);
    if (error.message || !repo_read_settings(options->repo, &stored, &error))
        _exit(command_fail(&error));

    /* As on PHP, writing to a closed pipe is an error that the program sees. */
    signal(SIGPIPE, SIG_IGN);
    VmOptions alone = *options;
    alone.is_alone = true;
    Vm *vm = vm_new(&alone);
    for (const char *setting; (setting = settings_take_first(&stored));)
        settings_define(vm, slice_of(setting));
    for (size_t i = 0; i < setting_count; i++)
        settings_define(vm, slice_of(settings[i]));
    return vm;
}

_Noreturn void command_exit(UNUSED Vm *vm, int status)
{
#ifdef KILN_PLAIN_MALLOC
    /* The leak check runs in exit(), and should see what a host that frees its Vm would lose. */
    vm_free(vm);
    exit(status);
#else
    _exit(status);
#endif
}

_Noreturn void command_run_program(const VmOptions *options, const char *const *settings, size_t setting_count,
                                   int argc, char *const *argv)
{
    Vm *vm = command_start_vm(options, settings, setting_count, argv[0]);

    command_exit(vm, vm_run_main(vm, argc, argv));
}
