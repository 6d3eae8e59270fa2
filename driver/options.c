#include "driver/options.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "model/ini.h"

void build_options_define(BuildOptions *options, Arena *arena, Slice assignment)
{
    Buffer value = {0};
    Slice name = ini_read_option(assignment, &value);
    const char *text = buffer_text(&value);

    if (slice_equal(name, SLICE("short_open_tag")))
        options->short_open_tag = ini_to_bool(slice_of(text));
    else if (slice_equal(name, SLICE("zend.assertions")))
        options->strips_assertions = strtol(text, NULL, 10) < 0;
    else if (slice_equal(name, SLICE("include_path")))
        options->include_path = arena_text(arena, slice_of(text));
    else if (slice_equal(name, SLICE("disable_functions")))
        options->disables_functions = *text;
    else if (slice_equal(name, SLICE("auto_prepend_file")) || slice_equal(name, SLICE("auto_append_file")))
        options->optimize.has_host |= *text != '\0'; /* such a file may do whatever a host may */
    buffer_free(&value);
}

static Slice without_end_slashes(const char *path)
{
    Slice text = slice_of(path);

    while (slice_ends_with(text, SLICE("/")))
        text.length--;
    return text;
}

bool build_options_map_path(BuildOptions *options, Arena *arena, const char *mapping, Diagnostic *error)
{
    const char *equals = strrchr(mapping, '=');
    char real[PATH_MAX];

    if (!equals || equals[1] != '/')
        return fail(error, "--path-map takes OLD=NEW, where NEW is an absolute path, not '%s'", mapping);
    const char *old = arena_text(arena, (Slice){mapping, (size_t)(equals - mapping)});
    Slice to = without_end_slashes(equals + 1);
    const char *closed = arena_format(arena, "%.*s/", SLICE_ARGS(to));
    if (strstr(closed, "//") || strstr(closed, "/./") || strstr(closed, "/../"))
        return fail(error, "--path-map: '%s' must not have an empty, '.' or '..' part", equals + 1);
    if (!realpath(old, real))
        return fail(error, "--path-map: cannot find '%s': %s", old, strerror(errno));
    VEC_PUSH(arena, options->path_maps, (PathMap){without_end_slashes(arena_text(arena, slice_of(real))), to});
    return true;
}

static const char *map_path(const BuildOptions *options, Arena *arena, const char *path, bool is_reverse)
{
    PathMap best = {0};

    VEC_EACH (given, options->path_maps) {
        PathMap map = is_reverse ? (PathMap){given->to, given->from} : *given;
        if (slice_starts_with(slice_of(path), map.from) && strchr("/", path[map.from.length]) &&
            map.from.length >= best.from.length)
            best = map;
    }
    if (!best.to.data)
        return path;
    const char *mapped = arena_format(arena, "%.*s%s", SLICE_ARGS(best.to), path + best.from.length);
    return *mapped ? mapped : "/";
}

const char *path_in_repo(const BuildOptions *options, Arena *arena, const char *path)
{
    return map_path(options, arena, path, false);
}

const char *path_on_disk(const BuildOptions *options, Arena *arena, const char *path)
{
    return map_path(options, arena, path, true);
}

PhpOptions build_php_options(const BuildOptions *options)
{
    return (PhpOptions){.short_open_tag = options->short_open_tag,
                        .strips_assertions = options->strips_assertions,
                        .marks_statements = options->marks_statements,
                        .initializers = options->initializers.items,
                        .initializer_count = options->initializers.count,
                        .skips_shebang = true};
}
