/* native/native.h: compiling a program's hot functions to machine code through C. docs/native.md explains it. */
#pragma once

#include "analysis/options.h"
#include "runtime/vm/vm.h"

typedef enum NativeReach {
    NATIVE_NONE,
    NATIVE_HOT,
    NATIVE_ALL
} NativeReach;

typedef struct NativeOptions {
    NativeReach reach;
    const char *training; /* the arguments of a run, as shell words; or NULL */
    const char *profile;  /* a path, or NULL */
} NativeOptions;

typedef struct NativeRequest {
    const NativeOptions *options;
    VmOptions vm; /* with the finished repo */
    const char *program_path;
    const TextList *settings;
    const TextList *linked; /* what makes an executable of the objects; NULL for a shared object */
    unsigned jobs;
    bool has_lines;
} NativeRequest;

/* Appends an ELF file that holds a CompiledImage, and lines for the user to `notes`. */
bool native_build(const NativeRequest *request, Buffer *elf, Buffer *notes, Diagnostic *error);
