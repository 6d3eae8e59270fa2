#include "tools/split_debug.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "inspect/dwarf.h"

static bool describe_repos(const Buffer *whole_bytes, const Buffer *split_bytes, DebugInfo *info, Diagnostic *error)
{
    Repo *whole = repo_open_bytes(whole_bytes->data, whole_bytes->length, error);
    Repo *split = repo_open_bytes(split_bytes->data, split_bytes->length, error);
    bool succeeded = whole && split && debug_info_collect(whole, split, info, error);

    repo_close(split);
    repo_close(whole);
    return succeeded;
}

/* Gives the contents the id of a debug file, which leaves the source ranges out of them, and collects those.
 *
 * The id comes from the repo with its source ranges, so it changes even if only a line has moved. What a build adds
 * later lies after the code, and moves no address. */
static bool split_debug(RepoContents *contents, DebugInfo *info, Diagnostic *error)
{
    Buffer whole = {0}, split = {0};
    bool succeeded = emit_repo(contents, &whole, error);

    if (succeeded) {
        contents->debug_id =
            slice_of(arena_format(&info->arena, "kiln-%016" PRIx64, hash_content(whole.data, whole.length)));
        succeeded = emit_repo(contents, &split, error) && describe_repos(&whole, &split, info, error);
    }
    buffer_free(&split);
    buffer_free(&whole);
    return succeeded;
}

static bool may_replace(const Build *build, const char *path, Diagnostic *error)
{
    struct stat status;

    if (sources_contain(&build->files, path))
        return fail(error, "the debug file %s is also an input", path);
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(error, "cannot write %s: it is not a regular file", path);
    return true;
}

/* The debug file is written first and renamed last, so that a failure to write either leaves the old pair. */
bool product_write_split(const Arguments *arguments, const Build *build, RepoContents contents, Diagnostic *error)
{
    DebugInfo info = {0};
    Arguments with_positions = *arguments;
    Buffer file = {0};
    const char *path = arena_format(&info.arena, "%s" DEBUG_FILE_ENDING, arguments->output);
    const char *staged = arena_format(&info.arena, "%s.%d.tmp", path, (int)getpid());

    with_positions.positions = &info;
    bool succeeded = may_replace(build, path, error) && split_debug(&contents, &info, error) &&
                     debug_file_write(&info, &file, error) && emit_replace_file(staged, buffer_slice(&file), error) &&
                     product_write(&with_positions, build, contents, error) &&
                     (rename(staged, path) == 0 || fail(error, "cannot write %s: %s", path, strerror(errno)));

    if (!succeeded)
        unlink(staged);
    buffer_free(&file);
    arena_free(&info.arena);
    return succeeded;
}

void print_with_lines(const DebugInfo *positions, Slice notes)
{
    Buffer text = {0};

    if (positions)
        debug_info_symbolize(positions, notes, &text);
    else
        buffer_append(&text, notes);
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
}
