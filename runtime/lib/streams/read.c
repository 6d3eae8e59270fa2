/* runtime/lib/streams/read.c: reading a stream through its buffer.
 *
 * Programs can see how much each step asks of the source, through user wrappers, filters and feof, so the steps are
 * those of PHP: a chunk at a time, and no further than the request needs.
 */
#include "runtime/lib/streams/filter.h"
#include "runtime/vm/output.h"

enum {
    READ_STEP = 8192,
    LARGE_READ = 1 << 20 /* a larger request is met by growing, since programs ask for far more than there is */
};

static char *buffer_reserve(Stream *stream, size_t size)
{
    ByteQueue *buffer = &stream->buffer;

    if (buffer->capacity - buffer->end < size && buffer->start) {
        memmove(buffer->bytes, buffer->bytes + buffer->start, buffer->end - buffer->start);
        buffer->end -= buffer->start;
        buffer->start = 0;
    }
    if (buffer->capacity - buffer->end < size) {
        size_t capacity = MAX(buffer->end + size, 2 * buffer->capacity);
        buffer->bytes = heap_resize(&stream->vm->cx->heap, buffer->bytes, buffer->capacity, capacity);
        buffer->capacity = capacity;
    }
    return buffer->bytes + buffer->end;
}

void stream_buffer_append(Stream *stream, Slice bytes)
{
    if (bytes.length)
        memcpy(buffer_reserve(stream, bytes.length), bytes.data, bytes.length);
    stream->buffer.end += bytes.length;
}

static Slice buffered_bytes(const Stream *stream)
{
    return (Slice){stream->buffer.bytes ? stream->buffer.bytes + stream->buffer.start : "", stream_buffered(stream)};
}

static void consume(Stream *stream, size_t size)
{
    stream->buffer.start += size;
    stream->position += (int64_t)size;
}

static ssize_t read_source(Stream *stream, char *bytes, size_t size)
{
    return stream->ops->read ? stream->ops->read(stream, bytes, size) : -1;
}

/* Into a string of its own, because PHP code that runs meanwhile may move the buffer. NULL on failure. */
static String *read_chunk(Stream *stream)
{
    String *chunk = string_alloc(stream->vm->cx, stream->chunk_size);
    ssize_t count = read_source(stream, chunk->data, chunk->length);

    if (count >= 0)
        return string_resize_take(stream->vm->cx, chunk, (size_t)count);
    string_release(stream->vm->cx, chunk);
    return NULL;
}

static bool fill_through_filters(Stream *stream, size_t wanted)
{
    while (!stream->is_at_end && stream_buffered(stream) < MIN(wanted, stream->chunk_size)) {
        String *chunk = read_chunk(stream);
        if (!chunk && !stream_buffered(stream))
            return false;

        Slice bytes = chunk ? string_slice(chunk) : SLICE("");
        FilterFlush flush = bytes.length ? FLUSH_NONE : FLUSH_SOME;
        bool succeeded = filters_read(stream, bytes, stream->is_at_end ? FLUSH_CLOSE : flush);
        if (chunk)
            string_release(stream->vm->cx, chunk);
        stream->is_at_end |= !succeeded;
        if (!succeeded || !bytes.length)
            return succeeded;
    }
    return true;
}

/* Reads once more, if fewer than `wanted` bytes are buffered. */
static bool fill(Stream *stream, size_t wanted)
{
    if (stream->read_filters)
        return fill_through_filters(stream, wanted);
    if (stream_buffered(stream) >= wanted)
        return true;
    if (stream->wrapper_data.tag == KIND_UNINIT) {
        ssize_t count = read_source(stream, buffer_reserve(stream, stream->chunk_size), stream->chunk_size);
        stream->buffer.end += (size_t)MAX(count, 0);
        return count >= 0;
    }
    String *chunk = read_chunk(stream);
    if (chunk) {
        stream_buffer_append(stream, string_slice(chunk));
        string_release(stream->vm->cx, chunk);
    }
    return chunk != NULL;
}

static size_t take_buffered(Stream *stream, char *bytes, size_t size)
{
    size = MIN(size, stream_buffered(stream));
    copy_bytes(bytes, buffered_bytes(stream).data, size);
    consume(stream, size);
    return size;
}

static ssize_t read_step(Stream *stream, char *bytes, size_t size)
{
    bool is_direct = stream->is_unbuffered || stream->chunk_size == 1;

    if (stream->read_filters || !(is_direct || (stream->reads_fully && size >= stream->chunk_size)))
        return fill(stream, size) ? (ssize_t)take_buffered(stream, bytes, size) : -1;
    ssize_t count = read_source(stream, bytes, is_direct ? size : size - size % stream->chunk_size);
    stream->position += MAX(count, 0);
    return count;
}

ssize_t stream_read(Stream *stream, char *bytes, size_t size)
{
    size_t total = take_buffered(stream, bytes, size);

    /* A pipe or terminal is not waited on once there is something to give. */
    if (total && stream->is_unseekable && stream->descriptor >= 0 && !stream->reads_fully)
        return (ssize_t)total;
    while (total < size) {
        ssize_t count = read_step(stream, bytes + total, size - total);
        if (count < 0 && !total)
            return -1;
        total += (size_t)MAX(count, 0);
        if (count <= 0 || !stream->reads_fully)
            break;
    }
    return (ssize_t)total;
}

static ssize_t read_onto(Stream *stream, StringBuilder *out, size_t size)
{
    ssize_t count = stream_read(stream, builder_extend(out, size), size);

    out->length -= size - (size_t)MAX(count, 0);
    return count;
}

static String *take_string(Stream *stream, size_t size)
{
    String *string = string_new(stream->vm->cx, (Slice){buffered_bytes(stream).data, size});

    consume(stream, size);
    return string;
}

String *stream_read_string(Stream *stream, size_t size)
{
    StringBuilder out = {.cx = stream->vm->cx};
    ssize_t count;
    size_t step;

    if (size <= stream_buffered(stream))
        return take_string(stream, size);
    do {
        step = MIN(size - out.length, MAX(out.length, (size_t)LARGE_READ));
        count = read_onto(stream, &out, step);
    } while (count == (ssize_t)step && out.length < size);
    if (count >= 0 || out.length)
        return builder_finish(&out);
    builder_discard(&out);
    return NULL;
}

const char *stream_find_line_end(Stream *stream, Slice text)
{
    for (size_t i = 0; UNLIKELY(!stream->line_ending); i++) {
        if (i == text.length)
            return NULL;
        if (text.data[i] == '\n' || (text.data[i] == '\r' && !slice_starts_with(slice_from(text, i), SLICE("\r\n"))))
            stream->line_ending = text.data[i];
    }
    return memchr(text.data, stream->line_ending, text.length);
}

String *stream_read_line(Stream *stream, size_t limit)
{
    size_t length = 0;

    while (length < limit) {
        if (length >= stream_buffered(stream)) {
            if (!stream->is_at_end)
                fill(stream, length + MIN(limit - length, stream->chunk_size));
            if (length >= stream_buffered(stream))
                break;
        }
        Slice bytes = buffered_bytes(stream);
        size_t end = MIN(bytes.length, limit);
        const char *feed = stream_find_line_end(stream, (Slice){bytes.data + length, end - length});
        if (feed)
            return take_string(stream, (size_t)(feed - bytes.data) + 1);
        length = end;
    }
    length = MIN(length, stream_buffered(stream));
    return length ? take_string(stream, length) : NULL;
}

/* Where `ending` starts in the first `limit` buffered bytes, not before `from`; or STREAM_ALL. */
static size_t find_ending(const Stream *stream, size_t from, size_t limit, Slice ending)
{
    Slice bytes = buffered_bytes(stream);
    size_t end = MIN(bytes.length, limit);
    const char *found =
        ending.length && from < end ? memmem(bytes.data + from, end - from, ending.data, ending.length) : NULL;

    return found ? (size_t)(found - bytes.data) : STREAM_ALL;
}

String *stream_read_record(Stream *stream, size_t limit, Slice ending)
{
    size_t found = find_ending(stream, 0, limit, ending);

    for (size_t had = stream_buffered(stream); found == STREAM_ALL && had < limit; had = stream_buffered(stream)) {
        fill(stream, had + MIN(limit - had, stream->chunk_size));
        if (stream_buffered(stream) <= had)
            break;
        found = find_ending(stream, had >= ending.length ? had - ending.length + 1 : 0, limit, ending);
    }
    if (found != STREAM_ALL) {
        String *record = take_string(stream, found);
        consume(stream, ending.length);
        return record;
    }
    size_t available = stream_buffered(stream);
    return available && (available >= limit || stream->is_at_end) ? take_string(stream, MIN(available, limit)) : NULL;
}

String *stream_read_all(Stream *stream, size_t limit)
{
    StringBuilder out = {.cx = stream->vm->cx};
    struct stat status;
    size_t step = READ_STEP;
    bool is_short = limit < (size_t)4 * READ_STEP;

    if (!is_short && stream_stat(stream, &status) && status.st_size > stream->position && stream->reads_fully)
        step += (size_t)(status.st_size - MAX(stream->position, 0));
    while (out.length < limit && !(is_short && stream_at_end(stream))) {
        ssize_t count = read_onto(stream, &out, MIN(step, limit - out.length));
        stream->has_failed = count < 0;
        if (count <= 0)
            break;
        /* A file that has ended needs no second look. */
        if (stream->reads_fully && stream->is_at_end && !stream_buffered(stream))
            break;
        step = MAX(out.capacity - out.length, (size_t)READ_STEP + 1) - 1;
    }
    return builder_finish(&out);
}

ssize_t stream_pass_through(Stream *stream)
{
    char chunk[READ_STEP];
    ssize_t total = 0, count;

    stream->busy++;
    while ((count = stream_read(stream, chunk, sizeof chunk)) > 0) {
        output_write(stream->vm, (Slice){chunk, (size_t)count});
        total += count;
    }
    stream->busy--;
    return total ? total : count;
}

bool stream_at_end(Stream *stream)
{
    if (stream_buffered(stream))
        return false;
    if (!stream->is_at_end && stream_control(stream, CONTROL_IS_ALIVE, 0, 0) == CONTROL_FAILED)
        stream->is_at_end = true;
    return stream->is_at_end;
}
