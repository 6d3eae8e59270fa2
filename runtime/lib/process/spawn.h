/* runtime/lib/process/spawn.h: starting other programs. */
#pragma once

#include <spawn.h>

#include "runtime/lib/streams/stream.h"

/* Searches the PATH. `environment` may be NULL for this process's. Returns the child, or -1 with errno set. */
pid_t spawn_program(Vm *vm, char *const *words, const posix_spawn_file_actions_t *actions, char *const *environment);

/* The same for a line of the shell. */
pid_t spawn_shell(Vm *vm, const char *command, const posix_spawn_file_actions_t *actions, char *const *environment);
