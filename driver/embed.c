#include "driver/embed.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"

typedef struct Embedder {
    SourceSet *set;
    Diagnostic *error;
    VEC(RepoFile) files;

    /* The search that is under way. */
    const char *glob; /* NULL to take every file */
    const char *root;
    bool has_matched;
} Embedder;

static void embed(Embedder *embedder, const char *real_path)
{
    Arena *arena = &embedder->set->arena;

    *name_map_place(arena, &embedder->set->embedded, slice_of(arena_text(arena, slice_of(real_path)))) = embedder;
    embedder->has_matched = true;
}

/* Names that start with a dot, such as .env and .git, are taken only by a glob that has one. */
static void embed_if_matching(SourceSet *set, const char *path, const char *real_path, void *context)
{
    Embedder *embedder = context;
    const char *glob = embedder->glob;
    Slice root = slice_of(embedder->root);
    bool is_hidden = strstr(slice_starts_with(slice_of(path), root) ? path + root.length : path, "/.");

    if (is_hidden && !(glob && (*glob == '.' || strstr(glob, "/."))))
        return;
    /* Two stars between slashes also stand for no directory at all. */
    const char *stars = glob ? strstr(glob, "**/") : NULL;
    if (!glob || glob_matches_tail(glob, path) ||
        (stars && glob_matches_tail(arena_format(&set->arena, "%.*s%s", (int)(stars - glob), glob, stars + 3), path)))
        embed(embedder, real_path);
}

static bool search(Embedder *embedder, const char *root, const char *glob)
{
    embedder->glob = glob;
    embedder->root = root;
    return sources_walk(embedder->set, root, &(NameMap){0}, embed_if_matching, embedder, embedder->error);
}

/* A file, or all that is in a directory. */
static bool embed_path(Embedder *embedder, const char *path)
{
    char real[PATH_MAX];
    struct stat status;

    if (!realpath(path, real) || stat(real, &status) != 0 || sources_exclude(embedder->set, real))
        return true;
    sources_note_links(embedder->set, path);
    if (S_ISREG(status.st_mode))
        embed(embedder, real);
    return !S_ISDIR(status.st_mode) || search(embedder, real, NULL);
}

/* Searches the directory that a glob starts with, if it starts with one, to any depth. */
static bool search_own_directory(Embedder *embedder, const char *glob)
{
    Arena *arena = &embedder->set->arena;
    const char *wildcard = strpbrk(glob, "*?[");
    const char *slash = wildcard ? memrchr(glob, '/', (size_t)(wildcard - glob)) : NULL;
    char real[PATH_MAX];
    Buffer anchored = {0};

    if (!slash || slash == glob || !realpath(arena_text(arena, (Slice){glob, (size_t)(slash - glob) + 1}), real))
        return true;
    for (const char *byte = real; *byte; byte++)
        buffer_format(&anchored, strchr("*?[\\", *byte) ? "\\%c" : "%c", *byte);
    buffer_append(&anchored, slice_of(slash));
    const char *whole = arena_text(arena, buffer_slice(&anchored));
    buffer_free(&anchored);
    return search(embedder, real, whole);
}

static bool embed_glob(Embedder *embedder, const char *pattern)
{
    glob_t found = {0};
    bool succeeded = true;

    embedder->has_matched = false;
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc && succeeded; i++)
        succeeded = embed_path(embedder, found.gl_pathv[i]);
    globfree(&found);
    VEC_EACH (root, embedder->set->roots)
        succeeded = succeeded && search(embedder, *root, pattern);
    return succeeded && search_own_directory(embedder, pattern) &&
           (embedder->has_matched || fail(embedder->error, "--embed '%s' matches no file", pattern));
}

static const char *stored_path(const Embedder *embedder, const char *path)
{
    return path_in_repo(embedder->set->options, &embedder->set->arena, path);
}

static bool add_contents(Embedder *embedder, const char *path)
{
    Arena *arena = &embedder->set->arena;
    Buffer text = {0};
    bool succeeded = file_read_limited(path, MAX_FILE_SIZE, &text) ||
                     fail(embedder->error, "cannot read %s: %s", path, why_unreadable());

    if (succeeded)
        VEC_PUSH(
            arena, embedder->files,
            (RepoFile){stored_path(embedder, path), FILE_DATA, {arena_text(arena, buffer_slice(&text)), text.length}});
    buffer_free(&text);
    return succeeded;
}

/* A link that leads to nothing in the repo, or that --path-map has put where the repo has something, is left out. */
static void add_links(Embedder *embedder)
{
    Arena *arena = &embedder->set->arena;
    NameMap held = {0};

    VEC_EACH (file, embedder->files) {
        for (const char *end = file->path; *end;) {
            end = strchrnul(end + 1, '/');
            *name_map_place(arena, &held, (Slice){file->path, (size_t)(end - file->path)}) = embedder;
        }
    }
    VEC_EACH (link, embedder->set->links.entries) {
        const char *path = stored_path(embedder, link->name), *target = stored_path(embedder, link->value);
        if (name_map_find(&held, slice_of(target)) && !name_map_find(&held, slice_of(path)))
            VEC_PUSH(arena, embedder->files, (RepoFile){path, FILE_LINK, slice_of(target)});
    }
}

bool sources_list_files(SourceSet *set, RepoContents *contents, Diagnostic *error)
{
    Embedder embedder = {.set = set, .error = error};

    VEC_EACH (each, set->sources) {
        const Source *source = *each;
        if (!source->assembled && source->stored_path[0] == '/')
            VEC_PUSH(&set->arena, embedder.files, (RepoFile){source->stored_path, FILE_CODE, {NULL, source->size}});
        VEC_EACH (file, source->assembly.files)
            VEC_PUSH(&set->arena, embedder.files, *file);
    }
    VEC_EACH (glob, set->options->embeds) {
        if (!embed_glob(&embedder, *glob))
            return false;
    }
    VEC_EACH (entry, set->embedded.entries) {
        if (!add_contents(&embedder, entry->name))
            return false;
    }
    add_links(&embedder);
    contents->files = embedder.files.items;
    contents->file_count = embedder.files.count;
    return true;
}
