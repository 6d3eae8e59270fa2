/* runtime/lib/streams/memory.c: streams over bytes in memory. */
#include <unistd.h>

#include "base/file.h"
#include "runtime/lib/files/temporary.h"
#include "runtime/lib/streams/kinds.h"

enum {
    MEMORY_DEVICE = 12 /* what PHP reports */
};

static bool is_read_only(const Stream *stream)
{
    return !strpbrk(stream->mode, "wa+");
}

/* php://temp notices its end as soon as a read falls short. The others notice at the next read. */
static ssize_t read_memory(Stream *stream, char *bytes, size_t size)
{
    size_t length = stream->contents->length, count = MIN(size, length - MIN(stream->offset, length));

    if (count)
        memcpy(bytes, stream->contents->data + stream->offset, count);
    stream->offset += count;
    stream->is_at_end |= !count || (count < size && stream->spill_size != STREAM_ALL);
    return (ssize_t)count;
}

static void resize(Stream *stream, size_t length)
{
    size_t old = stream->contents->length;

    stream->contents = string_resize_take(stream->vm->cx, stream->contents, length);
    if (length > old)
        memset(stream->contents->data + old, 0, length - old);
}

/* Turns the stream into one over a file with no name. */
static bool spill(Stream *stream)
{
    String *path;
    int descriptor = temporary_file_create(stream->vm, "", "php", &path);

    if (descriptor < 0) {
        native_diagnose(stream->vm, E_WARNING,
                        "Unable to create temporary file, Check permissions in temporary files directory.");
        return false;
    }
    unlink(path->data);
    string_release(stream->vm->cx, path);
    if (!file_write_all(descriptor, string_slice(stream->contents))) {
        close(descriptor);
        return false;
    }
    lseek(descriptor, (off_t)stream->offset, SEEK_SET);
    string_release(stream->vm->cx, stream->contents);
    stream->contents = NULL;
    stream->descriptor = descriptor;
    stream->ops = &descriptor_ops;
    stream->is_unbuffered = false;
    return true;
}

static ssize_t write_memory(Stream *stream, Slice bytes)
{
    if (is_read_only(stream))
        return -1;
    if (stream->mode[0] == 'a')
        stream->offset = stream->contents->length;
    if (stream->offset + bytes.length >= stream->spill_size)
        return spill(stream) ? stream->ops->write(stream, bytes) : 0;
    if (stream->offset > stream->contents->length)
        resize(stream, stream->offset);

    size_t overlap = MIN(bytes.length, stream->contents->length - stream->offset);
    if (overlap) {
        resize(stream, stream->contents->length);
        memcpy(stream->contents->data + stream->offset, bytes.data, overlap);
    }
    stream->contents = string_append_take(stream->vm->cx, stream->contents, slice_from(bytes, overlap));
    stream->offset += bytes.length;
    return (ssize_t)bytes.length;
}

static bool seek_memory(Stream *stream, int64_t offset, int whence)
{
    int64_t base = whence == SEEK_END ? stream->contents->length : 0, target;

    if (whence == SEEK_CUR)
        base = (int64_t)stream->offset;
    if (whence < SEEK_SET || whence > SEEK_END) {
        stream->position = (int64_t)stream->offset;
        return false;
    }
    bool is_valid = !__builtin_add_overflow(base, offset, &target) && target >= 0;
    stream->offset = is_valid ? (size_t)target : 0;
    stream->position = is_valid ? target : -1;
    return is_valid;
}

static bool stat_memory(Stream *stream, struct stat *status)
{
    *status = (struct stat){.st_mode = S_IFREG | (is_read_only(stream) ? 0444 : 0666),
                            .st_size = stream->contents->length,
                            .st_nlink = 1,
                            .st_dev = MEMORY_DEVICE,
                            .st_rdev = (dev_t)-1,
                            .st_blksize = -1,
                            .st_blocks = -1};
    return true;
}

static ControlResult control_memory(Stream *stream, StreamControl control, int64_t first, UNUSED int64_t second)
{
    if (control != CONTROL_TRUNCATE)
        return control == CONTROL_CAN_TRUNCATE ? CONTROL_DONE : CONTROL_UNSUPPORTED;
    if (is_read_only(stream) || !stream->ops->write)
        return CONTROL_FAILED;
    if ((size_t)first <= stream->contents->length)
        stream->offset = MIN(stream->offset, (size_t)first);
    resize(stream, (size_t)first);
    return CONTROL_DONE;
}

static int spill_for_descriptor(Stream *stream, UNUSED bool for_select)
{
    return stream->spill_size != STREAM_ALL && spill(stream) ? stream->descriptor : -1;
}

static const StreamOps memory_ops = {.read = read_memory,
                                     .write = write_memory,
                                     .seek = seek_memory,
                                     .stat = stat_memory,
                                     .control = control_memory,
                                     .descriptor = spill_for_descriptor};

static const StreamOps text_ops = {.read = read_memory,
                                   .seek = seek_memory,
                                   .stat = stat_memory,
                                   .control = control_memory,
                                   .descriptor = spill_for_descriptor};

Stream *text_stream_new_take(Vm *vm, String *contents, const char *type_name, const char *mode)
{
    Stream *stream = stream_new(vm, &text_ops, type_name, mode);

    stream->contents = contents;
    stream->spill_size = STREAM_ALL;
    stream->is_unbuffered = stream->reads_fully = true;
    return stream;
}

Stream *memory_stream_new(Vm *vm, const char *mode, size_t spill_size)
{
    const char *plain_mode = strpbrk(mode, "w+") ? "w+b" : "rb";
    Stream *stream = text_stream_new_take(vm, string_empty(), spill_size == STREAM_ALL ? "MEMORY" : "TEMP",
                                          strchr(mode, 'a') ? "a+b" : plain_mode);

    stream->ops = &memory_ops;
    stream->spill_size = spill_size;
    /* PHP makes a second resource for the inner stream. */
    vm->cx->last_resource_id += spill_size != STREAM_ALL;
    return stream;
}
