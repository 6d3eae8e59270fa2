/* runtime/lib/files/glob.c: glob(), fnmatch() and glob://. The C library matches, and local.h shows it the files. */
#include <dirent.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>

#include "runtime/lib/files/listing.h"
#include "runtime/lib/files/local.h"
#include "runtime/lib/streams/kinds.h"
#include "runtime/lib/strings/path.h"
#include "runtime/loader/held_files.h"

enum {
    PHP_GLOB_ERR = 4,
    PHP_GLOB_MARK = 8,
    PHP_GLOB_NOCHECK = 16,
    PHP_GLOB_NOSORT = 32,
    PHP_GLOB_BRACE = 128,
    PHP_GLOB_NOESCAPE = 4096,
    PHP_GLOB_ONLYDIR = 1 << 30,
    PHP_GLOB_FLAGS = PHP_GLOB_ERR | PHP_GLOB_MARK | PHP_GLOB_NOCHECK | PHP_GLOB_NOSORT | PHP_GLOB_BRACE |
                     PHP_GLOB_NOESCAPE | PHP_GLOB_ONLYDIR
};

/* glob() passes its callbacks no context. This is set only while it runs. */
static _Thread_local Vm *matching_vm;

static void *open_listing(const char *path)
{
    return listing_open(matching_vm, path);
}

static struct dirent *read_listing(void *listing)
{
    return listing_next(listing);
}

static void close_listing(void *listing)
{
    listing_close(listing);
}

/* Only the type of a file matters here, so the disk is not asked about a directory that the repo has. */
static int find_type(const char *path, int flags, struct stat *status)
{
    HeldFile held = held_find(matching_vm, path);

    if (held.kind == HELD_NOTHING)
        return local_status(matching_vm, path, flags, status) ? 0 : -1;
    held_status(matching_vm, held, status);
    return 0;
}

static int follow_status(const char *path, struct stat *status)
{
    return find_type(path, 0, status);
}

static int link_status(const char *path, struct stat *status)
{
    return find_type(path, STAT_LINK, status);
}

static int library_flags(int64_t flags)
{
    return GLOB_ALTDIRFUNC | (flags & PHP_GLOB_ERR ? GLOB_ERR : 0) | (flags & PHP_GLOB_MARK ? GLOB_MARK : 0) |
           (flags & PHP_GLOB_NOCHECK ? GLOB_NOCHECK : 0) | (flags & PHP_GLOB_NOSORT ? GLOB_NOSORT : 0) |
           (flags & PHP_GLOB_BRACE ? GLOB_BRACE : 0) | (flags & PHP_GLOB_NOESCAPE ? GLOB_NOESCAPE : 0);
}

/* As glob() does, with PHP's flags. NULL on failure. */
static Array *local_glob(Vm *vm, const char *pattern, int64_t flags)
{
    glob_t found = {.gl_opendir = open_listing,
                    .gl_readdir = read_listing,
                    .gl_closedir = close_listing,
                    .gl_stat = follow_status,
                    .gl_lstat = link_status};
    struct stat status;

    matching_vm = vm;
    int result = glob(pattern, library_flags(flags), NULL, &found);
    Array *paths = result == 0 || result == GLOB_NOMATCH ? array_new(vm->cx, 0) : NULL;
    for (size_t i = 0; result == 0 && i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        if (!(flags & PHP_GLOB_ONLYDIR) || (follow_status(path, &status) == 0 && S_ISDIR(status.st_mode)))
            array_append_take(vm->cx, paths, value_text(vm->cx, slice_of(path)));
    }
    globfree(&found);
    return paths;
}

static bool fits_path(Vm *vm, const String *text, const char *what)
{
    return text->length < PATH_MAX ||
           warn_about_path(vm, "", "%s exceeds the maximum allowed length of %d characters", what, PATH_MAX);
}

NATIVE(glob)
{
    if (!path_argument(vm, args, 0) || !fits_path(vm, args[0].string, "Pattern"))
        return VALUE_FALSE;
    if (args[1].integer & ~(int64_t)PHP_GLOB_FLAGS)
        return native_diagnose(vm, E_WARNING,
                               "At least one of the passed flags is invalid or not supported on this platform");

    Array *paths = local_glob(vm, args[0].string->data, args[1].integer);
    return paths ? value_array(paths) : VALUE_FALSE;
}

NATIVE(fnmatch)
{
    return value_bool(path_argument(vm, args, 0) && path_argument(vm, args, 1) &&
                      fits_path(vm, args[1].string, "Filename") && fits_path(vm, args[0].string, "Pattern") &&
                      fnmatch(args[0].string->data, args[1].string->data, (int)args[2].integer) == 0);
}

static String *next_match(Stream *stream)
{
    stream->is_at_end = stream->offset >= stream->entries->count;
    if (stream->is_at_end)
        return NULL;
    return string_new(stream->vm->cx, path_base(string_slice(stream->entries->values[stream->offset++].string)));
}

static bool rewind_matches(Stream *stream, UNUSED int64_t offset, UNUSED int whence)
{
    stream->offset = 0;
    return true;
}

static Stream *open_matches(Request *request)
{
    static const StreamOps ops = {.seek = rewind_matches, .next_entry = next_match};
    Array *paths = local_glob(request->vm, request->path + strlen("glob://"), 0);
    Stream *stream = paths ? stream_new(request->vm, &ops, "glob", "r") : NULL;

    if (stream) {
        stream->entries = paths;
        stream->is_unbuffered = true;
    }
    return stream;
}

const Wrapper glob_wrapper = {.name = "glob", .ops = &(const WrapperOps){.open_directory = open_matches}};
