/* runtime/lib/streams/stream.c: the life of a stream, and writing and seeking through its buffer and filters. */
#include "runtime/lib/streams/stream.h"

#include <unistd.h>

#include "runtime/lib/streams/filter.h"
#include "runtime/lib/streams/kinds.h"
#include "runtime/vm/exception.h"
#include "runtime/vm/settings.h"

enum {
    DEFAULT_CHUNK_SIZE = 8192
};

typedef struct Streams {
    Stream *newest;
    Resource *standard[STANDARD_STREAMS];
} Streams;

static void close_newest(Vm *vm, void *state)
{
    resource_close(vm->cx, ((Streams *)state)->newest->resource);
    exception_settle(vm);
}

/* The standard streams stay open, for output that is still held back. */
static void finish_streams(Vm *vm, void *state)
{
    Streams *streams = state;

    while (streams->newest) {
        Stream *stream = streams->newest;
        if (stream->descriptor <= STDERR_FILENO)
            stream->descriptor = stream->write_filters && stream->descriptor >= 0 ? dup(stream->descriptor) : -1;
        stream->resource->type = &stream_type;
        vm_protect(vm, close_newest, streams);
    }
}

static void stop_streams(UNUSED Vm *vm, void *state)
{
    for (const Stream *stream = ((Streams *)state)->newest; stream; stream = stream->older) {
        if (stream->descriptor > STDERR_FILENO)
            close(stream->descriptor);
    }
}

static const Module streams_module = {.size = sizeof(Streams), .stop = stop_streams, .finish = finish_streams};

Stream *stream_new(Vm *vm, const StreamOps *ops, const char *type_name, const char *mode)
{
    Streams *streams = vm_module(vm, &streams_module);
    Stream *stream = heap_alloc(&vm->cx->heap, sizeof *stream);

    *stream = (Stream){.vm = vm,
                       .ops = ops,
                       .type_name = type_name,
                       .chunk_size = DEFAULT_CHUNK_SIZE,
                       .line_ending = setting_bool(vm, "auto_detect_line_endings") ? '\0' : '\n',
                       .descriptor = -1,
                       .older = streams->newest};
    memcpy(stream->mode, mode, strnlen(mode, sizeof stream->mode - 1));
    stream->resource = stream_resource_new(vm, &stream_type, stream);
    if (streams->newest)
        streams->newest->newer = stream;
    return streams->newest = stream;
}

Value standard_stream_peek(Vm *vm, int descriptor)
{
    static const char uris[][13] = {"php://stdin", "php://stdout", "php://stderr"};
    Streams *streams = vm_module(vm, &streams_module);

    if (!streams->standard[descriptor]) {
        Stream *stream = descriptor_stream_new(vm, descriptor, descriptor == STDIN_FILENO ? "rb" : "wb");
        vm->cx->last_resource_id--;
        stream->resource->id = descriptor + 1;
        stream->wrapper_name = "PHP";
        stream->uri = string_new(vm->cx, slice_of(uris[descriptor]));
        streams->standard[descriptor] = stream->resource;
    }
    return value_resource(streams->standard[descriptor]);
}

static void unlist(Stream *stream)
{
    Streams *streams = vm_module(stream->vm, &streams_module);

    if (stream->older)
        stream->older->newer = stream->newer;
    *(stream->newer ? &stream->newer->older : &streams->newest) = stream->older;
}

static void free_stream(Stream *stream)
{
    Context *cx = stream->vm->cx;

    value_release(cx, stream->wrapper_data);
    if (stream->uri)
        string_release(cx, stream->uri);
    if (stream->opened_path)
        string_release(cx, stream->opened_path);
    if (stream->contents)
        string_release(cx, stream->contents);
    if (stream->entries)
        array_release(cx, stream->entries);
    if (stream->metadata)
        array_release(cx, stream->metadata);
    if (stream->context)
        value_release(cx, value_resource(stream->context));
    if (stream->buffer.bytes)
        heap_free(&cx->heap, stream->buffer.bytes, stream->buffer.capacity);
    heap_free(&cx->heap, stream, sizeof *stream);
}

static bool flush(Stream *stream, FilterFlush kind)
{
    if (stream->write_filters)
        filters_write(stream, SLICE(""), kind);
    stream->is_written = false;
    return !stream->ops->flush || stream->ops->flush(stream);
}

int stream_close(Stream *stream)
{
    Resource *resource = value_dup(value_resource(stream->resource)).resource;
    Context *cx = stream->vm->cx;

    unlist(stream);
    stream->busy++;
    if (stream->is_written || stream->write_filters)
        flush(stream, FLUSH_CLOSE);
    resource->type = NULL;
    int result = stream->ops->close ? stream->ops->close(stream) : 0;
    filters_free(stream);
    free_stream(stream);
    value_release(cx, value_resource(resource));
    return result;
}

static void close_resource(UNUSED Context *cx, Resource *resource)
{
    ((Stream *)resource->data)->is_dropped = true;
    stream_close(resource->data);
}

const ResourceType stream_type = {"stream", close_resource};

bool resource_argument(Vm *vm, const Value *args, uint32_t index)
{
    if (args[index].tag != TAG_RESOURCE)
        throw_argument_error(vm, "TypeError", index, "must be of type resource, %s given",
                             value_name(vm->cx, args[index]));
    return args[index].tag == TAG_RESOURCE;
}

void *resource_data_argument(Vm *vm, const Value *args, uint32_t index, const ResourceType *type)
{
    if (!resource_argument(vm, args, index))
        return NULL;
    if (args[index].resource->type == type)
        return args[index].resource->data;
    throw_error(vm->cx, "TypeError", "%s(): supplied resource is not a valid %s resource", native_name(vm), type->name);
    return NULL;
}

Stream *stream_argument(Vm *vm, const Value *args, uint32_t index)
{
    Stream *stream = stream_of(args[index]);

    if (UNLIKELY(!stream) && resource_argument(vm, args, index))
        throw_argument_error(vm, "TypeError", index, "must be an open stream resource");
    return stream;
}

bool path_argument(Vm *vm, const Value *args, uint32_t index)
{
    if (value_kind(args[index]) != KIND_STRING || strlen(args[index].string->data) == args[index].string->length)
        return true;
    throw_argument_error(vm, "ValueError", index, "must not contain any null bytes");
    return false;
}

static bool is_seekable(const Stream *stream)
{
    return stream->ops->seek && !stream->is_unseekable;
}

/* What was read ahead lies past the place where the program thinks it is. */
static void drop_read_ahead(Stream *stream)
{
    if (is_seekable(stream) && stream_buffered(stream)) {
        stream->buffer.start = stream->buffer.end = 0;
        stream->ops->seek(stream, stream->position, SEEK_SET);
    }
}

ssize_t stream_write_unfiltered(Stream *stream, Slice bytes)
{
    size_t total = 0;

    drop_read_ahead(stream);
    while (total < bytes.length) {
        ssize_t count = stream->ops->write ? stream->ops->write(stream, slice_from(bytes, total)) : -1;
        if (count <= 0)
            return total ? (ssize_t)total : count;
        total += (size_t)count;
        stream->position += count;
    }
    return (ssize_t)total;
}

ssize_t stream_write(Stream *stream, Slice bytes)
{
    if (!bytes.length)
        return 0;
    if (!stream->ops->write) {
        native_diagnose(stream->vm, E_NOTICE, "Stream is not writable");
        return -1;
    }
    ssize_t count =
        stream->write_filters ? filters_write(stream, bytes, FLUSH_NONE) : stream_write_unfiltered(stream, bytes);
    stream->is_written |= count != 0;
    return count;
}

bool stream_flush(Stream *stream)
{
    return flush(stream, FLUSH_SOME);
}

bool stream_copy(Stream *from, Stream *to, size_t limit, size_t *copied)
{
    char chunk[DEFAULT_CHUNK_SIZE];

    for (*copied = 0; *copied < limit;) {
        ssize_t count = stream_read(from, chunk, MIN(sizeof chunk, limit - *copied));
        if (count <= 0)
            return count == 0;
        for (Slice rest = {chunk, (size_t)count}; rest.length;) {
            ssize_t written = stream_write(to, rest);
            if (written <= 0)
                return false;
            *copied += (size_t)written;
            rest = slice_from(rest, (size_t)written);
        }
    }
    return true;
}

static bool skip_by_reading(Stream *stream, int64_t distance)
{
    char dropped[1024];

    while (distance > 0) {
        ssize_t count = stream_read(stream, dropped, MIN((size_t)distance, sizeof dropped));
        if (count <= 0)
            return false;
        distance -= count;
    }
    stream->is_at_end = false;
    return true;
}

bool stream_seek(Stream *stream, int64_t offset, int whence)
{
    int64_t ahead = whence == SEEK_CUR ? offset : 0;

    if (whence == SEEK_SET && offset > stream->position)
        ahead = offset - MAX(stream->position, 0);
    if (!stream->is_unbuffered && ahead > 0 && (uint64_t)ahead <= stream_buffered(stream)) {
        stream->buffer.start += (size_t)ahead;
        stream->position += ahead;
        stream->is_at_end = false;
        return true;
    }
    if (is_seekable(stream)) {
        int64_t target = offset;
        if (stream->write_filters)
            stream_flush(stream);
        if (whence == SEEK_CUR && __builtin_add_overflow(stream->position, offset, &target))
            target = INT64_MAX;
        bool moved = stream->ops->seek(stream, target, whence == SEEK_CUR ? SEEK_SET : whence);
        /* A user's wrapper may have just turned out not to seek. */
        if (moved || !stream->is_unseekable) {
            stream->is_at_end &= !moved;
            stream->buffer.start = stream->buffer.end = 0;
            return moved;
        }
    } else if (whence == SEEK_CUR && offset >= 0) {
        return skip_by_reading(stream, offset);
    }
    native_diagnose(stream->vm, E_WARNING, "Stream does not support seeking");
    return false;
}

static int find_descriptor(Stream *stream, bool for_select)
{
    if (!for_select) {
        stream_flush(stream);
        drop_read_ahead(stream);
    }
    if (!for_select && (stream->read_filters || stream->write_filters)) {
        native_diagnose(stream->vm, E_WARNING, "Cannot cast a filtered stream on this system");
        return -1;
    }
    int descriptor = stream->ops->descriptor ? stream->ops->descriptor(stream, for_select) : -1;
    if (descriptor < 0)
        native_diagnose(stream->vm, E_WARNING, "Cannot represent a stream of type %s as a %s", stream->type_name,
                        for_select ? "select()able descriptor" : "File Descriptor");
    else if (!for_select && stream_buffered(stream))
        native_diagnose(stream->vm, E_WARNING, "%zu bytes of buffered data lost during stream conversion!",
                        stream_buffered(stream));
    return descriptor;
}

int stream_descriptor(Stream *stream, bool for_select)
{
    stream->busy++;
    int descriptor = find_descriptor(stream, for_select);
    stream->busy--;
    return descriptor;
}
