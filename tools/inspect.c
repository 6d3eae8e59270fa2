/* tools/inspect.c: kiln dump and kiln verify. */
#include <limits.h>
#include <stdlib.h>

#include "inspect/dump.h"
#include "inspect/verify_repo.h"
#include "tools/arguments.h"
#include "tools/command.h"

int kiln_dump(Arguments *arguments)
{
    Diagnostic error = {0};
    Repo *repo = command_open_repo(arguments->operands[0], &error);
    if (!repo)
        return command_fail(&error);

    /* Units have real paths, but their sources may be gone. */
    char real[PATH_MAX];
    DumpFilter filter = {arguments->unit && realpath(arguments->unit, real) ? real : arguments->unit,
                         arguments->function};
    Buffer text = {0};
    bool succeeded = dump_repo(&text, repo, filter, &error);
    int status = command_print(buffer_slice(&text));
    buffer_free(&text);
    repo_close(repo);
    return succeeded ? status : command_fail(&error);
}

int kiln_verify(Arguments *arguments)
{
    Diagnostic error = {0};
    Repo *repo = command_open_repo(arguments->operands[0], &error);
    if (!repo)
        return command_fail(&error);

    bool is_sound = verify_repo(repo, &error);
    repo_close(repo);
    return is_sound ? EXIT_SUCCESS : command_fail(&error);
}
