#include "driver/sources.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static Source *add_source(SourceSet *set, const char *real_path)
{
    Source *source = name_map_find(&set->by_path, slice_of(real_path));

    if (!source) {
        source = ARENA_NEW(&set->arena, Source);
        source->path = arena_text(&set->arena, slice_of(real_path));
        *name_map_place(&set->arena, &set->by_path, slice_of(source->path)) = source;
        VEC_PUSH(&set->arena, set->sources, source);
    }
    return source;
}

/* A glob may match the whole path or any tail of it, and one that matches a directory excludes all that is in it. */
static bool is_excluded(const SourceSet *set, const char *path)
{
    VEC_EACH (glob, set->excludes) {
        for (const char *tail = path; tail; tail = strchr(tail + 1, '/')) {
            if (fnmatch(*glob, tail + (**glob != '/'), FNM_LEADING_DIR) == 0)
                return true;
        }
    }
    return false;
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

/* Links are followed; one that leads nowhere is skipped. */
static void add_child(SourceSet *set, const char *directory, const struct dirent *entry, TextList *pending)
{
    const char *path = arena_format(&set->arena, "%s/%s", directory[1] ? directory : "", entry->d_name);
    unsigned type = entry->d_type;

    if (is_excluded(set, path))
        return;
    if (type == DT_LNK || type == DT_UNKNOWN) {
        char real[PATH_MAX];
        struct stat status;
        if (!realpath(path, real) || stat(real, &status) != 0)
            return;
        path = arena_text(&set->arena, slice_of(real));
        type = IFTODT(status.st_mode);
    }
    if (type == DT_DIR)
        VEC_PUSH(&set->arena, *pending, path);
    else if (type == DT_REG && is_source_name(entry->d_name))
        add_source(set, path);
}

static bool add_directory(SourceSet *set, const char *real_path, Diagnostic *error)
{
    TextList pending = {0};

    VEC_PUSH(&set->arena, pending, arena_text(&set->arena, slice_of(real_path)));
    for (uint32_t next = 0; next < pending.count; next++) {
        const char *directory = pending.items[next];
        void **listed = name_map_place(&set->arena, &set->directories, slice_of(directory));
        if (*listed)
            continue;
        *listed = set;

        struct dirent **entries;
        int count = scandir(directory, &entries, is_child, compare_bytes);
        if (count < 0)
            return fail(error, "cannot list %s: %s", directory, strerror(errno));
        for (int i = 0; i < count; i++) {
            add_child(set, directory, entries[i], &pending);
            free(entries[i]);
        }
        free((void *)entries);
    }
    return true;
}

bool sources_add_input(SourceSet *set, const char *path, bool allows_directory, Diagnostic *error)
{
    char real[PATH_MAX];
    struct stat status;

    if (stat(path, &status) != 0)
        return fail(error, "cannot read %s: %s", path, strerror(errno));
    /* A pipe, such as /dev/stdin, has no real path. */
    const char *resolved = realpath(path, real) ? real : path;
    if (!S_ISDIR(status.st_mode)) {
        add_source(set, resolved)->given_path = path;
        return true;
    }
    if (!allows_directory)
        return fail(error, "%s is a directory, and the program must start in a file", path);
    return add_directory(set, resolved, error);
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
    if (!is_excluded(set, real))
        add_source(set, real);
    return true;
}

/* As PHP does with its default include_path: in the working directory, and then beside the file that includes. */
void sources_add_includes(SourceSet *set, const Source *source)
{
    const char *slash = strrchr(source->path, '/');

    for (size_t at = 0; at < source->includes.length;) {
        Slice path = slice_of(source->includes.data + at);
        bool is_searched =
            path.data[0] != '/' && !slice_starts_with(path, SLICE("./")) && !slice_starts_with(path, SLICE("../"));
        if (!add_if_file(set, path.data) && is_searched && slash)
            add_if_file(set,
                        arena_format(&set->arena, "%.*s/%s", (int)(slash - source->path), source->path, path.data));
        at += path.length + 1;
    }
}

bool sources_contain(const SourceSet *set, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) && name_map_find(&set->by_path, slice_of(real));
}

void sources_free(SourceSet *set)
{
    VEC_EACH (each, set->sources) {
        Source *source = *each;
        if (source->emitted)
            emitted_unit_free(source->emitted);
        assembly_free(&source->assembly);
        buffer_free(&source->report);
        buffer_free(&source->includes);
    }
    arena_free(&set->arena);
}
