/* tools/symbolize.c: kiln symbolize, which turns the addresses of a repo with a debug file back into lines. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "bytecode/notes.h"
#include "inspect/dwarf.h"
#include "tools/arguments.h"
#include "tools/command.h"
#include "tools/split_debug.h"

static bool read_debug_file(Arguments *arguments, Repo *repo, DebugInfo *info, Diagnostic *error)
{
    const char *repo_path = arguments->operands[0];
    const char *path = arguments->debug_file ?: arena_format(&arguments->arena, "%s" DEBUG_FILE_ENDING, repo_path);
    Slice id;

    if (!repo_read_debug_id(repo, &id, error))
        return fail_within(error, "%s", repo_path);
    if (!id.length)
        return fail(error, "%s was not built with --split-debug, so its traces show lines", repo_path);
    return debug_file_read(path, id, info, error) || fail_within(error, "%s", path);
}

static int describe_addresses(const DebugInfo *info, char *const *words, int count)
{
    Diagnostic error = {0};
    Buffer text = {0};
    uint64_t address;

    for (int i = 0; i < count && !error.message; i++) {
        if (debug_read_address(slice_of(words[i]), &address) && debug_info_describe(info, address, &text))
            buffer_append_byte(&text, '\n');
        else
            fail(&error, "'%s' is not an address in the repo's code", words[i]);
    }
    int status = command_print(buffer_slice(&text));
    buffer_free(&text);
    return error.message ? command_fail(&error) : status;
}

/* Line by line, so that it can follow a log. */
static int filter_input(const DebugInfo *info)
{
    Diagnostic error = {0};
    Buffer text = {0};
    char *line = NULL;
    size_t capacity = 0;
    int status = EXIT_SUCCESS;

    for (ssize_t length; status == EXIT_SUCCESS && (length = getline(&line, &capacity, stdin)) > 0; text.length = 0) {
        debug_info_symbolize(info, (Slice){line, (size_t)length}, &text);
        status = command_print(buffer_slice(&text));
    }
    if (ferror(stdin))
        fail(&error, "cannot read the input: %s", strerror(errno));
    free(line);
    buffer_free(&text);
    return error.message ? command_fail(&error) : status;
}

int kiln_symbolize(Arguments *arguments)
{
    if (slice_ends_with(slice_of(arguments->operands[0]), SLICE(DEBUG_FILE_ENDING)))
        return command_misused("symbolize takes the repo, to check that the debug file is from its build");

    Diagnostic error = {0};
    DebugInfo info = {0};
    Repo *repo = command_open_repo(arguments->operands[0], &error);
    int status;

    if (!repo || !read_debug_file(arguments, repo, &info, &error))
        status = command_fail(&error);
    else if (arguments->operand_count > 1)
        status = describe_addresses(&info, arguments->operands + 1, arguments->operand_count - 1);
    else
        status = filter_input(&info);
    arena_free(&info.arena);
    repo_close(repo);
    return status;
}
