#include "runtime/lib/process/spawn.h"

#include <errno.h>
#include <unistd.h>

#include "runtime/lib/files/status.h"
#include "runtime/vm/output.h"

static pid_t spawn(Vm *vm, const char *program, char *const *words, const posix_spawn_file_actions_t *actions,
                   char *const *environment)
{
    pid_t child;

    output_sync(vm);
    status_cache_clear(vm);
    errno = posix_spawnp(&child, program, actions, NULL, words, environment ? environment : environ);
    return errno ? -1 : child;
}

pid_t spawn_program(Vm *vm, char *const *words, const posix_spawn_file_actions_t *actions, char *const *environment)
{
    return spawn(vm, words[0], words, actions, environment);
}

pid_t spawn_shell(Vm *vm, const char *command, const posix_spawn_file_actions_t *actions, char *const *environment)
{
    char *words[] = {(char *)"sh", (char *)"-c", (char *)command, NULL};
    return spawn(vm, "/bin/sh", words, actions, environment);
}
