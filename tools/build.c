/* tools/build.c: kiln build, and kiln run, which builds a script in memory. */
#include "driver/build.h"

#include <elf.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef KILN_PLAIN_MALLOC
#include <mimalloc.h>
#endif

#include "driver/embed.h"
#include "driver/late_build.h"
#include "tools/arguments.h"
#include "tools/command.h"
#include "tools/late_compiler.h"
#include "tools/product.h"
#include "tools/profiling.h"
#include "tools/split_debug.h"

static void print_stats(Build *build, size_t repo_size)
{
    Buffer text = {0};

    stats_end_phase(&build->stats, PHASE_LINK);
    build->stats.repo_size = repo_size;
    stats_print(&build->stats, &text);
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
}

/* False if a file that the command line names does not compile, or if any cannot be read. */
static bool report_errors(const Build *build, bool quiet)
{
    bool succeeded = true;

    VEC_EACH (each, build->files.sources) {
        Source *source = *each;
        bool is_fatal = source->given_path || source->is_unreadable;
        if (!source->report.length || (quiet && !is_fatal))
            continue;
        fputs(buffer_text(&source->report), stderr);
        if (is_fatal)
            succeeded = false;
        else
            fprintf(stderr, "%s: note: %s\n", source->path,
                    source->emitted ? "including this file will raise the error" : "this file is left out");
    }
    return succeeded;
}

static void print_notes(Build *build)
{
    Buffer text = {0};

    VEC_EACH (loop, build->files.loops.entries)
        buffer_format(&text, "%s: warning: this symbolic link is part of a loop, and is left out\n", loop->name);
    if (build->opening)
        buffer_format(&text, "%s\n", build->opening);
    build_report_gaps(build, &text);
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
}

static int dump_output(const Arguments *arguments)
{
    return kiln_dump(&(Arguments){.operands = (char **)&arguments->output, .operand_count = 1, .heap_depth = NO_INDEX});
}

/* Zeros for a file that does not exist. */
static struct stat status_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

static void warn_if_changed(const char *output, const struct stat *before)
{
    struct stat now = status_of(output);

    if (now.st_ino && (now.st_ino != before->st_ino || memcmp(&now.st_mtim, &before->st_mtim, sizeof now.st_mtim) != 0))
        fprintf(stderr, "%s: warning: something else wrote this file during the build, which now replaces it\n",
                output);
}

static int build_to_file(const Arguments *arguments, Build *build)
{
    Diagnostic error = {0};
    struct stat old_output = status_of(arguments->output);

    if (!build_compile(build, arguments->operands[0], arguments->operands + 1, (size_t)arguments->operand_count - 1,
                       &error))
        return command_fail(&error);
    if (!report_errors(build, arguments->quiet))
        return STATUS_BAD_INPUT;

    RepoContents contents = build_contents(build);
    if (!sources_list_files(&build->files, &contents, &error))
        return command_fail(&error);
    if (sources_contain(&build->files, arguments->output))
        return command_misused("the output %s is also an input", arguments->output);
    if (!arguments->quiet)
        warn_if_changed(arguments->output, &old_output);
    if (!(arguments->splits_debug ? product_write_split : product_write)(arguments, build, contents, &error))
        return command_fail(&error);
    if (!arguments->quiet)
        print_notes(build);
    if (arguments->stats)
        print_stats(build, (size_t)status_of(arguments->output).st_size);
    return arguments->dumps_after ? dump_output(arguments) : EXIT_SUCCESS;
}

/* A build touches much fresh memory once, so faults of small pages would be a fifth of its time. */
static void prefer_large_pages(void)
{
#ifndef KILN_PLAIN_MALLOC
    mi_option_enable(mi_option_large_os_pages);
    mi_option_set(mi_option_eager_commit_delay, 0); /* or else each worker starts with small ones */
#endif
}

int kiln_build(Arguments *arguments)
{
    if (!arguments->output)
        return command_misused("build needs an output: -o REPO");

    BuiltinRunner runner;
    Build build = {.options = &arguments->build,
                   .lists_needs = !arguments->quiet,
                   .progress.terminal = !arguments->quiet && isatty(STDERR_FILENO) ? stderr : NULL};
    prefer_large_pages();
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and says why */
    lend_builtins(&arguments->build, &runner);
    int status = build_to_file(arguments, &build);
    builtin_runner_free(&runner);
    build_free(&build);
    return status;
}

/* A repo that has lost its magic number must not run as a script, which would print it. A pipe is left unread. */
static bool is_repo(const char *path)
{
    if (slice_ends_with(slice_of(path), SLICE(".kiln")))
        return true;

    char start[16];
    struct stat status;
    int file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;

    ssize_t length = read(file, start, sizeof start);
    close(file);
    Slice head = {start, (size_t)MAX(length, 0)};
    return repo_has_magic(head) || slice_starts_with(head, SLICE(ELFMAG));
}

/* Errors in the sources are the program's to raise, as on PHP. */
static bool build_to_memory(const Arguments *arguments, Build *build, Buffer *repo, Diagnostic *error)
{
    if (!build_compile(build, arguments->operands[0], NULL, 0, error))
        return false;
    RepoContents contents = build_contents(build);
    if (!contents.entry) {
        Slice report = buffer_slice(&build->files.sources.items[0]->report);
        return fail(error, "%.*s", (int)report.length - 1, report.data);
    }
    if (!product_link(arguments, &contents, repo, error))
        return false;
    if (arguments->stats)
        print_stats(build, repo->length);
    return true;
}

static Repo *open_program(const Arguments *arguments, Buffer *bytes, Diagnostic *error)
{
    if (is_repo(arguments->operands[0]))
        return command_open_program(arguments->operands[0], error);

    BuildOptions options = arguments->build;
    options.optimize.sources_may_change = true;
    Build build = {.options = &options};
    bool succeeded = build_to_memory(arguments, &build, bytes, error);
    build_free(&build);
    Repo *repo = succeeded ? repo_open_bytes(bytes->data, bytes->length, error) : NULL;
    if (!repo || !arguments->native.reach || product_load_native(arguments, buffer_slice(bytes), repo, error))
        return repo;
    repo_close(repo);
    return NULL;
}

int kiln_run(Arguments *arguments)
{
    Buffer bytes = {0};
    Diagnostic error = {0};
    BuiltinRunner runner;

    lend_builtins(&arguments->build, &runner);
    VmOptions options = {.repo = open_program(arguments, &bytes, &error),
                         .compile = build_late_code,
                         .compile_context = &arguments->build,
                         .checks_types = arguments->build.optimize.asserts_all};

    if (options.repo && !arguments->profile)
        command_run_program(&options, arguments->settings.items, arguments->settings.count, arguments->operand_count,
                            arguments->operands);
    int status = options.repo ? run_with_profile(arguments, &options) : command_fail(&error);
    repo_close(options.repo);
    buffer_free(&bytes);
    builtin_runner_free(&runner);
    return status;
}
