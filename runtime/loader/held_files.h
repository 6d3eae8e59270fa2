/* runtime/loader/held_files.h: the files that the program's repo holds, which hide those on the disk. */
#pragma once

#include <sys/stat.h>

#include "bytecode/repo_files.h"
#include "runtime/vm/vm.h"

typedef enum HeldKind {
    HELD_NOTHING,
    HELD_FILE,
    HELD_DIRECTORY
} HeldKind;

typedef struct HeldFile {
    HeldKind kind;
    bool has_contents;
    Slice path; /* the real one; valid until the next held_find */
    StoredFile stored;
} HeldFile;

HeldFile held_find(Vm *vm, const char *path);
String *held_contents(Vm *vm, HeldFile file);
void held_status(Vm *vm, HeldFile file, struct stat *status);

/* The names in a directory, with "." and "..", as keys. */
Array *held_names(Vm *vm, HeldFile directory);

/* The working directory may be one that only the repo has. These two fail as getcwd() and chdir() do. */
String *held_working_directory(Vm *vm);
bool held_change_directory(Vm *vm, const char *path);

/* With "." and ".." worked out from the text alone. */
String *held_absolute_path(Vm *vm, const char *path);
