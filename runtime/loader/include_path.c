#include "runtime/loader/include_path.h"

#include "runtime/lib/files/local.h"
#include "runtime/loader/held_files.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/settings.h"

static const IncludedFile no_file = {NULL, NO_INDEX};

/* The path may be NULL. */
static IncludedFile find_unit_take(Vm *vm, String *path)
{
    return (IncludedFile){path, path ? held_unit(vm, path) : NO_INDEX};
}

static IncludedFile find_local(Vm *vm, const char *path)
{
    if (*path != '/')
        evaluation_refuse(vm, OBSTACLE_FILE, "looks for %s in the working directory", path);

    HeldFile held = held_find(vm, path);
    if (held.kind != HELD_NOTHING)
        return find_unit_take(vm, string_new(vm->cx, held.path));

    evaluation_refuse(vm, OBSTACLE_FILE, "looks for %s, which is not in the repo", path);

    /* A unit need not be among the repo's files, and ".." may pass through a directory that is in neither place. */
    IncludedFile file = find_unit_take(vm, held_absolute_path(vm, path));
    if (file.unit != NO_INDEX)
        return file;
    string_release(vm->cx, file.path);
    return find_unit_take(vm, local_real_path(vm, path));
}

static IncludedFile find_by_wrapper(Vm *vm, const String *url)
{
    Request request = request_for(vm, url->data, NULL, 0);
    struct stat status;

    if (request.wrapper == &file_wrapper)
        return find_local(vm, request.path);
    evaluation_refuse(vm, OBSTACLE_FILE, "looks for %s, which is not in the repo", url->data);
    if (request.wrapper && request.wrapper->ops->stat &&
        request.wrapper->ops->stat(&request, STAT_QUIET | STAT_ANYWHERE, &status))
        return (IncludedFile){string_dup(url), NO_INDEX};
    return no_file;
}

static IncludedFile try_directory(Vm *vm, Slice directory, const String *name)
{
    String *path = string_format(vm->cx, "%.*s/%s", SLICE_ARGS(directory), name->data);
    IncludedFile file = url_scheme_length(path->data) ? find_by_wrapper(vm, path) : find_local(vm, path->data);

    string_release(vm->cx, path);
    return file;
}

static IncludedFile search_include_path(Vm *vm, const String *name)
{
    String *directories = string_dup(setting_peek(vm, "include_path"));
    IncludedFile file = no_file;

    for (const char *rest = directories->data; *rest && !file.path && !vm_threw(vm);) {
        /* The colon of a URL separates nothing. */
        size_t scheme = slice_starts_with(slice_of(rest), SLICE("..:")) ? 0 : url_scheme_length(rest);
        const char *end = strchrnul(scheme ? rest + scheme + 1 : rest, ':');
        if (end > rest)
            file = try_directory(vm, (Slice){rest, (size_t)(end - rest)}, name);
        rest = *end ? end + 1 : end;
    }
    string_release(vm->cx, directories);
    return file;
}

IncludedFile include_resolve(Vm *vm, const String *name)
{
    Slice wanted = string_slice(name);
    uint32_t unit = wanted.data[0] == '/' ? held_unit(vm, name) : NO_INDEX;

    /* The path of a unit is already resolved. */
    if (unit != NO_INDEX)
        return (IncludedFile){string_dup(name), unit};
    if (!wanted.length || strlen(wanted.data) != wanted.length)
        return no_file;
    if (url_scheme_length(wanted.data)) {
        Request request = request_for(vm, wanted.data, NULL, 0);
        return request.wrapper == &file_wrapper && request.path != wanted.data ? find_local(vm, request.path) : no_file;
    }
    if (wanted.data[0] == '/' || slice_starts_with(wanted, SLICE("./")) || slice_starts_with(wanted, SLICE("../")))
        return find_local(vm, wanted.data);

    IncludedFile file = search_include_path(vm, name);
    const String *script = vm_current_place(vm).file;
    const char *slash = script ? strrchr(script->data, '/') : NULL;
    if (!file.path && slash && !vm_threw(vm))
        file = try_directory(vm, (Slice){script->data, (size_t)(slash - script->data)}, name);
    return file.path ? file : find_local(vm, wanted.data);
}
