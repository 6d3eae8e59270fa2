/* runtime/lib/streams/socket.c: streams over a connected socket, whose reads and writes can time out. */
#include <errno.h>
#include <sys/socket.h>

#include "runtime/lib/streams/kinds.h"
#include "runtime/vm/output.h"

enum {
    DEFAULT_TIMEOUT_SECONDS = 60
};

static bool is_transient(int reason)
{
    return reason == EAGAIN || reason == EINTR;
}

/* The kernel reports a time-out as it does a socket that would block. */
static void note_timeout(Stream *stream, ssize_t count)
{
    stream->has_timed_out = count < 0 && errno == EAGAIN && stream_is_blocking(stream);
}

static ssize_t read_socket(Stream *stream, char *bytes, size_t size)
{
    output_sync(stream->vm);
    ssize_t count = recv(stream->descriptor, bytes, size, 0);
    bool may_have_more = count > 0 || (count < 0 && is_transient(errno));

    note_timeout(stream, count);
    stream->is_at_end |= !may_have_more;
    return count < 0 && may_have_more && !stream->has_timed_out ? 0 : count;
}

static ssize_t write_socket(Stream *stream, Slice bytes)
{
    output_sync(stream->vm);
    ssize_t count = send(stream->descriptor, bytes.data, bytes.length, MSG_NOSIGNAL);
    int reason = errno;

    note_timeout(stream, count);
    if (count >= 0 || (is_transient(reason) && !stream->has_timed_out))
        return MAX(count, 0);
    stream->busy++;
    native_diagnose(stream->vm, E_NOTICE, "Send of %zu bytes failed with errno=%d %s", bytes.length, reason,
                    strerror(reason));
    stream->busy--;
    return -1;
}

/* A negative time means for ever, which the kernel spells as zero. */
static ControlResult set_timeout(Stream *stream, int64_t seconds, int64_t microseconds)
{
    struct timeval limit = {0};

    if (seconds >= 0)
        limit = (struct timeval){seconds, MAX(microseconds, seconds ? 0 : 1)};
    setsockopt(stream->descriptor, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(stream->descriptor, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    stream->has_timed_out = false;
    return CONTROL_DONE;
}

static bool is_alive(const Stream *stream)
{
    char byte;
    ssize_t count = recv(stream->descriptor, &byte, 1, MSG_PEEK | MSG_DONTWAIT);
    return count > 0 || (count < 0 && is_transient(errno));
}

static ControlResult control_socket(Stream *stream, StreamControl control, int64_t first, int64_t second)
{
    switch (control) {
    case CONTROL_BLOCKING: return descriptor_ops.control(stream, control, first, second);
    case CONTROL_READ_TIMEOUT: return set_timeout(stream, first, second);
    case CONTROL_IS_ALIVE: return is_alive(stream) ? CONTROL_DONE : CONTROL_FAILED;
    default: return CONTROL_UNSUPPORTED;
    }
}

static const StreamOps socket_ops = {.read = read_socket,
                                     .write = write_socket,
                                     .stat = stat_descriptor,
                                     .control = control_socket,
                                     .descriptor = own_descriptor,
                                     .close = close_descriptor};

static Stream *socket_stream_new(Vm *vm, int descriptor)
{
    Stream *stream = stream_new(vm, &socket_ops, "generic_socket", "r+");

    stream->descriptor = descriptor;
    stream->is_shared = stream->is_unseekable = true;
    set_timeout(stream, DEFAULT_TIMEOUT_SECONDS, 0);
    return stream;
}

NATIVE(stream_socket_pair)
{
    int ends[2];

    if (socketpair((int)args[0].integer, (int)args[1].integer, (int)args[2].integer, ends) != 0)
        return native_diagnose(vm, E_WARNING, "Failed to create sockets: [%d]: %s", errno, strerror(errno));

    Array *pair = array_new(vm->cx, COUNT_OF(ends));
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        array_append_take(vm->cx, pair, stream_value_take(socket_stream_new(vm, ends[i])));
    return value_array(pair);
}

NATIVE(stream_socket_shutdown)
{
    const Stream *stream = stream_argument(vm, args, 0);

    if (!stream)
        return VALUE_NULL;
    if (args[1].integer < SHUT_RD || args[1].integer > SHUT_RDWR)
        return throw_argument_error(vm, "ValueError", 1,
                                    "must be one of STREAM_SHUT_RD, STREAM_SHUT_WR, or STREAM_SHUT_RDWR");
    return value_bool(stream->ops == &socket_ops && shutdown(stream->descriptor, (int)args[1].integer) == 0);
}
