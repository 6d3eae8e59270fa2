/* runtime/lib/files/local.c: the wrapper of plain paths and file:// URLs. */
#include "runtime/lib/files/local.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <linux/openat2.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/lib/files/listing.h"
#include "runtime/lib/files/status.h"
#include "runtime/lib/streams/kinds.h"
#include "runtime/loader/held_files.h"
#include "runtime/vm/output.h"

enum {
    NEW_FILE_MODE = 0666,
    ACCOUNT_TEXT_SIZE = 1 << 16
};

/* Fails as a system call would, for a file that the repo holds. */
static bool is_changeable(Vm *vm, const char *path)
{
    if (held_allow_change(vm, path))
        return true;
    errno = EROFS;
    return false;
}

static const char *on_disk(const Request *request)
{
    return held_find(request->vm, request->path).disk_path;
}

bool local_access(Vm *vm, const char *path, int wanted)
{
    HeldFile held = held_find(vm, path);

    if (held.kind == HELD_FILE)
        return !(wanted & (W_OK | X_OK));
    return (held.kind == HELD_DIRECTORY && wanted != W_OK) || access(held.disk_path, wanted) == 0;
}

/* A directory of the repo may also be a real one, which then knows better. */
bool local_status(Vm *vm, const char *path, int flags, struct stat *status)
{
    HeldFile held = held_find(vm, path);

    if (held.kind != HELD_FILE &&
        fstatat(AT_FDCWD, held.disk_path, status, flags & STAT_LINK ? AT_SYMLINK_NOFOLLOW : 0) == 0)
        return true;
    if (held.kind != HELD_NOTHING)
        held_status(vm, held, status);
    return held.kind != HELD_NOTHING;
}

/* Most paths are real already, which the kernel can confirm in one walk; realpath() makes one for each component. It
 * gives ENOENT only if it met no link before a part that is missing. */
static bool is_real_path(const char *path)
{
    struct open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};

    if (path[0] != '/' || strstr(path, "/.") || strstr(path, "//") || path[strlen(path) - 1] == '/')
        return false;

    int descriptor = (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how);
    if (descriptor >= 0)
        close(descriptor);
    return descriptor >= 0;
}

String *local_real_path(Vm *vm, const char *path)
{
    char real[PATH_MAX];
    HeldFile held = held_find(vm, *path ? path : ".");

    if (held.kind != HELD_NOTHING)
        return string_new(vm->cx, held.path);
    errno = 0;
    if (is_real_path(held.disk_path))
        return string_new(vm->cx, slice_of(held.disk_path));
    return errno != ENOENT && realpath(held.disk_path, real) ? string_new(vm->cx, slice_of(real)) : NULL;
}

static Stream *open_held(Vm *vm, HeldFile held, const char *mode)
{
    Stream *stream = text_stream_new_take(vm, held_contents(vm, held), "STDIO", mode);

    stream->opened_path = string_new(vm->cx, held.path);
    return stream;
}

/* PHP works out a path before it opens it, so ".." leads out of a directory that does not exist, and the reasons for a
 * bad path are its own. */
static int open_on_disk(const Request *request, int flags)
{
    int descriptor = open(on_disk(request), flags, NEW_FILE_MODE);

    if (descriptor < 0 && errno == ENOENT && strstr(request->path, "/../")) {
        String *absolute = held_absolute_path(request->vm, request->path);
        descriptor = open(absolute->data, flags, NEW_FILE_MODE);
        string_release(request->vm->cx, absolute);
    }
    if (descriptor < 0 && errno == ENOTDIR)
        errno = ENOENT;
    if (descriptor < 0 && strlen(request->path) >= PATH_MAX - 1)
        errno = EINVAL;
    return descriptor;
}

static Stream *open_local(Request *request, const char *mode, int flags)
{
    Vm *vm = request->vm;
    HeldFile held = held_find(vm, request->path);
    struct stat status;
    int open_flags;

    if (!mode_to_open_flags(mode, &open_flags))
        return request_fail(request, "`%s' is not a valid mode for fopen", mode);
    if ((open_flags & O_ACCMODE) != O_RDONLY && !held_allow_change(vm, request->path))
        return request_fail(request, "%s", strerror(open_flags & O_EXCL ? EEXIST : EROFS));
    if (held.has_contents)
        return open_held(vm, held, mode);

    /* It may be a pipe, whose opening waits, or the very file that the output goes to. */
    output_sync(vm);
    int descriptor = open_on_disk(request, open_flags);
    if (descriptor < 0 && held.kind == HELD_FILE)
        return request_fail(request, "the repo holds its code but not its text; build with --embed to read it");
    if (descriptor < 0)
        return NULL;
    if ((flags & OPEN_FOR_INCLUDE) && (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))) {
        close(descriptor);
        errno = 0;
        return NULL;
    }
    if (open_flags & (O_CREAT | O_TRUNC))
        status_cache_clear(vm);

    Stream *stream = descriptor_stream_new(vm, descriptor, mode);
    stream->reads_fully = true;
    stream->is_shared = stream->is_unseekable || slice_starts_with(slice_of(request->path), SLICE("/dev/")) ||
                        slice_starts_with(slice_of(request->path), SLICE("/proc/"));
    return stream;
}

static Stream *open_local_directory(Request *request)
{
    Listing *listing = listing_open(request->vm, request->path);
    return listing ? listing_stream_new_take(listing) : NULL;
}

static bool stat_local(Request *request, int flags, struct stat *status)
{
    return local_status(request->vm, request->path, flags, status);
}

/* Ends an operation that changes the disk, with a warning from errno if it failed. */
static bool conclude(const Request *request, bool succeeded, const char *detail)
{
    int reason = errno;

    status_cache_clear(request->vm);
    return succeeded || warn_about_path(request->vm, detail, "%s", strerror(reason));
}

static bool unlink_local(Request *request)
{
    return conclude(request, is_changeable(request->vm, request->path) && unlink(on_disk(request)) == 0, request->path);
}

static bool move_across_devices(Vm *vm, const String *from, const String *to)
{
    struct stat status;

    return copy_file(vm, from, to, NULL) && stat(from->data, &status) == 0 &&
           (chown(to->data, status.st_uid, status.st_gid) == 0 || errno == EPERM) &&
           (chmod(to->data, status.st_mode) == 0 || errno == EPERM) && unlink(from->data) == 0;
}

static bool move(Vm *vm, const char *from, const char *to)
{
    String *source = string_new(vm->cx, slice_of(held_find(vm, from).disk_path));
    String *target = string_new(vm->cx, slice_of(held_find(vm, to).disk_path));
    bool succeeded =
        rename(source->data, target->data) == 0 || (errno == EXDEV && move_across_devices(vm, source, target));

    string_release(vm->cx, source);
    string_release(vm->cx, target);
    return succeeded;
}

static bool rename_local(Request *request, const char *target)
{
    Vm *vm = request->vm;
    String *both = string_format(vm->cx, "%s,%s", request->path, target);
    bool succeeded = is_changeable(vm, request->path) && is_changeable(vm, target) && move(vm, request->path, target);

    conclude(request, succeeded, both->data);
    string_release(vm->cx, both);
    return succeeded;
}

static bool make_with_parents(Vm *vm, const char *path, mode_t mode)
{
    String *absolute = held_absolute_path(vm, path);
    Buffer copy = {0};
    bool succeeded = true;

    buffer_append(&copy, string_slice(absolute));
    string_release(vm->cx, absolute);
    buffer_text(&copy);
    for (size_t i = 1; i < copy.length && succeeded; i++) {
        if (copy.data[i] != '/')
            continue;
        copy.data[i] = '\0';
        succeeded = mkdir(copy.data, mode) == 0 || errno == EEXIST;
        copy.data[i] = '/';
    }
    succeeded = succeeded && mkdir(copy.data, mode) == 0;
    int reason = errno;
    buffer_free(&copy);
    errno = reason;
    return succeeded;
}

static bool make_local_directory(Request *request, int64_t mode, bool is_recursive)
{
    if (is_recursive && !*request->path)
        return warn_about_path(request->vm, "", "Invalid path");
    return conclude(
        request,
        mkdir(on_disk(request), (mode_t)mode) == 0 ||
            (is_recursive && errno == ENOENT && make_with_parents(request->vm, request->path, (mode_t)mode)),
        "");
}

static bool remove_local_directory(Request *request)
{
    return conclude(request, rmdir(on_disk(request)) == 0, request->path);
}

/* `times` is empty, or holds the times of modification and of access. */
static bool touch_local(const Request *request, const Array *times)
{
    Vm *vm = request->vm;
    struct timespec moments[2] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_NOW}};

    for (uint32_t i = 0; i < times->count; i++)
        moments[1 - i] = (struct timespec){.tv_sec = times->values[i].integer};
    status_cache_clear(vm);
    if (access(request->path, F_OK) != 0) {
        int descriptor = open(on_disk(request), O_WRONLY | O_CREAT | O_CLOEXEC, NEW_FILE_MODE);
        if (descriptor < 0)
            return warn_about_path(vm, "", "Unable to create file %s because %s", request->path, strerror(errno));
        close(descriptor);
    }
    return utimensat(AT_FDCWD, on_disk(request), moments, 0) == 0 ||
           warn_about_path(vm, "", "Utime failed: %s", strerror(errno));
}

static bool find_account(const char *name, bool is_group, int64_t *id)
{
    char text[ACCOUNT_TEXT_SIZE];
    struct passwd user, *found_user = NULL;
    struct group group, *found_group = NULL;

    if (is_group && getgrnam_r(name, &group, text, sizeof text, &found_group) == 0 && found_group)
        *id = group.gr_gid;
    if (!is_group && getpwnam_r(name, &user, text, sizeof text, &found_user) == 0 && found_user)
        *id = user.pw_uid;
    return found_user || found_group;
}

bool local_change_owner(const Request *request, bool is_group, Value account, int at_flags)
{
    int64_t id = account.integer;

    if (account.tag != KIND_INT && !find_account(account.string->data, is_group, &id))
        return warn_about_path(request->vm, "", "Unable to find %s for %s", is_group ? "gid" : "uid",
                               account.string->data);
    return conclude(request,
                    fchownat(AT_FDCWD, on_disk(request), is_group ? (uid_t)-1 : (uid_t)id,
                             is_group ? (gid_t)id : (gid_t)-1, at_flags) == 0,
                    "");
}

static bool set_local_metadata(Request *request, Metadata which, Value value)
{
    if (!is_changeable(request->vm, request->path))
        return conclude(request, false, "");
    if (which == META_TOUCH)
        return touch_local(request, value.array);
    if (which == META_ACCESS)
        return conclude(request, chmod(on_disk(request), (mode_t)value.integer) == 0, "");
    return local_change_owner(request, which == META_GROUP || which == META_GROUP_NAME, value, 0);
}

const Wrapper file_wrapper = {.name = "plainfile",
                              .ops = &(const WrapperOps){.open = open_local,
                                                         .open_directory = open_local_directory,
                                                         .stat = stat_local,
                                                         .unlink = unlink_local,
                                                         .rename = rename_local,
                                                         .make_directory = make_local_directory,
                                                         .remove_directory = remove_local_directory,
                                                         .set_metadata = set_local_metadata}};
