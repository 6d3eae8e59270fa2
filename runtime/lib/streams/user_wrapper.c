/* runtime/lib/streams/user_wrapper.c: wrappers that the program writes, as a class with PHP's fixed method names. */
#include <inttypes.h>
#include <sys/file.h>

#include "runtime/lib/files/status.h"
#include "runtime/lib/streams/user_object.h"
#include "runtime/lib/streams/wrapper.h"
#include "value/convert.h"

enum {
    PHP_LOCK_UN = 3,
    PHP_LOCK_NB = 4,
    CAST_AS_STREAM = 0,
    CAST_FOR_SELECT = 3,
    /* PHP passes this bit of its own to stream_open. */
    OPEN_BY_ENGINE = 1 << 16
};

static const char *class_of(const Stream *stream)
{
    return stream->wrapper_data.object->class->name->data;
}

static Value call(Stream *stream, const char *method, const Value *args, uint32_t argc)
{
    stream->busy++;
    Value result = user_object_call(stream->vm, stream->wrapper_data.object, method, args, argc);
    stream->busy--;
    return result;
}

static void complain(Stream *stream, const char *method, const char *problem)
{
    stream->busy++;
    warn_about_path(stream->vm, "", "%s::%s %s", class_of(stream), method, problem);
    stream->busy--;
}

static Value call_or_warn(Stream *stream, const char *method, const Value *args, uint32_t argc)
{
    Value result = call(stream, method, args, argc);

    if (result.tag == KIND_UNINIT)
        complain(stream, method, "is not implemented!");
    return result;
}

static bool truth_take(Vm *vm, Value value)
{
    bool truth = value_to_bool_quietly(value);

    value_release(vm->cx, value);
    return truth;
}

static bool is_true_take(Vm *vm, Value value)
{
    value_release(vm->cx, value);
    return value.tag == KIND_TRUE;
}

static ssize_t write_user(Stream *stream, Slice bytes)
{
    Vm *vm = stream->vm;
    bytes.length = MIN(bytes.length, stream->chunk_size);
    Value text = value_text(vm->cx, bytes), result = call_or_warn(stream, "stream_write", &text, 1);
    bool failed = vm_threw(vm) || value_is(result, MAY_BE_UNINIT | MAY_BE_FALSE);
    int64_t count = failed ? -1 : value_to_int(vm->cx, result);

    value_release(vm->cx, text);
    value_release(vm->cx, result);
    if (count <= (int64_t)bytes.length)
        return count;
    stream->busy++;
    warn_about_path(vm, "",
                    "%s::stream_write wrote %" PRId64 " bytes more data than requested (%" PRId64 " written, %zu max)",
                    class_of(stream), count - (int64_t)bytes.length, count, bytes.length);
    stream->busy--;
    return (ssize_t)bytes.length;
}

static ssize_t accept_bytes(Stream *stream, Value result, char *bytes, size_t size)
{
    Vm *vm = stream->vm;
    String *text = value_to_string(vm->cx, result);
    size_t count = MIN(size, text->length);

    if (text->length > size)
        warn_about_path(vm, "",
                        "%s::stream_read - read %zu bytes more data than requested (%u read, %zu max) - excess "
                        "data will be lost",
                        class_of(stream), text->length - size, text->length, size);
    memcpy(bytes, text->data, count);
    string_release(vm->cx, text);
    return vm_threw(vm) ? -1 : (ssize_t)count;
}

static ssize_t read_user(Stream *stream, char *bytes, size_t size)
{
    Vm *vm = stream->vm;
    Value result = call_or_warn(stream, "stream_read", (Value[]){value_int((int64_t)size)}, 1);

    if (vm_threw(vm) || value_is(result, MAY_BE_UNINIT | MAY_BE_FALSE))
        return -1;
    stream->busy++;
    ssize_t count = accept_bytes(stream, result, bytes, size);
    value_release(vm->cx, result);
    stream->busy--;
    if (count < 0)
        return -1;

    Value ended = call(stream, "stream_eof", NULL, 0);
    if (ended.tag == KIND_UNINIT)
        complain(stream, "stream_eof", "is not implemented! Assuming EOF");
    bool failed = ended.tag == KIND_UNINIT || vm_threw(vm);
    stream->is_at_end |= truth_take(vm, ended) || failed;
    return failed ? -1 : count;
}

static bool seek_user(Stream *stream, int64_t offset, int whence)
{
    Value result = call(stream, "stream_seek", (Value[]){value_int(offset), value_int(whence)}, 2);

    stream->is_unseekable = result.tag == KIND_UNINIT;
    if (!truth_take(stream->vm, result))
        return false;
    result = call_or_warn(stream, "stream_tell", NULL, 0);
    if (result.tag == KIND_INT)
        stream->position = result.integer;
    value_release(stream->vm->cx, result);
    return result.tag == KIND_INT;
}

static bool flush_user(Stream *stream)
{
    return truth_take(stream->vm, call(stream, "stream_flush", NULL, 0));
}

static bool status_take(Vm *vm, Value result, struct stat *status)
{
    if (value_kind(result) == KIND_ARRAY)
        status_from_array(vm, result.array, status);
    value_release(vm->cx, result);
    return value_kind(result) == KIND_ARRAY;
}

static bool stat_user(Stream *stream, struct stat *status)
{
    return status_take(stream->vm, call_or_warn(stream, "stream_stat", NULL, 0), status);
}

static void check_is_bool(Stream *stream, const char *method, Value result)
{
    stream->busy++;
    if (!value_is(result, MAY_BE_UNINIT | MAY_BE_BOOL))
        warn_about_path(stream->vm, "", "%s::%s value must be of type bool, %s given", class_of(stream), method,
                        value_name(stream->vm->cx, result));
    stream->busy--;
}

static bool lock_user(Stream *stream, int64_t operation)
{
    int64_t kind = operation & LOCK_UN ? PHP_LOCK_UN : operation & (LOCK_SH | LOCK_EX);
    Value given = value_int(kind | (operation & LOCK_NB ? PHP_LOCK_NB : 0));
    Value result = operation ? call_or_warn(stream, "stream_lock", &given, 1) : call(stream, "stream_lock", &given, 1);

    return is_true_take(stream->vm, result) || (!operation && result.tag == KIND_UNINIT);
}

static bool truncate_user(Stream *stream, int64_t size)
{
    Value result = call_or_warn(stream, "stream_truncate", (Value[]){value_int(size)}, 1);

    check_is_bool(stream, "stream_truncate", result);
    return is_true_take(stream->vm, result);
}

static bool is_alive(Stream *stream)
{
    Value ended = call(stream, "stream_eof", NULL, 0);

    if (ended.tag == KIND_UNINIT)
        complain(stream, "stream_eof", "is not implemented! Assuming EOF");
    check_is_bool(stream, "stream_eof", ended);
    value_release(stream->vm->cx, ended);
    return ended.tag == KIND_FALSE;
}

static bool carry_out(Stream *stream, StreamControl control, int64_t first, int64_t second)
{
    const Class *class = stream->wrapper_data.object->class;
    Value args[] = {value_int(control), value_int(first), control == CONTROL_BLOCKING ? VALUE_NULL : value_int(second)};

    switch (control) {
    case CONTROL_LOCK: return lock_user(stream, first);
    case CONTROL_CAN_TRUNCATE: return class_find_method(class, SLICE("stream_truncate")) || class->magic[MAGIC_CALL];
    case CONTROL_TRUNCATE: return truncate_user(stream, first);
    case CONTROL_IS_ALIVE: return is_alive(stream);
    default: return truth_take(stream->vm, call_or_warn(stream, "stream_set_option", args, COUNT_OF(args)));
    }
}

static ControlResult control_user(Stream *stream, StreamControl control, int64_t first, int64_t second)
{
    return carry_out(stream, control, first, second) ? CONTROL_DONE : CONTROL_FAILED;
}

static int cast_user(Stream *stream, bool for_select)
{
    Value purpose = value_int(for_select ? CAST_FOR_SELECT : CAST_AS_STREAM);
    Value result = call_or_warn(stream, "stream_cast", &purpose, 1);
    Stream *inner = stream_of(result);
    int descriptor = -1;

    if (inner == stream)
        complain(stream, "stream_cast", "must not return itself");
    else if (inner && context_has_stack(stream->vm->cx))
        descriptor = stream_descriptor(inner, for_select);
    else if (value_to_bool_quietly(result))
        complain(stream, "stream_cast", "must return a stream resource");
    value_release(stream->vm->cx, result);
    return descriptor;
}

static int close_user(Stream *stream)
{
    value_release(stream->vm->cx, call(stream, stream->ops->next_entry ? "dir_closedir" : "stream_close", NULL, 0));
    return 0;
}

static String *next_user_entry(Stream *stream)
{
    Value result = call_or_warn(stream, "dir_readdir", NULL, 0);
    bool has_ended = vm_threw(stream->vm) || value_is(result, MAY_BE_UNINIT | MAY_BE_BOOL);
    String *name = has_ended ? NULL : value_to_string(stream->vm->cx, result);

    value_release(stream->vm->cx, result);
    return name;
}

static bool rewind_user_directory(Stream *stream, UNUSED int64_t offset, UNUSED int whence)
{
    value_release(stream->vm->cx, call(stream, "dir_rewinddir", NULL, 0));
    return true;
}

static const StreamOps user_file_ops = {.read = read_user,
                                        .write = write_user,
                                        .seek = seek_user,
                                        .flush = flush_user,
                                        .stat = stat_user,
                                        .control = control_user,
                                        .descriptor = cast_user,
                                        .close = close_user};

static const StreamOps user_directory_ops = {
    .seek = rewind_user_directory, .next_entry = next_user_entry, .close = close_user};

/* Each operation has an object of its own. NULL if there can be none. */
static Object *instantiate(const Request *request)
{
    Vm *vm = request->vm;
    Class *class = request->wrapper->class;
    bool is_concrete =
        class->kind != CLASS_INTERFACE && class->kind != CLASS_TRAIT && !(class->modifiers & MOD_ABSTRACT);
    Object *object = is_concrete ? object_new(vm, class) : NULL;

    if (!object)
        return NULL;
    user_object_set(vm, object, "context", request->context ? value_resource(request->context) : VALUE_NULL);
    if (class->magic[MAGIC_CONSTRUCT])
        value_release(vm->cx, object_call(vm, object, class->magic[MAGIC_CONSTRUCT], NULL, 0));
    return object;
}

/* Fills in `args[0]` with the path. */
static Value call_with_path(const Request *request, Object *object, const char *method, Value *args, uint32_t argc)
{
    args[0] = value_text(request->vm->cx, slice_of(request->path));
    Value result = user_object_call(request->vm, object, method, args, argc);
    value_release(request->vm->cx, args[0]);
    return result;
}

static const Module opening_module = {.size = sizeof(const char *)};

/* The object whose method has accepted the path, or NULL. */
static Object *open_object(Request *request, const char *method, Value *args, uint32_t argc)
{
    const char **opening = (const char **)vm_module(request->vm, &opening_module), *outer = *opening;

    if (outer && strcmp(outer, request->path) == 0) {
        request_fail(request, "infinite recursion prevented");
        return NULL;
    }
    *opening = request->path;
    Object *object = instantiate(request);
    Value result = object ? call_with_path(request, object, method, args, argc) : VALUE_NULL;
    *opening = outer;
    if (!object || truth_take(request->vm, result))
        return object;
    request_fail(request, result.tag == KIND_UNINIT ? "\"%s::%s\" is not implemented" : "\"%s::%s\" call failed",
                 object->class->name->data, method);
    object_release(request->vm, object);
    return NULL;
}

static Stream *open_user(Request *request, const char *mode, int flags)
{
    Vm *vm = request->vm;
    Value args[] = {VALUE_NULL, value_text(vm->cx, slice_of(mode)),
                    value_int(flags & OPEN_FOR_INCLUDE ? flags | OPEN_BY_ENGINE : flags),
                    value_ref(ref_new_take(vm->cx, VALUE_NULL))};
    Object *object = open_object(request, "stream_open", args, COUNT_OF(args));
    Stream *stream = object ? stream_new(vm, &user_file_ops, "user-space", mode) : NULL;

    if (stream) {
        stream->wrapper_data = value_object(object);
        if (value_kind(args[3].ref->value) == KIND_STRING)
            stream->opened_path = string_dup(args[3].ref->value.string);
        if (strchr(mode, 'a'))
            seek_user(stream, 0, SEEK_CUR);
    }
    value_release(vm->cx, args[1]);
    value_release(vm->cx, args[3]);
    return stream;
}

static Stream *open_user_directory(Request *request)
{
    Object *object = open_object(request, "dir_opendir", (Value[]){VALUE_NULL, value_int(0)}, 2);
    Stream *stream = object ? stream_new(request->vm, &user_directory_ops, "user-space-dir", "rb") : NULL;

    if (stream)
        stream->wrapper_data = value_object(object);
    return stream;
}

static Value operate(const Request *request, const char *method, Value *args, uint32_t argc)
{
    Object *object = instantiate(request);
    if (!object)
        return VALUE_FALSE;

    Value result = call_with_path(request, object, method, args, argc);
    if (result.tag == KIND_UNINIT)
        warn_about_path(request->vm, "", "%s::%s is not implemented!", object->class->name->data, method);
    object_release(request->vm, object);
    return result;
}

static bool stat_user_path(Request *request, int flags, struct stat *status)
{
    return status_take(request->vm, operate(request, "url_stat", (Value[]){VALUE_NULL, value_int(flags)}, 2), status);
}

static bool unlink_user(Request *request)
{
    return is_true_take(request->vm, operate(request, "unlink", (Value[]){VALUE_NULL}, 1));
}

static bool rename_user(Request *request, const char *target)
{
    Value args[] = {VALUE_NULL, value_text(request->vm->cx, slice_of(target))};
    bool succeeded = is_true_take(request->vm, operate(request, "rename", args, COUNT_OF(args)));

    value_release(request->vm->cx, args[1]);
    return succeeded;
}

static bool make_user_directory(Request *request, int64_t mode, bool is_recursive)
{
    Value args[] = {VALUE_NULL, value_int(mode), value_int(OPEN_REPORT_ERRORS | is_recursive)};
    return is_true_take(request->vm, operate(request, "mkdir", args, COUNT_OF(args)));
}

static bool remove_user_directory(Request *request)
{
    return is_true_take(request->vm,
                        operate(request, "rmdir", (Value[]){VALUE_NULL, value_int(OPEN_REPORT_ERRORS)}, 2));
}

static bool set_user_metadata(Request *request, Metadata which, Value value)
{
    return is_true_take(request->vm,
                        operate(request, "stream_metadata", (Value[]){VALUE_NULL, value_int(which), value}, 3));
}

const WrapperOps user_wrapper_ops = {.open = open_user,
                                     .open_directory = open_user_directory,
                                     .stat = stat_user_path,
                                     .unlink = unlink_user,
                                     .rename = rename_user,
                                     .make_directory = make_user_directory,
                                     .remove_directory = remove_user_directory,
                                     .set_metadata = set_user_metadata};
