/* runtime/lib/streams/descriptor.c: streams over a file descriptor: files, pipes and terminals. */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/lib/files/status.h"
#include "runtime/lib/streams/kinds.h"
#include "runtime/vm/output.h"

static void sync_if_shared(const Stream *stream)
{
    if (stream->is_shared)
        output_sync(stream->vm);
}

static ssize_t report_failure(Stream *stream, const char *action, size_t size)
{
    int reason = errno;

    if (reason == EAGAIN)
        return 0;
    stream->busy++;
    if (reason != EINTR)
        native_diagnose(stream->vm, E_NOTICE, "%s of %zu bytes failed with errno=%d %s", action, size, reason,
                        strerror(reason));
    stream->busy--;
    return -1;
}

static ssize_t read_descriptor(Stream *stream, char *bytes, size_t size)
{
    sync_if_shared(stream);
    ssize_t count = read(stream->descriptor, bytes, size);
    if (count < 0 && errno == EINTR)
        count = read(stream->descriptor, bytes, size);
    stream->is_at_end |= count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR && errno != EBADF);
    if (count < 0)
        return report_failure(stream, "Read", size);
    status_cache_clear(stream->vm);
    return count;
}

static ssize_t write_descriptor(Stream *stream, Slice bytes)
{
    sync_if_shared(stream);
    ssize_t count = write(stream->descriptor, bytes.data, bytes.length);
    if (count < 0)
        return report_failure(stream, "Write", bytes.length);
    status_cache_clear(stream->vm);
    return count;
}

static bool seek_descriptor(Stream *stream, int64_t offset, int whence)
{
    sync_if_shared(stream);
    off_t position = lseek(stream->descriptor, offset, whence);

    /* A failed seek drops the buffer too, so the descriptor goes back to where the program is. */
    if (position < 0)
        lseek(stream->descriptor, stream->position, SEEK_SET);
    else
        stream->position = position;
    return position >= 0;
}

bool stat_descriptor(Stream *stream, struct stat *status)
{
    sync_if_shared(stream);
    return fstat(stream->descriptor, status) == 0;
}

static ControlResult control_descriptor(Stream *stream, StreamControl control, int64_t first, UNUSED int64_t second)
{
    int descriptor = stream->descriptor, result = 0;

    switch (control) {
    case CONTROL_BLOCKING:
        result = fcntl(descriptor, F_GETFL);
        result = fcntl(descriptor, F_SETFL, first ? result & ~O_NONBLOCK : result | O_NONBLOCK);
        break;
    case CONTROL_LOCK:
        output_sync(stream->vm);
        result = first ? flock(descriptor, (int)first) : 0;
        break;
    case CONTROL_TRUNCATE:
        status_cache_clear(stream->vm);
        result = ftruncate(descriptor, first);
        break;
    case CONTROL_CAN_TRUNCATE: break;
    case CONTROL_WRITE_BUFFER: return stream->child ? CONTROL_DONE : CONTROL_FAILED;
    default: return CONTROL_UNSUPPORTED;
    }
    return result == 0 ? CONTROL_DONE : CONTROL_FAILED;
}

int own_descriptor(Stream *stream, UNUSED bool for_select)
{
    return stream->descriptor;
}

bool stream_is_blocking(const Stream *stream)
{
    return stream->descriptor < 0 || !(fcntl(stream->descriptor, F_GETFL) & O_NONBLOCK);
}

int child_wait(Vm *vm, pid_t child)
{
    int status;

    output_sync(vm);
    status_cache_clear(vm);
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR)
            return -1;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : status;
}

int close_descriptor(Stream *stream)
{
    sync_if_shared(stream);
    int result = stream->descriptor < 0 ? 0 : close(stream->descriptor);
    if (stream->is_temporary)
        unlink(stream->uri->data);
    return stream->child ? child_wait(stream->vm, stream->child) : result;
}

const StreamOps descriptor_ops = {.read = read_descriptor,
                                  .write = write_descriptor,
                                  .seek = seek_descriptor,
                                  .stat = stat_descriptor,
                                  .control = control_descriptor,
                                  .descriptor = own_descriptor,
                                  .close = close_descriptor};

Stream *descriptor_stream_new(Vm *vm, int descriptor, const char *mode)
{
    Stream *stream = stream_new(vm, &descriptor_ops, "STDIO", mode);
    off_t position = lseek(descriptor, 0, SEEK_CUR);

    stream->descriptor = descriptor;
    stream->is_shared = true;
    stream->is_unseekable = position < 0;
    stream->position = position;
    return stream;
}

bool mode_to_open_flags(const char *mode, int *flags)
{
    switch (mode[0]) {
    case 'r': *flags = 0; break;
    case 'w': *flags = O_CREAT | O_TRUNC; break;
    case 'a': *flags = O_CREAT | O_APPEND; break;
    case 'x': *flags = O_CREAT | O_EXCL; break;
    case 'c': *flags = O_CREAT; break;
    default: return false;
    }
    if (strchr(mode, '+'))
        *flags |= O_RDWR;
    else if (*flags)
        *flags |= O_WRONLY;
    *flags |= (strchr(mode, 'e') ? O_CLOEXEC : 0) | (strchr(mode, 'n') ? O_NONBLOCK : 0);
    return true;
}
