#include "runtime/loader/include_path.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/vm/backtrace.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/settings.h"

/* Adds the segments of `path` to the absolute path in `out`, acting on "." and "..". */
static void append_segments(Buffer *out, Slice path)
{
    while (path.length) {
        const char *slash = memchr(path.data, '/', path.length);
        Slice segment = {path.data, slash ? (size_t)(slash - path.data) : path.length};

        if (slice_equal(segment, SLICE(".."))) {
            while (out->length && out->data[--out->length] != '/')
                continue;
        } else if (segment.length && !slice_equal(segment, SLICE("."))) {
            buffer_append_byte(out, '/');
            buffer_append(out, segment);
        }
        path = slice_from(path, segment.length + (slash != NULL));
    }
}

static IncludedFile find_in_repo(Vm *vm, Slice path)
{
    Diagnostic error = {0};
    uint32_t unit = NO_INDEX;

    if (vm->options.repo && !repo_find_path(vm->options.repo, path, &unit, &error))
        fatal_damage(vm, &error);
    return (IncludedFile){unit == NO_INDEX ? NULL : string_new(vm->cx, path), unit};
}

static IncludedFile try_candidate(Vm *vm, Slice directory, Slice name)
{
    char real[PATH_MAX];
    Buffer given = {0}, normal = {0};

    buffer_format(&given, "%.*s%s%.*s", SLICE_ARGS(directory), directory.length ? "/" : "", SLICE_ARGS(name));
    if (given.data[0] != '/' && getcwd(real, sizeof real))
        append_segments(&normal, slice_of(real));
    append_segments(&normal, buffer_slice(&given));

    IncludedFile file = find_in_repo(vm, buffer_slice(&normal));
    if (!file.path && realpath(buffer_text(&given), real)) {
        file = find_in_repo(vm, slice_of(real));
        file.path = file.path ? file.path : string_new(vm->cx, slice_of(real));
    }
    buffer_free(&given);
    buffer_free(&normal);
    return file;
}

IncludedFile include_resolve(Vm *vm, const String *name)
{
    Slice wanted = string_slice(name), directories = string_slice(setting_peek(vm, "include_path"));
    IncludedFile file = {NULL, NO_INDEX};

    if (slice_starts_with(wanted, SLICE("file://")))
        wanted = slice_from(wanted, SLICE("file://").length);
    if (!wanted.length || memchr(wanted.data, '\0', wanted.length))
        return file;
    if (wanted.data[0] == '/' || slice_starts_with(wanted, SLICE("./")) || slice_starts_with(wanted, SLICE("../")))
        return try_candidate(vm, SLICE(""), wanted);

    while (!file.path && directories.length) {
        const char *colon = memchr(directories.data, ':', directories.length);
        Slice directory = {directories.data, colon ? (size_t)(colon - directories.data) : directories.length};
        file = directory.length ? try_candidate(vm, directory, wanted) : file;
        directories = slice_from(directories, directory.length + (colon != NULL));
    }
    const String *script = vm_current_place(vm).file;
    const char *slash = script ? strrchr(script->data, '/') : NULL;
    if (!file.path && slash)
        file = try_candidate(vm, (Slice){script->data, (size_t)(slash - script->data) + 1}, wanted);
    return file.path ? file : try_candidate(vm, SLICE(""), wanted);
}
