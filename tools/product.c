#include "tools/product.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "driver/late_build.h"
#include "preeval/preeval.h"
#include "runtime/vm/compiled/load.h"
#include "tools/runtimes.h"
#include "tools/split_debug.h"

bool product_link(const Arguments *arguments, const RepoContents *contents, Buffer *repo, Diagnostic *error)
{
    const BuildOptions *build = &arguments->build;
    PreevalOptions options = {build->initializers.items, build->initializers.count, arguments->settings.items,
                              arguments->settings.count, build->marks_statements,   arguments->ignores_input};
    Buffer notes = {0};
    bool succeeded = emit_repo(contents, repo, error) && preeval_repo(repo, &options, &notes, error);

    if (!arguments->quiet)
        print_with_lines(arguments->positions, buffer_slice(&notes));
    buffer_free(&notes);
    return succeeded;
}

static bool compile_natively(const Arguments *arguments, Slice repo, const TextList *linked, Buffer *elf,
                             Diagnostic *error)
{
    const NativeRequest request = {.options = &arguments->native,
                                   .vm = {.repo = repo_open_bytes(repo.data, repo.length, error),
                                          .compile = build_late_code,
                                          .compile_context = (void *)&arguments->build},
                                   .program_path = arguments->output ? arguments->output : arguments->operands[0],
                                   .settings = &arguments->settings,
                                   .linked = linked,
                                   .jobs = arguments->build.optimize.jobs,
                                   .has_lines = !arguments->splits_debug};
    Buffer notes = {0};

    if (!request.vm.repo)
        return false;
    bool succeeded = native_build(&request, elf, &notes, error);
    if (!arguments->quiet && arguments->output)
        fputs(buffer_text(&notes), stderr);
    buffer_free(&notes);
    repo_close(request.vm.repo);
    return succeeded;
}

bool product_load_native(const Arguments *arguments, Slice bytes, Repo *repo, Diagnostic *error)
{
    Buffer elf = {0}, path = {0};
    int file = memfd_create("native", MFD_CLOEXEC);

    buffer_format(&path, "/proc/self/fd/%d", file);
    bool succeeded =
        compile_natively(arguments, bytes, NULL, &elf, error) &&
        (file_write_all(file, buffer_slice(&elf)) || fail(error, "cannot load the native code: %s", strerror(errno))) &&
        compiled_image_open(repo, buffer_text(&path), error);
    close(file);
    buffer_free(&path);
    buffer_free(&elf);
    return succeeded;
}

/* What comes before the repo in its file: a runtime, native code, both linked together, or nothing. */
static bool make_prefix(const Arguments *arguments, const Build *build, Slice repo, Buffer *prefix, Diagnostic *error)
{
    Arena arena = {0};
    TextList runtime = {0};

    if (!arguments->native.reach)
        return !arguments->makes_executable || runtime_read_program(build->needs_compiler, prefix, error);
    if (!arguments->makes_executable)
        return compile_natively(arguments, repo, NULL, prefix, error);
    bool succeeded = runtime_link_arguments(build->needs_compiler, &arena, &runtime, error) &&
                     compile_natively(arguments, repo, &runtime, prefix, error);
    arena_free(&arena);
    return succeeded;
}

bool product_write(const Arguments *arguments, const Build *build, RepoContents contents, Diagnostic *error)
{
    Buffer runtime = {0}, repo = {0};

    if (arguments->makes_executable) {
        contents.settings = arguments->settings.items;
        contents.setting_count = arguments->settings.count;
    }
    bool succeeded = product_link(arguments, &contents, &repo, error) &&
                     make_prefix(arguments, build, buffer_slice(&repo), &runtime, error) &&
                     emit_prefixed_repo(arguments->output, buffer_slice(&runtime), buffer_slice(&repo),
                                        arguments->makes_executable ? 0777 : 0666, error);
    buffer_free(&repo);
    buffer_free(&runtime);
    return succeeded;
}
