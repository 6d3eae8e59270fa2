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
    /* These two are valid until the next held_find. */
    Slice path;            /* the real one */
    const char *disk_path; /* for the system, which cannot follow ".." out of a directory that only the repo has */
    StoredFile stored;
} HeldFile;

HeldFile held_find(Vm *vm, const char *path);
String *held_contents(Vm *vm, HeldFile file);
void held_status(Vm *vm, HeldFile file, struct stat *status);

/* The unit that has exactly this path, or NO_INDEX. */
uint32_t held_unit(Vm *vm, const String *path);

/* False for a file that the repo holds. A script that was built in memory has units but no files: those may change,
 * and their units are then out of date. */
bool held_allow_change(Vm *vm, const char *path);

/* The names in a directory, with "." and "..", as keys. The value is true for a plain file. */
Array *held_names(Vm *vm, HeldFile directory);

/* The working directory may be one that only the repo has. These two fail as getcwd() and chdir() do. */
String *held_working_directory(Vm *vm);
bool held_change_directory(Vm *vm, const char *path);

/* With "." and ".." worked out from the text alone. */
String *held_absolute_path(Vm *vm, const char *path);
