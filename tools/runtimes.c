#include "tools/runtimes.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/file.h"

/* The Makefile defines both. */
#ifndef RUNTIMES_FROM_BINDIR
#define RUNTIMES_FROM_BINDIR "../lib/kiln"
#define RUNTIME_LINK_FLAGS "-pthread -lm"
#endif

/* In the build tree they lie beside kiln. */
static const char *find_runtime(bool has_compiler, const char *ending, Arena *arena, Diagnostic *error)
{
    const char *name = arena_format(arena, "%s%s", has_compiler ? "exe-compiler" : "exe-plain", ending);
    const char *started_as = (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
    char directory[PATH_MAX];

    if (!realpath("/proc/self/exe", directory) && !realpath(started_as, directory)) {
        fail(error, "cannot find where kiln is installed: %s", strerror(errno));
        return NULL;
    }
    *strrchr(directory, '/') = '\0';

    const char *installed = arena_format(arena, "%s/%s/%s", directory, RUNTIMES_FROM_BINDIR, name);
    const char *beside = arena_format(arena, "%s/%s", directory, name);
    if (access(beside, F_OK) == 0)
        return beside;
    if (access(installed, F_OK) == 0)
        return installed;
    fail(error, "--exe needs the runtime %s, which 'make' builds and 'make install' puts at %s", name, installed);
    return NULL;
}

bool runtime_read_program(bool has_compiler, Buffer *program, Diagnostic *error)
{
    Arena arena = {0};
    const char *path = find_runtime(has_compiler, "", &arena, error);
    bool succeeded = path && (file_read(path, program) || fail(error, "cannot read %s: %s", path, strerror(errno)));

    arena_free(&arena);
    return succeeded;
}

bool runtime_link_arguments(bool has_compiler, Arena *arena, TextList *arguments, Diagnostic *error)
{
    const char *object = find_runtime(has_compiler, ".o", arena, error);
    char *rest = arena_text(arena, SLICE(RUNTIME_LINK_FLAGS));

    if (!object)
        return false;
    VEC_PUSH(arena, *arguments, object);
    for (const char *word; (word = strtok_r(rest, " ", &rest));)
        VEC_PUSH(arena, *arguments, word);
    return true;
}
