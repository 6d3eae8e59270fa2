/* runtime/lib/streams/control.c: the builtins that describe, adjust and wait for streams. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include "runtime/lib/files/status.h"
#include "runtime/lib/streams/kinds.h"
#include "runtime/lib/streams/wrapper.h"
#include "runtime/vm/output.h"
#include "value/convert.h"

enum {
    PHP_LOCK_KINDS = 3,
    PHP_LOCK_NB = 4,
    BUFFER_NONE = 0,
    BUFFER_FULL = 2,
    MICROSECONDS = 1000000,
    SELECT_SETS = 3
};

NATIVE(fstat)
{
    Stream *stream = stream_argument(vm, args, 0);
    struct stat status;

    return stream && stream_stat(stream, &status) ? value_array(status_to_array(vm, &status)) : VALUE_FALSE;
}

NATIVE(ftruncate)
{
    Stream *stream = stream_argument(vm, args, 0);

    if (!stream)
        return VALUE_NULL;
    if (args[1].integer < 0)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than or equal to 0");
    if (stream_control(stream, CONTROL_CAN_TRUNCATE, 0, 0) != CONTROL_DONE)
        return native_diagnose(vm, E_WARNING, "Can't truncate this stream!");
    return value_bool(stream_control(stream, CONTROL_TRUNCATE, args[1].integer, 0) == CONTROL_DONE);
}

static Value synchronize(Vm *vm, const Value *args, int (*call)(int))
{
    Stream *stream = stream_argument(vm, args, 0);

    if (stream && stream->descriptor < 0)
        return native_diagnose(vm, E_WARNING, "Can't fsync this stream!");
    return value_bool(stream && stream_flush(stream) && call(stream->descriptor) == 0);
}

NATIVE(fsync)
{
    return synchronize(vm, args, fsync);
}

NATIVE(fdatasync)
{
    return synchronize(vm, args, fdatasync);
}

NATIVE(flock)
{
    static const int operations[] = {0, LOCK_SH, LOCK_EX, LOCK_UN};
    Stream *stream = stream_argument(vm, args, 0);
    int operation = operations[args[1].integer & PHP_LOCK_KINDS];

    if (!stream)
        return VALUE_NULL;
    if (!operation)
        return throw_argument_error(vm, "ValueError", 1, "must be one of LOCK_SH, LOCK_EX, or LOCK_UN");
    errno = 0;
    bool is_locked = stream_control(stream, CONTROL_LOCK, operation | (args[1].integer & PHP_LOCK_NB ? LOCK_NB : 0),
                                    0) == CONTROL_DONE;
    native_assign_take(vm, args[2], value_int(!is_locked && errno == EWOULDBLOCK));
    return value_bool(is_locked);
}

NATIVE(stream_supports_lock)
{
    Stream *stream = stream_argument(vm, args, 0);
    return value_bool(stream && stream_control(stream, CONTROL_LOCK, 0, 0) == CONTROL_DONE);
}

NATIVE(stream_set_blocking)
{
    Stream *stream = stream_argument(vm, args, 0);
    return value_bool(stream &&
                      stream_control(stream, CONTROL_BLOCKING, args[1].tag == KIND_TRUE, 0) != CONTROL_FAILED);
}

NATIVE(stream_set_timeout)
{
    Stream *stream = stream_argument(vm, args, 0);
    int64_t seconds = (int64_t)((uint64_t)args[1].integer + (uint64_t)(args[2].integer / MICROSECONDS));

    return value_bool(stream && stream_control(stream, CONTROL_READ_TIMEOUT, seconds, args[2].integer % MICROSECONDS) ==
                                    CONTROL_DONE);
}

static Value set_buffer(Vm *vm, const Value *args, StreamControl control)
{
    Stream *stream = stream_argument(vm, args, 0);
    int64_t size = args[1].integer;

    if (!stream)
        return VALUE_NULL;
    ControlResult result = stream_control(stream, control, size ? BUFFER_FULL : BUFFER_NONE, size ? size : BUFSIZ);
    if (result == CONTROL_UNSUPPORTED && control == CONTROL_READ_BUFFER) {
        stream->is_unbuffered = !size;
        result = CONTROL_DONE;
    }
    return value_int(result == CONTROL_DONE ? 0 : EOF);
}

NATIVE(stream_set_read_buffer)
{
    return set_buffer(vm, args, CONTROL_READ_BUFFER);
}

NATIVE(stream_set_write_buffer)
{
    return set_buffer(vm, args, CONTROL_WRITE_BUFFER);
}

NATIVE(stream_set_chunk_size)
{
    Stream *stream = stream_argument(vm, args, 0);

    if (!stream)
        return VALUE_NULL;
    if (args[1].integer <= 0 || args[1].integer > INT_MAX)
        return throw_argument_error(vm, "ValueError", 1,
                                    args[1].integer > 0 ? "is too large" : "must be greater than 0");
    size_t previous = stream->chunk_size;
    stream->chunk_size = (size_t)args[1].integer;
    return value_int((int64_t)previous);
}

NATIVE(stream_get_meta_data)
{
    Stream *stream = stream_argument(vm, args, 0);
    Context *cx = vm->cx;

    if (!stream)
        return VALUE_NULL;
    Array *data = stream->metadata ? array_copy(cx, stream->metadata) : array_new_map(cx, 0);
    if (!stream->metadata && strcmp(stream->type_name, "TEMP") != 0) {
        array_set_field_take(cx, data, "timed_out", value_bool(stream->has_timed_out));
        array_set_field_take(cx, data, "blocked", value_bool(stream_is_blocking(stream)));
        array_set_field_take(cx, data, "eof",
                             value_bool(stream->descriptor < 0 ? stream_at_end(stream) : stream->is_at_end));
    }
    if (stream->wrapper_data.tag != KIND_UNINIT)
        array_set_field_take(cx, data, "wrapper_data", value_dup(stream->wrapper_data));
    if (stream->wrapper_name)
        array_set_field_take(cx, data, "wrapper_type", value_text(cx, slice_of(stream->wrapper_name)));
    array_set_field_take(cx, data, "stream_type", value_text(cx, slice_of(stream->type_name)));
    array_set_field_take(cx, data, "mode", value_text(cx, slice_of(stream->mode)));
    array_set_field_take(cx, data, "unread_bytes", value_int((int64_t)stream_buffered(stream)));
    array_set_field_take(cx, data, "seekable", value_bool(stream->ops->seek && !stream->is_unseekable));
    if (stream->uri)
        array_set_field_take(cx, data, "uri", value_string(string_dup(stream->uri)));
    return value_array(data);
}

NATIVE(stream_is_local)
{
    if (args[0].tag == TAG_RESOURCE) {
        const Stream *stream = resource_data_argument(vm, args, 0, &stream_type);
        return value_bool(stream && stream->wrapper_name && !stream->is_url);
    }
    String *path = value_to_string(vm->cx, args[0]);
    const Wrapper *wrapper = vm_threw(vm) ? NULL : request_for(vm, path->data, NULL, 0).wrapper;
    string_release(vm->cx, path);
    return value_bool(wrapper && !wrapper->is_url);
}

NATIVE(stream_isatty)
{
    Stream *stream = stream_argument(vm, args, 0);

    if (stream && stream->wrapper_data.tag != KIND_UNINIT && stream->ops->descriptor)
        return value_bool(isatty(stream->ops->descriptor(stream, true)));
    return value_bool(stream && isatty(stream->descriptor));
}

/* One of stream_select's arrays. `polls` has an entry for each of its positions; the descriptor is -1 if unused. */
typedef struct SelectSet {
    Array *streams;
    struct pollfd *polls;
} SelectSet;

static size_t watch(const SelectSet *set, short events)
{
    size_t count = 0;

    for (uint32_t i = 0; i < set->streams->used; i++) {
        Value value = array_has_position(set->streams, i) ? value_deref(set->streams->values[i]) : VALUE_NULL;
        Stream *stream = stream_of(value);
        set->polls[i] = (struct pollfd){.fd = stream ? stream_descriptor(stream, true) : -1, .events = events};
        count += set->polls[i].fd >= 0;
    }
    return count;
}

static void check_elements(Vm *vm, const Array *streams)
{
    ARRAY_EACH (i, streams) {
        Value value = value_deref(streams->values[i]);
        if (!stream_of(value) && !vm_threw(vm))
            throw_error(vm->cx, "TypeError", "stream_select(): supplied %s is not a valid stream resource",
                        value.tag == TAG_RESOURCE ? "resource" : "argument");
    }
}

/* Streams with bytes in their buffer are ready without asking the system. */
static bool mark_buffered(const SelectSet *set)
{
    bool found = false;

    ARRAY_EACH (i, set->streams) {
        const Stream *stream = stream_of(value_deref(set->streams->values[i]));
        if (stream && stream_buffered(stream)) {
            set->polls[i].revents = POLLIN;
            found = true;
        }
    }
    return found;
}

static uint32_t keep_ready(Vm *vm, const SelectSet *set, Value parameter, int events)
{
    Array *ready = array_new(vm->cx, 0);

    ARRAY_EACH (i, set->streams) {
        if (set->polls[i].revents & events)
            array_set_take(vm->cx, ready, array_key_at(set->streams, i),
                           value_dup(value_deref(set->streams->values[i])));
    }
    uint32_t count = ready->count;
    native_assign_take(vm, value_deref(parameter).tag == KIND_NULL ? VALUE_NULL : parameter, value_array(ready));
    return count;
}

/* False after throwing. */
static bool read_timeout(Vm *vm, const Value *args, struct timespec *timeout)
{
    int64_t seconds = args[3].tag == KIND_INT ? args[3].integer : 0;
    int64_t microseconds = args[4].tag == KIND_INT ? args[4].integer : 0;

    if (args[3].tag == KIND_NULL && microseconds)
        throw_argument_error(vm, "ValueError", 4, "must be null when argument #4 ($seconds) is null");
    else if (seconds < 0 || microseconds < 0)
        throw_argument_error(vm, "ValueError", seconds < 0 ? 3 : 4, "must be greater than or equal to 0");
    *timeout =
        (struct timespec){MIN(seconds, INT_MAX) + microseconds / MICROSECONDS, microseconds % MICROSECONDS * 1000};
    return !vm_threw(vm);
}

static Value wait_for_sets(Vm *vm, const Value *args, const SelectSet *sets, size_t total)
{
    static const short wanted[SELECT_SETS] = {POLLIN, POLLOUT, POLLPRI};
    static const short also[SELECT_SETS] = {POLLHUP | POLLERR, POLLERR, 0};
    struct timespec timeout;
    size_t watched = 0;
    int64_t ready = 0;

    for (int i = 0; i < SELECT_SETS; i++) {
        check_elements(vm, sets[i].streams);
        watched += watch(&sets[i], wanted[i]);
    }
    if (!watched)
        return throw_error(vm->cx, "ValueError", "No stream arrays were passed");
    if (vm_threw(vm) || !read_timeout(vm, args, &timeout))
        return VALUE_NULL;
    output_sync(vm);
    if (!mark_buffered(&sets[0]) && ppoll(sets[0].polls, total, args[3].tag == KIND_NULL ? NULL : &timeout, NULL) < 0)
        return native_diagnose(vm, E_WARNING, "Unable to select [%d]: %s", errno, strerror(errno));
    for (int i = 0; i < SELECT_SETS; i++)
        ready += keep_ready(vm, &sets[i], args[i], wanted[i] | also[i]);
    return value_int(ready);
}

NATIVE(stream_select)
{
    SelectSet sets[SELECT_SETS];
    size_t total = 0;

    for (int i = 0; i < SELECT_SETS; i++) {
        Value given = value_deref(args[i]);
        sets[i].streams = value_kind(given) == KIND_ARRAY ? array_dup(given.array) : array_empty();
        total += sets[i].streams->used;
    }
    size_t size = (total + 1) * sizeof(struct pollfd);
    sets[0].polls = heap_alloc(&vm->cx->heap, size);
    for (int i = 1; i < SELECT_SETS; i++)
        sets[i].polls = sets[i - 1].polls + sets[i - 1].streams->used;

    Value result = wait_for_sets(vm, args, sets, total);
    heap_free(&vm->cx->heap, sets[0].polls, size);
    for (int i = 0; i < SELECT_SETS; i++)
        array_release(vm->cx, sets[i].streams);
    return result;
}
