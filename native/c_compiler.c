#include "native/c_compiler.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parallel.h"

enum {
    UNUSED_SECONDS = 30 * 24 * 60 * 60, /* after which an object leaves the cache */
    LONGEST_REPORT = 2000
};

/* Floating point is neither fused nor reordered. A Value is written as two words, so reading it as a vector stalls. */
static const char flags[] =
    "-std=gnu11 -O2 -g0 -w -fPIC -fvisibility=hidden -fcommon -fno-strict-aliasing -fno-math-errno "
    "-ffp-contract=off -fno-fast-math -fno-tree-vectorize -fno-tree-slp-vectorize -fipa-cp-clone -fno-jump-tables "
    "--param builtin-expect-probability=98 -fno-stack-protector -U_FORTIFY_SOURCE -c";

typedef struct Job {
    Slice source;
    const char *name; /* by content */
    const char *object;
    bool is_cached;
    Diagnostic error;
} Job;

typedef struct Workshop {
    Arena arena;
    const char *compiler;
    const char *directory; /* of this build's own files */
    const char *cache;     /* or NULL */
    Job *jobs;
} Workshop;

static bool spawn_and_wait(const TextList *arguments, const char *log, int *status)
{
    posix_spawn_file_actions_t actions;
    pid_t child;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    errno = posix_spawn(&child, "/bin/sh", &actions, NULL, (char *const *)arguments->items, environ);
    posix_spawn_file_actions_destroy(&actions);
    return !errno && TEMP_FAILURE_RETRY(waitpid(child, status, 0)) == child;
}

/* `options` is Kiln's own text. `output` gets what the compiler prints. */
static bool run_compiler(const Workshop *shop, const char *name, const char *options, const TextList *operands,
                         Buffer *output, Diagnostic *error)
{
    Arena arena = {0};
    TextList arguments = {0};
    const char *log = arena_format(&arena, "%s/%s.log", shop->directory, name);
    const char *start[] = {"sh", "-c", arena_format(&arena, "exec %s %s \"$@\"", shop->compiler, options), "sh"};
    int status = 0;

    for (size_t i = 0; i < COUNT_OF(start); i++)
        VEC_PUSH(&arena, arguments, start[i]);
    VEC_EACH (operand, *operands)
        VEC_PUSH(&arena, arguments, *operand);
    VEC_PUSH(&arena, arguments, NULL);

    bool has_run = spawn_and_wait(&arguments, log, &status) && file_read(log, output);
    if (!has_run)
        fail(error, "cannot start the C compiler '%s': %s", shop->compiler, strerror(errno));
    else if (WIFEXITED(status) && WEXITSTATUS(status) == 127)
        fail(error, "--native needs a C compiler, and '%s' was not found; set CC to one", shop->compiler);
    else if (status)
        fail(error, "the C compiler '%s' failed%s%.*s", shop->compiler, output->length ? ":\n" : "",
             (int)MIN(output->length - !!output->length, LONGEST_REPORT), buffer_text(output));
    arena_free(&arena);
    return has_run && !status;
}

static bool write_new_file(const char *path, Slice bytes)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool is_written = file >= 0 && file_write_all(file, bytes);

    return file >= 0 && close(file) == 0 && is_written;
}

/* An object comes into the cache whole or not at all. The build does without if it cannot. */
static void keep_object(const Workshop *shop, const Job *job, Arena *arena)
{
    const char *partial = arena_format(arena, "%s/%s.%ld.o", shop->cache, job->name, (long)getpid());
    Buffer bytes = {0};

    if (!file_read(job->object, &bytes) || !write_new_file(partial, buffer_slice(&bytes)) ||
        rename(partial, arena_format(arena, "%s/%s.o", shop->cache, job->name)) != 0)
        unlink(partial);
    buffer_free(&bytes);
}

static void compile_file(void *context, size_t index)
{
    const Workshop *shop = context;
    Job *job = &shop->jobs[index];
    Arena arena = {0};
    Buffer output = {0};

    if (job->is_cached)
        return;
    const char *source = arena_format(&arena, "%s/%s.c", shop->directory, job->name);
    const char *operands[] = {source, "-o", job->object};
    if (!write_new_file(source, job->source))
        fail(&job->error, "cannot write %s: %s", source, strerror(errno));
    else if (run_compiler(shop, job->name, flags, &(TextList){operands, COUNT_OF(operands), 0}, &output, &job->error) &&
             shop->cache)
        keep_object(shop, job, &arena);
    buffer_free(&output);
    arena_free(&arena);
}

/* Removes the files that nothing has touched since `before`. */
static void clear_directory(const char *path, time_t before)
{
    DIR *directory = opendir(path);
    struct stat status;

    if (!directory)
        return;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode) &&
            status.st_mtime < before)
            unlinkat(dirfd(directory), entry->d_name, 0);
    }
    closedir(directory);
}

static const char *open_cache(Arena *arena)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

    if (!base || *base != '/')
        base = home && *home == '/' ? arena_format(arena, "%s/.cache", home) : NULL;
    if (!base)
        return NULL;
    const char *paths[] = {base, arena_format(arena, "%s/kiln", base), arena_format(arena, "%s/kiln/objects", base)};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (mkdir(paths[i], 0700) != 0 && errno != EEXIST)
            return NULL;
    }
    clear_directory(paths[2], time(NULL) - UNUSED_SECONDS);
    return paths[2];
}

/* An object is named by its source, and by the command and the version of its compiler. */
static bool plan_jobs(Workshop *shop, const SourceFiles *files, CompilerRun *run, Diagnostic *error)
{
    Buffer identity = {0};
    bool has_compiler = run_compiler(shop, "version", "--version", &(TextList){0}, &identity, error);

    buffer_format(&identity, "%s %s", shop->compiler, flags);
    shop->jobs = ARENA_ARRAY(&shop->arena, Job, files->count);
    for (uint32_t i = 0; has_compiler && i < files->count; i++) {
        Job *job = &shop->jobs[i];
        job->source = buffer_slice(&files->items[i]);
        job->name =
            arena_format(&shop->arena, "%016" PRIx64 "%016" PRIx64, hash_content(identity.data, identity.length),
                         hash_content(job->source.data, job->source.length));
        job->object = shop->cache ? arena_format(&shop->arena, "%s/%s.o", shop->cache, job->name) : NULL;
        job->is_cached = job->object && utimensat(AT_FDCWD, job->object, NULL, 0) == 0;
        run->cached += job->is_cached;
        if (!job->is_cached)
            job->object = arena_format(&shop->arena, "%s/%s.o", shop->directory, job->name);
    }
    buffer_free(&identity);
    return has_compiler;
}

static bool link_objects(Workshop *shop, uint32_t count, const CompilerRun *run, Buffer *linked, Diagnostic *error)
{
    const char *path = arena_format(&shop->arena, "%s/linked", shop->directory);
    TextList operands = {0};
    Buffer output = {0};

    for (Job *job = shop->jobs; job < shop->jobs + count; job++) {
        if (job->error.message)
            fail(error, "%s", job->error.message);
        diagnostic_free(&job->error);
        VEC_PUSH(&shop->arena, operands, job->object);
    }
    for (uint32_t i = 0; run->linked && i < run->linked->count; i++)
        VEC_PUSH(&shop->arena, operands, run->linked->items[i]);
    VEC_PUSH(&shop->arena, operands, "-lm");
    VEC_PUSH(&shop->arena, operands, "-o");
    VEC_PUSH(&shop->arena, operands, path);

    bool succeeded = !error->message &&
                     run_compiler(shop, "link", run->linked ? "" : "-shared -Wl,-z,defs", &operands, &output, error) &&
                     (file_read(path, linked) || fail(error, "the C compiler '%s' wrote nothing", shop->compiler));
    buffer_free(&output);
    return succeeded;
}

bool compile_and_link(const SourceFiles *files, CompilerRun *run, Buffer *linked, Diagnostic *error)
{
    const char *compiler = getenv("CC"), *temporary = getenv("TMPDIR");
    Workshop shop = {.compiler = compiler && *compiler ? compiler : "cc"};
    char *pattern =
        (char *)arena_format(&shop.arena, "%s/kiln-XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
    bool succeeded = (shop.directory = mkdtemp(pattern)) || fail(error, "cannot make %s: %s", pattern, strerror(errno));

    shop.cache = open_cache(&shop.arena);
    if (succeeded && (succeeded = plan_jobs(&shop, files, run, error))) {
        parallel_for(files->count, run->jobs, compile_file, &shop);
        succeeded = link_objects(&shop, files->count, run, linked, error);
    }
    if (shop.directory) {
        clear_directory(shop.directory, INT64_MAX);
        rmdir(shop.directory);
    }
    arena_free(&shop.arena);
    return succeeded;
}
