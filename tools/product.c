#include "tools/product.h"

#include "preeval/preeval.h"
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

bool product_write(const Arguments *arguments, const Build *build, RepoContents contents, Diagnostic *error)
{
    Buffer runtime = {0}, repo = {0};

    if (arguments->makes_executable) {
        contents.settings = arguments->settings.items;
        contents.setting_count = arguments->settings.count;
    }
    bool succeeded = (!arguments->makes_executable || runtime_read_program(build->needs_compiler, &runtime, error)) &&
                     product_link(arguments, &contents, &repo, error) &&
                     emit_prefixed_repo(arguments->output, buffer_slice(&runtime), buffer_slice(&repo),
                                        arguments->makes_executable ? 0777 : 0666, error);
    buffer_free(&repo);
    buffer_free(&runtime);
    return succeeded;
}
