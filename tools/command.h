/* tools/command.h: what kiln and kiln-run share. It needs only the runtime library. */
#pragma once

#include "runtime/vm/vm.h"

enum {
    STATUS_BAD_INPUT = 1,
    STATUS_BAD_USAGE = 2
};

/* Each prints a line on standard error and returns its status. command_fail frees the error. */
int command_fail(Diagnostic *error);
int command_misused(const char *format, ...) PRINTF_LIKE(1, 2);

/* For what getopt_long, with a leading colon in its options, has just refused. */
int command_refuse_option(int found, char *const *argv);

/* Prints to standard output, and fails if that cannot be written. */
int command_print(Slice text);
int command_print_version(void);

/* repo_open, with the path in its error. */
Repo *command_open_repo(const char *path, Diagnostic *error);

/* The same, with the native code that the file has. */
Repo *command_open_program(const char *path, Diagnostic *error);

/* Runs the repo's program with the repo's -d options and then `settings`, and exits with its status. Nothing is freed:
 * the system does that faster. `argv` starts with the program's path. */
_Noreturn void command_run_program(const VmOptions *options, const char *const *settings, size_t setting_count,
                                   int argc, char *const *argv);

/* Its first and last steps, between which comes vm_run_main. The first exits if the repo cannot run. */
Vm *command_start_vm(const VmOptions *options, const char *const *settings, size_t setting_count, const char *path);
_Noreturn void command_exit(Vm *vm, int status);
