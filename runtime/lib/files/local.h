/* runtime/lib/files/local.h: the files that plain paths name: those that the repo holds, and then those on the disk. */
#pragma once

#include "runtime/lib/streams/wrapper.h"

/* As access() does. */
bool local_access(Vm *vm, const char *path, int wanted);
bool local_status(Vm *vm, const char *path, int flags, struct stat *status);

/* NULL if there is no such file. */
String *local_real_path(Vm *vm, const char *path);

/* As copy() does, through any wrappers. */
bool copy_file(Vm *vm, const String *from, const String *to, Resource *context);

/* `account` is a number or a name, and `at_flags` are those of fchownat(). Warns of a failure. */
bool local_change_owner(const Request *request, bool is_group, Value account, int at_flags);
