#include "bytecode/repo_files.h"

#include "bytecode/mapping.h"
#include "value/string.h"

bool repo_has_files(const Repo *repo)
{
    return repo->sections[SECTION_FILES].size != 0;
}

int64_t repo_modified_time(const Repo *repo)
{
    return repo->modified;
}

static const void *files_span(Repo *repo, uint64_t offset, uint64_t size, Diagnostic *error)
{
    return repo_span(repo, SECTION_FILES, repo->sections[SECTION_FILES].offset + offset, size, error);
}

bool repo_read_file(Repo *repo, uint32_t index, StoredFile *file, Diagnostic *error)
{
    const FileRow *row = files_span(repo, (uint64_t)index * sizeof *row, sizeof *row, error);
    const char *name = row ? files_span(repo, row->name, row->name_length, error) : NULL;

    if (!name)
        return false;
    bool is_directory = row->kind == FILE_DIRECTORY;
    if (row->kind > FILE_LINK || (index ? row->parent >= index : row->parent || !is_directory) ||
        (is_directory && (row->start <= index || row->size > NO_INDEX - row->start)))
        return repo_fail(error, SECTION_FILES, (uint64_t)((const uint8_t *)row - repo->bytes),
                         "the row has no place in a tree of files");
    *file = (StoredFile){index, *row, {name, row->name_length}};
    return true;
}

bool repo_read_contents(Repo *repo, const StoredFile *file, Slice *contents, Diagnostic *error)
{
    *contents = (Slice){files_span(repo, file->row.start, file->row.size, error), file->row.size};
    return contents->data != NULL;
}

static bool enter_child(Repo *repo, Slice name, StoredFile *file, Diagnostic *error)
{
    for (uint32_t low = file->row.start, high = low + file->row.size; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (!repo_read_file(repo, middle, file, error))
            return false;
        int order = slice_compare(name, file->name);
        if (order == 0)
            return true;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    file->index = NO_INDEX;
    return true;
}

static bool walk(Repo *repo, Slice path, bool is_in_link, StoredFile *file, Buffer *real, Diagnostic *error);

static bool step(Repo *repo, Slice name, bool is_in_link, StoredFile *file, Buffer *real, Diagnostic *error)
{
    Slice target;

    if (file->row.kind != FILE_DIRECTORY) {
        buffer_format(real, "/%.*s", SLICE_ARGS(name));
        file->index = NO_INDEX;
        return true;
    }
    if (!name.length || slice_equal(name, SLICE(".")))
        return true;
    if (slice_equal(name, SLICE(".."))) {
        while (real->length && real->data[--real->length] != '/')
            continue;
        return repo_read_file(repo, file->row.parent, file, error);
    }
    buffer_append_byte(real, '/');
    buffer_append(real, name);
    if (!enter_child(repo, name, file, error))
        return false;
    if (file->index == NO_INDEX || file->row.kind != FILE_LINK)
        return true;
    file->index = NO_INDEX;
    /* A link's target is a real path, so only damage makes links nest. */
    return is_in_link ||
           (repo_read_contents(repo, file, &target, error) && walk(repo, target, true, file, real, error));
}

static bool walk(Repo *repo, Slice path, bool is_in_link, StoredFile *file, Buffer *real, Diagnostic *error)
{
    real->length = 0;
    if (!repo_read_file(repo, 0, file, error))
        return false;
    for (size_t start = 0, end; start <= path.length && file->index != NO_INDEX; start = end + 1) {
        const char *slash = memchr(path.data + start, '/', path.length - start);
        end = slash ? (size_t)(slash - path.data) : path.length;
        if (!step(repo, (Slice){path.data + start, end - start}, is_in_link, file, real, error))
            return false;
        if (file->index == NO_INDEX)
            buffer_append(real, slice_from(path, end));
    }
    return true;
}

bool repo_find_file(Repo *repo, Slice path, StoredFile *file, Buffer *real, Diagnostic *error)
{
    file->index = NO_INDEX;
    if (repo_has_files(repo) && !walk(repo, path, false, file, real, error))
        return false;
    if (!real->length)
        buffer_append_byte(real, '/');
    return true;
}

bool repo_list_files(Repo *repo, RepoFileList *files, Arena *arena, Diagnostic *error)
{
    VEC(const char *) paths = {0};
    StoredFile stored;

    for (uint32_t i = 0, count = repo_has_files(repo); i < count; i++) {
        if (!repo_read_file(repo, i, &stored, error))
            return false;

        const FileRow *row = &stored.row;
        RepoFile file = {"", row->kind, {NULL, row->size}};
        if (i)
            file.path = arena_format(arena, "%s/%.*s", paths.items[row->parent], SLICE_ARGS(stored.name));
        VEC_PUSH(arena, paths, file.path);
        if (row->kind == FILE_DIRECTORY) {
            count = MAX(count, row->start + row->size);
            continue;
        }
        if (row->kind != FILE_CODE && !repo_read_contents(repo, &stored, &file.contents, error))
            return false;
        VEC_PUSH(arena, *files, file);
    }
    return true;
}

bool repo_check_files(Repo *repo, Diagnostic *error)
{
    Arena arena = {0};
    bool is_sound = repo_list_files(repo, &(RepoFileList){0}, &arena, error);

    arena_free(&arena);
    return is_sound;
}
