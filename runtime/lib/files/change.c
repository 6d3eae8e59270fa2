/* runtime/lib/files/change.c: the builtins that make, move and remove files, and change what is recorded of them. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "runtime/lib/files/local.h"
#include "runtime/lib/files/status.h"
#include "runtime/lib/streams/context.h"

static const WrapperOps no_operations;

/* For the path in the first argument. `context_index` is 0 where the builtin takes no context. It has no wrapper if
 * that threw. */
static Request request_from_arguments(Vm *vm, const Value *args, uint32_t context_index)
{
    Resource *context =
        path_argument(vm, args, 0) && context_index ? stream_context_argument(vm, args, context_index) : NULL;
    return vm_threw(vm) ? (Request){.vm = vm} : request_for(vm, args[0].string->data, context, 0);
}

static const WrapperOps *operations(const Request *request)
{
    return request->wrapper ? request->wrapper->ops : &no_operations;
}

static Value conclude(Vm *vm, bool succeeded)
{
    status_cache_clear(vm);
    return value_bool(succeeded);
}

NATIVE(unlink)
{
    Request request = request_from_arguments(vm, args, 1);

    if (!request.wrapper)
        return value_bool(warn_about_path(vm, "", "Unable to locate stream wrapper"));
    if (!operations(&request)->unlink)
        return native_diagnose(vm, E_WARNING, "%s does not allow unlinking", request.wrapper->name);
    return conclude(vm, operations(&request)->unlink(&request));
}

NATIVE(rename)
{
    if (!path_argument(vm, args, 0) || !path_argument(vm, args, 1))
        return VALUE_NULL;

    Request request = request_from_arguments(vm, args, 2);
    if (!request.wrapper)
        return value_bool(warn_about_path(vm, "", "Unable to locate stream wrapper"));
    if (!operations(&request)->rename)
        return native_diagnose(vm, E_WARNING, "%s wrapper does not support renaming", request.wrapper->name);

    Request target = request_for(vm, args[1].string->data, NULL, 0);
    if (target.wrapper != request.wrapper)
        return native_diagnose(vm, E_WARNING, "Cannot rename a file across wrapper types");
    return conclude(vm, operations(&request)->rename(&request, target.path));
}

NATIVE(mkdir)
{
    Request request = request_from_arguments(vm, args, 3);
    return value_bool(operations(&request)->make_directory &&
                      operations(&request)->make_directory(&request, args[1].integer, args[2].tag == KIND_TRUE));
}

NATIVE(rmdir)
{
    Request request = request_from_arguments(vm, args, 1);
    return conclude(vm, operations(&request)->remove_directory && operations(&request)->remove_directory(&request));
}

static Value set_metadata(Vm *vm, const Value *args, Metadata which, Value value)
{
    Request request = request_from_arguments(vm, args, 0);

    if (!operations(&request)->set_metadata)
        return value_bool(warn_about_path(vm, "", "Cannot call %s() for a non-standard stream", native_name(vm)));
    return conclude(vm, operations(&request)->set_metadata(&request, which, value));
}

NATIVE(chmod)
{
    return set_metadata(vm, args, META_ACCESS, args[1]);
}

NATIVE(chown)
{
    return set_metadata(vm, args, args[1].tag == KIND_INT ? META_OWNER : META_OWNER_NAME, args[1]);
}

NATIVE(chgrp)
{
    return set_metadata(vm, args, args[1].tag == KIND_INT ? META_GROUP : META_GROUP_NAME, args[1]);
}

NATIVE(lchown)
{
    Request request = request_from_arguments(vm, args, 0);
    return request.wrapper == &file_wrapper
               ? value_bool(local_change_owner(&request, false, args[1], AT_SYMLINK_NOFOLLOW))
               : native_chown(vm, args);
}

NATIVE(lchgrp)
{
    Request request = request_from_arguments(vm, args, 0);
    return request.wrapper == &file_wrapper
               ? value_bool(local_change_owner(&request, true, args[1], AT_SYMLINK_NOFOLLOW))
               : native_chgrp(vm, args);
}

static bool is_only_opened(Vm *vm, const Value *args)
{
    Request request = request_from_arguments(vm, args, 0);
    return !vm_threw(vm) && !operations(&request)->set_metadata;
}

static Value touch_by_opening(Vm *vm, const String *path)
{
    Stream *stream = stream_open(vm, path, "c", OPEN_REPORT_ERRORS, NULL);

    if (stream)
        stream_release(stream);
    return value_bool(stream != NULL);
}

NATIVE(touch)
{
    if (!args[0].string->length)
        return VALUE_FALSE;
    if (args[1].tag == KIND_NULL && args[2].tag != KIND_NULL)
        return throw_argument_error(vm, "ValueError", 1, "cannot be null when argument #3 ($atime) is an integer");

    if (args[1].tag == KIND_NULL && url_scheme_length(args[0].string->data) && is_only_opened(vm, args))
        return touch_by_opening(vm, args[0].string);

    Array *times = array_new(vm->cx, 2);
    if (args[1].tag != KIND_NULL) {
        array_append_take(vm->cx, times, args[1]);
        array_append_take(vm->cx, times, args[args[2].tag == KIND_NULL ? 1 : 2]);
    }
    Value result = set_metadata(vm, args, META_TOUCH, value_array(times));
    array_release(vm->cx, times);
    return result;
}

static Value make_link(Vm *vm, const Value *args, int (*call)(const char *, const char *))
{
    if (!path_argument(vm, args, 0) || !path_argument(vm, args, 1))
        return VALUE_NULL;
    if (call(args[0].string->data, args[1].string->data) != 0)
        return native_diagnose(vm, E_WARNING, "%s", strerror(errno));
    return VALUE_TRUE;
}

NATIVE(link)
{
    return make_link(vm, args, link);
}

NATIVE(symlink)
{
    return make_link(vm, args, symlink);
}

NATIVE(umask)
{
    mode_t previous = umask(S_IRWXG | S_IRWXO);

    umask(args[0].tag == KIND_INT ? (mode_t)args[0].integer & ACCESSPERMS : previous);
    return value_int(previous & ACCESSPERMS);
}
