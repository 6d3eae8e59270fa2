#include "driver/sources.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static Source *add_source(SourceSet *set, const char *real_path)
{
    Source *source = name_map_find(&set->by_path, slice_of(real_path));

    if (!source) {
        source = ARENA_NEW(&set->arena, Source);
        source->path = arena_text(&set->arena, slice_of(real_path));
        source->stored_path = path_in_repo(set->options, &set->arena, source->path);
        *name_map_place(&set->arena, &set->by_path, slice_of(source->path)) = source;
        VEC_PUSH(&set->arena, set->sources, source);
    }
    return source;
}

bool glob_matches_tail(const char *glob, const char *path)
{
    for (const char *tail = path; tail; tail = strchr(tail + 1, '/')) {
        if (fnmatch(glob, tail + (*glob != '/'), FNM_LEADING_DIR) == 0)
            return true;
    }
    return false;
}

bool sources_exclude(const SourceSet *set, const char *path)
{
    VEC_EACH (glob, set->options->excludes) {
        if (glob_matches_tail(*glob, path))
            return true;
    }
    return false;
}

static void note_link(SourceSet *set, const char *path, const char *real_path)
{
    *name_map_place(&set->arena, &set->links, slice_of(path)) = arena_text(&set->arena, slice_of(real_path));
}

void sources_note_links(SourceSet *set, const char *path)
{
    char real[PATH_MAX] = "";
    struct stat status;

    if (*path != '/' && !getcwd(real, sizeof real))
        return;
    for (const char *start = path, *end; *start; start = end + (*end != '\0')) {
        end = strchrnul(start, '/');
        const char *next = arena_format(&set->arena, "%s/%.*s", real[1] ? real : "", (int)(end - start), start);
        if (lstat(next, &status) != 0 || !realpath(next, real))
            return;
        if (S_ISLNK(status.st_mode))
            note_link(set, next, real);
    }
}

static bool is_source_name(const char *name)
{
    return slice_ends_with(slice_of(name), SLICE(".php")) || slice_ends_with(slice_of(name), SLICE(".inc"));
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

typedef struct Walk {
    SourceSet *set;
    FileVisitor *visit;
    void *context;
    TextList pending;
} Walk;

/* A link that leads nowhere is skipped. */
static void visit_child(Walk *walk, const char *directory, const struct dirent *entry)
{
    SourceSet *set = walk->set;
    const char *path = arena_format(&set->arena, "%s/%s", directory[1] ? directory : "", entry->d_name),
               *real_path = path;
    unsigned type = entry->d_type;

    if (sources_exclude(set, path))
        return;
    if (type == DT_LNK || type == DT_UNKNOWN) {
        char real[PATH_MAX];
        struct stat status;
        if (!realpath(path, real) || stat(real, &status) != 0) {
            if (errno == ELOOP)
                name_map_place(&set->arena, &set->loops, slice_of(path));
            return;
        }
        real_path = arena_text(&set->arena, slice_of(real));
        type = IFTODT(status.st_mode);
        if (strcmp(path, real) != 0)
            note_link(set, path, real);
    }
    if (type == DT_DIR)
        VEC_PUSH(&set->arena, walk->pending, real_path);
    else if (type == DT_REG)
        walk->visit(set, path, real_path, walk->context);
}

bool sources_walk(SourceSet *set, const char *real_path, NameMap *listed, FileVisitor *visit, void *context,
                  Diagnostic *error)
{
    Walk walk = {.set = set, .visit = visit, .context = context};

    VEC_PUSH(&set->arena, walk.pending, arena_text(&set->arena, slice_of(real_path)));
    for (uint32_t next = 0; next < walk.pending.count; next++) {
        const char *directory = walk.pending.items[next];
        void **seen = name_map_place(&set->arena, listed, slice_of(directory));
        if (*seen)
            continue;
        *seen = set;

        struct dirent **entries;
        int count = scandir(directory, &entries, is_child, compare_bytes);
        if (count < 0)
            return fail(error, "cannot list %s: %s", directory, strerror(errno));
        for (int i = 0; i < count; i++) {
            visit_child(&walk, directory, entries[i]);
            free(entries[i]);
        }
        free((void *)entries);
    }
    return true;
}

static void add_if_source(SourceSet *set, const char *path, const char *real_path, UNUSED void *context)
{
    if (is_source_name(path))
        add_source(set, real_path);
}

bool sources_add_input(SourceSet *set, const char *path, bool allows_directory, Diagnostic *error)
{
    char real[PATH_MAX];
    struct stat status;

    if (stat(path, &status) != 0)
        return fail(error, "cannot read %s: %s", path, strerror(errno));
    /* A pipe, such as /dev/stdin, has no real path. */
    const char *resolved = realpath(path, real) ? real : path;
    if (strcmp(resolved, path) != 0)
        sources_note_links(set, path);
    if (!S_ISDIR(status.st_mode)) {
        add_source(set, resolved)->given_path = path;
        return true;
    }
    if (!allows_directory)
        return fail(error, "%s is a directory, and the program must start in a file", path);
    VEC_PUSH(&set->arena, set->roots, arena_text(&set->arena, slice_of(resolved)));
    return sources_walk(set, resolved, &set->directories, add_if_source, NULL, error);
}

bool sources_add_assembled(SourceSet *set, Source *file, Diagnostic *error)
{
    VEC_EACH (each, file->assembly.units) {
        const Source *holder = name_map_find(&set->by_path, slice_of(each->path));

        if (holder && (holder != file || each != file->assembled))
            return fail(error, "%s:%u: the unit %s is in the build already", file->path, each->range.line, each->path);
        if (each == file->assembled)
            *name_map_place(&set->arena, &set->by_path, slice_of(each->path)) = file;
        else
            add_source(set, each->path)->assembled = each;
    }
    return true;
}

static bool add_if_file(SourceSet *set, const char *path)
{
    char real[PATH_MAX];
    struct stat status;

    if (name_map_find(&set->by_path, slice_of(path)))
        return true;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !realpath(path, real))
        return false;
    if (strcmp(real, path) != 0)
        sources_note_links(set, path);
    if (!sources_exclude(set, real))
        add_source(set, real);
    return true;
}

/* As PHP does: along the include_path, and then beside the file that includes. */
static void search_for_include(SourceSet *set, const Source *source, const char *name)
{
    const char *slash = strrchr(source->path, '/');

    for (const char *start = set->options->include_path ? set->options->include_path : ".", *end; *start;
         start = end + (*end != '\0')) {
        end = strchrnul(start, ':');
        if (end > start && add_if_file(set, arena_format(&set->arena, "%.*s/%s", (int)(end - start), start, name)))
            return;
    }
    if (slash)
        add_if_file(set, arena_format(&set->arena, "%.*s/%s", (int)(slash - source->path), source->path, name));
}

void sources_add_includes(SourceSet *set, const Source *source)
{
    for (size_t at = 0; at < source->includes.length;) {
        Slice path = slice_of(source->includes.data + at);
        if (path.data[0] != '/' && !slice_starts_with(path, SLICE("./")) && !slice_starts_with(path, SLICE("../")))
            search_for_include(set, source, path.data);
        else if (!add_if_file(set, path_on_disk(set->options, &set->arena, path.data)))
            add_if_file(set, path.data);
        at += path.length + 1;
    }
}

const char *why_unreadable(void)
{
    return errno == EFBIG ? "it is larger than the limit of 1 GiB" : strerror(errno);
}

bool sources_contain(const SourceSet *set, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) &&
           (name_map_find(&set->by_path, slice_of(real)) || name_map_find(&set->embedded, slice_of(real)));
}

void sources_free(SourceSet *set)
{
    VEC_EACH (each, set->sources) {
        Source *source = *each;
        if (source->unit)
            unit_free(source->unit);
        if (source->emitted)
            emitted_unit_free(source->emitted);
        assembly_free(&source->assembly);
        arena_free(&source->needs.arena);
        buffer_free(&source->report);
        buffer_free(&source->includes);
    }
    arena_free(&set->arena);
}
