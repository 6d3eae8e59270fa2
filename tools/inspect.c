/* tools/inspect.c: kiln dump, kiln verify, and the commands that print pages of the manual. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "bytecode/trailer.h"
#include "inspect/extension_reference.h"
#include "inspect/highlight.h"
#include "inspect/opcode_reference.h"
#include "inspect/verify_repo.h"
#include "preeval/heap_dump.h"
#include "tools/arguments.h"
#include "tools/command.h"

enum {
    OUTPUT_CHUNK = 1 << 16
};

static bool write_plain(Buffer *text, Diagnostic *error)
{
    bool succeeded = file_write_all(STDOUT_FILENO, buffer_slice(text));

    text->length = 0;
    return succeeded || fail(error, "cannot write the output: %s", strerror(errno));
}

static bool write_chunks(Buffer *text, Diagnostic *error)
{
    return text->length < OUTPUT_CHUNK || write_plain(text, error);
}

static bool write_in_colour(Buffer *text, Diagnostic *error)
{
    Buffer coloured = {0};

    highlight_dump(&coloured, buffer_slice(text));
    text->length = 0;
    bool succeeded = write_plain(&coloured, error);
    buffer_free(&coloured);
    return succeeded;
}

static bool terminal_takes_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");

    return isatty(STDOUT_FILENO) && !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* Units mostly have real paths. A path that the repo does not hold is matched by its end, as its file may be gone. */
static const char *resolve_unit_path(Repo *repo, const char *path, char real[PATH_MAX])
{
    Diagnostic ignored = {0}; /* the dump reports damage that concerns it */
    uint32_t unit = NO_INDEX;

    if (path && realpath(path, real))
        repo_find_path(repo, slice_of(real), &unit, &ignored);
    diagnostic_free(&ignored);
    return unit == NO_INDEX ? path : real;
}

static int finish(Repo *repo, const char *path, Diagnostic *error)
{
    repo_close(repo);
    if (!error->message)
        return EXIT_SUCCESS;
    fail_within(error, "%s", path);
    return command_fail(error);
}

static int dump_heap(const Arguments *arguments, Repo *repo)
{
    static const GraphFormat formats[] = {[DUMP_TEXT] = GRAPH_TEXT, [DUMP_JSON] = GRAPH_JSON, [DUMP_DOT] = GRAPH_DOT};
    Diagnostic error = {0};
    Buffer text = {0};

    heap_dump(repo, arguments->heap_root,
              &(GraphOptions){formats[arguments->dump.format], arguments->heap_depth, write_chunks, &error}, &text);
    write_plain(&text, &error);
    buffer_free(&text);
    return finish(repo, arguments->operands[0], &error);
}

int kiln_dump(Arguments *arguments)
{
    if (!arguments->dumps_heap && (arguments->heap_root || arguments->heap_depth != NO_INDEX))
        return command_misused("--root and --depth need --heap");
    if (arguments->dumps_heap && (arguments->dump.unit_path || arguments->dump.function_name))
        return command_misused("--unit and --func select code, which --heap does not show");

    Diagnostic error = {0};
    Repo *repo = command_open_repo(arguments->operands[0], &error);
    if (!repo)
        return command_fail(&error);
    if (arguments->dumps_heap)
        return dump_heap(arguments, repo);

    char real[PATH_MAX];
    DumpOptions options = arguments->dump;
    bool has_colour = options.format == DUMP_TEXT && terminal_takes_colour();
    Buffer text = {0};

    options.unit_path = resolve_unit_path(repo, options.unit_path, real);
    options.drain = has_colour ? write_in_colour : write_chunks;
    dump_repo(&text, repo, options, &error);
    (has_colour ? write_in_colour : write_plain)(&text, &error);
    buffer_free(&text);
    return finish(repo, arguments->operands[0], &error);
}

int kiln_verify(Arguments *arguments)
{
    Diagnostic error = {0};
    Repo *repo = command_open_repo(arguments->operands[0], &error);
    if (!repo)
        return command_fail(&error);

    if (repo_check_prefix(repo, &error) && verify_repo(repo, &error))
        heap_verify(repo, &error);
    return finish(repo, arguments->operands[0], &error);
}

int kiln_opcodes(UNUSED Arguments *arguments)
{
    Buffer text = {0};

    write_opcode_reference(&text);
    int status = command_print(buffer_slice(&text));
    buffer_free(&text);
    return status;
}

int kiln_extensions(UNUSED Arguments *arguments)
{
    Buffer text = {0};
    Diagnostic error = {0};
    int status = write_extension_reference(&text, &error) ? command_print(buffer_slice(&text)) : command_fail(&error);

    buffer_free(&text);
    return status;
}
