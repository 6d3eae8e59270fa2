#include "tools/exe_start.h"

#include <malloc.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "runtime/vm/compiled/load.h"
#include "tools/command.h"

enum {
    LARGEST_UNMAPPED_BLOCK = 32 << 20, /* as much as glibc allows */
    KEPT_WHEN_FREE = 256 << 20,
    GROWTH = 4 << 20
};

/* Left alone, glibc gives large blocks back to the system as they are freed, and then faults their pages in again. */
static void tune_malloc(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, LARGEST_UNMAPPED_BLOCK);
    mallopt(M_TRIM_THRESHOLD, KEPT_WHEN_FREE);
    mallopt(M_TOP_PAD, GROWTH);
#endif
}

static Repo *open_own_repo(void)
{
    Diagnostic error = {0};
    Repo *repo = repo_open("/proc/self/exe", &error);
    if (repo)
        return repo;

    /* There may be no /proc, or it may name the dynamic loader that was asked to run this file. */
    diagnostic_free(&error);
    error = (Diagnostic){0};
    repo = repo_open((const char *)getauxval(AT_EXECFN), &error); /* NOLINT(performance-no-int-to-ptr) */
    if (repo)
        return repo;
    fail_within(&error, "cannot read the program at the end of this file, which must not be stripped");
    _exit(command_fail(&error));
}

Repo *exe_start(void)
{
    extern const CompiledImage linked_image __asm__(COMPILED_IMAGE_SYMBOL) __attribute__((weak, visibility("default")));
    Diagnostic error = {0};

    tune_malloc();
    Repo *repo = open_own_repo();
    if (&linked_image && !compiled_image_link(repo, &linked_image, &error))
        _exit(command_fail(&error));
    return repo;
}
