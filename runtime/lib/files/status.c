#include "runtime/lib/files/status.h"

#include <errno.h>
#include <limits.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "runtime/lib/files/local.h"
#include "runtime/lib/streams/wrapper.h"
#include "runtime/loader/held_files.h"
#include "value/convert.h"

// clang-format off
/* X(key, member), in the order of stat()'s array. */
#define STATUS_FIELDS(X) \
    X(dev, st_dev) X(ino, st_ino) X(mode, st_mode) X(nlink, st_nlink) X(uid, st_uid) X(gid, st_gid) X(rdev, st_rdev) \
    X(size, st_size) X(atime, st_atime) X(mtime, st_mtime) X(ctime, st_ctime) X(blksize, st_blksize) \
    X(blocks, st_blocks)
// clang-format on

typedef struct CachedStatus {
    String *path; /* or NULL */
    struct stat status;
} CachedStatus;

/* For stat, and for lstat. */
static const Module cache_module = {.size = 2 * sizeof(CachedStatus), .is_at_rest = module_always_rests};

static void remember(Vm *vm, CachedStatus *entry, const String *path, const struct stat *status)
{
    if (entry->path)
        string_release(vm->cx, entry->path);
    entry->path = path ? string_dup(path) : NULL;
    if (path)
        entry->status = *status;
}

void status_cache_clear(Vm *vm)
{
    CachedStatus *cache = vm_module(vm, &cache_module);

    remember(vm, &cache[0], NULL, NULL);
    remember(vm, &cache[STAT_LINK], NULL, NULL);
}

static bool is_usable(const String *path)
{
    return path->length && strlen(path->data) == path->length;
}

static bool request_status(Request *request, const String *path, int flags, struct stat *status)
{
    CachedStatus *cache = vm_module(request->vm, &cache_module), *entry = &cache[flags & STAT_LINK];

    if (entry->path && string_equal(entry->path, path)) {
        *status = entry->status;
        return true;
    }
    *status = (struct stat){0};
    if (!request->wrapper || !request->wrapper->ops->stat ||
        !request->wrapper->ops->stat(request, flags | STAT_ANYWHERE, status))
        return false;
    remember(request->vm, entry, path, status);
    if ((flags & STAT_LINK) && !S_ISLNK(status->st_mode))
        remember(request->vm, &cache[0], path, status);
    return true;
}

/* Through the path's wrapper, and PHP's cache of the last answer. The flags are those of a wrapper's `stat`. */
static bool path_status(Vm *vm, const String *path, int flags, struct stat *status)
{
    if (!is_usable(path))
        return false;
    Request request = request_for(vm, path->data, NULL, 0);
    return request_status(&request, path, flags, status);
}

Array *status_to_array(Vm *vm, const struct stat *status)
{
    Array *array = array_new_map(vm->cx, 0);

#define APPEND(key, member) array_append_take(vm->cx, array, value_int((int64_t)status->member));
#define SET(key, member) array_set_field_take(vm->cx, array, #key, value_int((int64_t)status->member));
    STATUS_FIELDS(APPEND)
    STATUS_FIELDS(SET)
#undef APPEND
#undef SET
    return array;
}

static int64_t field_of(Vm *vm, const Array *array, const char *key)
{
    const Value *value = array_find_slice(array, slice_of(key));
    return value ? value_to_int(vm->cx, value_deref(*value)) : 0;
}

void status_from_array(Vm *vm, const Array *array, struct stat *status)
{
#define GET(key, member) status->member = (__typeof__(status->member))field_of(vm, array, #key);
    STATUS_FIELDS(GET)
#undef GET
}

/* For the builtins that warn where there is no such file. */
static bool status_or_warn(Vm *vm, const String *path, int flags, struct stat *status)
{
    if (path_status(vm, path, flags, status))
        return true;
    if (is_usable(path))
        warn_about_path(vm, "", "%s failed for %s", flags & STAT_LINK ? "Lstat" : "stat", path->data);
    else if (path->length)
        warn_about_path(vm, "", "Filename contains null byte");
    return false;
}

static Value field_value(bool is_known, int64_t field)
{
    return is_known ? value_int(field) : VALUE_FALSE;
}

#define STATUS_BUILTIN(name, member)                                                                                   \
    NATIVE(name)                                                                                                       \
    {                                                                                                                  \
        struct stat status = {0};                                                                                      \
        bool is_known = status_or_warn(vm, args[0].string, 0, &status);                                                \
        return field_value(is_known, (int64_t)status.member);                                                          \
    }

STATUS_BUILTIN(fileatime, st_atime)
STATUS_BUILTIN(filectime, st_ctime)
STATUS_BUILTIN(filemtime, st_mtime)
STATUS_BUILTIN(filegroup, st_gid)
STATUS_BUILTIN(fileowner, st_uid)
STATUS_BUILTIN(fileinode, st_ino)
STATUS_BUILTIN(fileperms, st_mode)
STATUS_BUILTIN(filesize, st_size)

NATIVE(stat)
{
    struct stat status;
    return status_or_warn(vm, args[0].string, 0, &status) ? value_array(status_to_array(vm, &status)) : VALUE_FALSE;
}

NATIVE(lstat)
{
    struct stat status;
    return status_or_warn(vm, args[0].string, STAT_LINK, &status) ? value_array(status_to_array(vm, &status))
                                                                  : VALUE_FALSE;
}

NATIVE(filetype)
{
    static const struct {
        mode_t type;
        char name[7];
    } types[] = {{S_IFLNK, "link"},  {S_IFIFO, "fifo"}, {S_IFCHR, "char"},   {S_IFDIR, "dir"},
                 {S_IFBLK, "block"}, {S_IFREG, "file"}, {S_IFSOCK, "socket"}};
    struct stat status;

    if (!status_or_warn(vm, args[0].string, STAT_LINK, &status))
        return VALUE_FALSE;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if ((status.st_mode & S_IFMT) == types[i].type)
            return value_text(vm->cx, slice_of(types[i].name));
    }
    native_diagnose(vm, E_NOTICE, "Unknown file type (%u)", status.st_mode & S_IFMT);
    return value_text(vm->cx, SLICE("unknown"));
}

static Value has_type(Vm *vm, const String *path, mode_t type)
{
    bool is_plain =
        type != S_IFLNK && is_usable(path) && !url_scheme_length(path->data) && !file_wrapper_is_replaced(vm);
    HeldKind held = is_plain ? held_find(vm, path->data).kind : HELD_NOTHING;
    struct stat status;

    if (held != HELD_NOTHING)
        return value_bool((held == HELD_DIRECTORY) == (type == S_IFDIR));
    return value_bool(path_status(vm, path, STAT_QUIET | (type == S_IFLNK ? STAT_LINK : 0), &status) &&
                      (status.st_mode & S_IFMT) == type);
}

NATIVE(is_file)
{
    return has_type(vm, args[0].string, S_IFREG);
}

NATIVE(is_dir)
{
    return has_type(vm, args[0].string, S_IFDIR);
}

NATIVE(is_link)
{
    return has_type(vm, args[0].string, S_IFLNK);
}

/* `wanted` is as for access(). Behind a wrapper, only the mode bits can say. */
static Value permits(Vm *vm, const String *path, int wanted)
{
    struct stat status;

    if (!is_usable(path))
        return VALUE_FALSE;
    Request request = request_for(vm, path->data, NULL, 0);
    if (request.wrapper == &file_wrapper)
        return value_bool(local_access(vm, request.path, wanted));
    if (!request_status(&request, path, STAT_QUIET, &status))
        return VALUE_FALSE;

    int shift = group_member(status.st_gid) || status.st_gid == getgid() ? 3 : 0;
    return value_bool(wanted == F_OK || (status.st_mode >> (status.st_uid == getuid() ? 6 : shift) & (mode_t)wanted));
}

NATIVE(file_exists)
{
    return permits(vm, args[0].string, F_OK);
}

NATIVE(is_readable)
{
    return permits(vm, args[0].string, R_OK);
}

NATIVE(is_writable)
{
    return permits(vm, args[0].string, W_OK);
}

NATIVE(is_executable)
{
    return permits(vm, args[0].string, X_OK);
}

NATIVE(clearstatcache)
{
    if (path_argument(vm, args, 1))
        status_cache_clear(vm);
    return VALUE_NULL;
}

NATIVE(realpath)
{
    String *path = path_argument(vm, args, 0) ? local_real_path(vm, args[0].string->data) : NULL;
    return path ? value_string(path) : VALUE_FALSE;
}

NATIVE(readlink)
{
    char target[PATH_MAX];

    if (!path_argument(vm, args, 0))
        return VALUE_NULL;
    ssize_t length = readlink(args[0].string->data, target, sizeof target);
    return length < 0 ? native_diagnose(vm, E_WARNING, "%s", strerror(errno))
                      : value_text(vm->cx, (Slice){target, (size_t)length});
}

NATIVE(linkinfo)
{
    struct stat status;

    if (path_argument(vm, args, 0) && lstat(args[0].string->data, &status) == 0)
        return value_int((int64_t)status.st_dev);
    warn_about_path(vm, "", "%s", strerror(errno));
    return value_int(-1);
}

static Value disk_space(Vm *vm, const Value *args, bool is_total)
{
    struct statvfs disk;

    if (!path_argument(vm, args, 0) || !args[0].string->length)
        return VALUE_FALSE;
    if (statvfs(args[0].string->data, &disk) != 0)
        return native_diagnose(vm, E_WARNING, "%s", strerror(errno));
    return value_double((double)(is_total ? disk.f_blocks : disk.f_bavail) * (double)disk.f_frsize);
}

NATIVE(disk_total_space)
{
    return disk_space(vm, args, true);
}

NATIVE(disk_free_space)
{
    return disk_space(vm, args, false);
}
