/* runtime/lib/streams/stream.h: PHP's streams: a source or sink of bytes or directory entries, behind a read buffer.
 *
 * A stream belongs to its resource, and is freed when that is closed. Any operation may run PHP code, which cannot
 * close the stream meanwhile. Diagnostics name the running builtin.
 */
#pragma once

#include <stdio.h>
#include <sys/stat.h>

#include "runtime/vm/native.h"
#include "value/string_builder.h"

#define STREAM_ALL SIZE_MAX

typedef struct Stream Stream;

typedef enum StreamControl {
    /* These four have the numbers of PHP's STREAM_OPTION_* constants. */
    CONTROL_BLOCKING = 1,
    CONTROL_READ_BUFFER = 2,
    CONTROL_WRITE_BUFFER = 3,
    CONTROL_READ_TIMEOUT = 4,
    CONTROL_LOCK, /* takes flock()'s operation, or 0 to ask whether locks work */
    CONTROL_CAN_TRUNCATE,
    CONTROL_TRUNCATE,
    CONTROL_IS_ALIVE
} StreamControl;

typedef enum ControlResult {
    CONTROL_DONE,
    CONTROL_FAILED,
    CONTROL_UNSUPPORTED
} ControlResult;

/* Any operation may be NULL. `read` sets `is_at_end`, and `seek` sets `position`. Counts are -1 for a failure. */
typedef struct StreamOps {
    ssize_t (*read)(Stream *stream, char *bytes, size_t size);
    ssize_t (*write)(Stream *stream, Slice bytes);
    bool (*seek)(Stream *stream, int64_t offset, int whence);
    bool (*flush)(Stream *stream);
    bool (*stat)(Stream *stream, struct stat *status);
    ControlResult (*control)(Stream *stream, StreamControl control, int64_t first, int64_t second);
    int (*descriptor)(Stream *stream, bool for_select); /* -1 if it has none */
    String *(*next_entry)(Stream *stream);              /* of a directory; NULL at the end */
    int (*close)(Stream *stream);                       /* the result is for pclose */
} StreamOps;

typedef struct ByteQueue {
    char *bytes;
    size_t start, end, capacity;
} ByteQueue;

struct Stream {
    Vm *vm;
    Resource *resource;
    const StreamOps *ops;
    const char *type_name, *wrapper_name; /* as stream_get_meta_data gives them; the second may be NULL */
    char mode[16];
    String *uri;         /* or NULL */
    String *opened_path; /* what a user's wrapper says that it opened, or NULL */
    Resource *context;   /* or NULL */
    Value wrapper_data;  /* the object of a user's wrapper, or KIND_UNINIT */
    Array *metadata;     /* what a data: URL says of itself, or NULL */

    ByteQueue buffer; /* read from the source, and not yet by the program */
    size_t chunk_size;
    int64_t position;
    struct Filter *read_filters, *write_filters;
    uint32_t busy; /* how many calls of PHP code it is waiting for */
    bool is_at_end, is_written, is_unbuffered, is_unseekable, is_url;
    char line_ending; /* NUL until auto_detect_line_endings has seen one */
    bool is_dropped;  /* it is closing because the program has let go of it, or has ended */
    bool has_failed;  /* the last stream_read_all ended at an error */
    bool reads_fully; /* a read goes on until it has all that was asked for */

    /* For `ops`. */
    int descriptor;    /* or -1 */
    pid_t child;       /* that closing waits for, or 0 */
    bool is_shared;    /* the other end may be watching the program's output too */
    bool is_temporary; /* closing removes the file at `uri` */
    bool has_timed_out;
    String *contents;
    Array *entries;
    struct Listing *listing;
    size_t offset, spill_size;

    Stream *older, *newer;
};

extern const ResourceType stream_type;

/* The caller owns a count of the new stream's resource. */
Stream *stream_new(Vm *vm, const StreamOps *ops, const char *type_name, const char *mode);

/* The stream as a result: false for NULL. */
static inline Value stream_value_take(Stream *stream)
{
    return stream ? value_resource(stream->resource) : VALUE_FALSE;
}

static inline void stream_release(Stream *stream)
{
    value_release(stream->vm->cx, value_resource(stream->resource));
}

/* NULL unless it is an open stream. */
static inline Stream *stream_of(Value value)
{
    return value.tag == TAG_RESOURCE && value.resource->type == &stream_type ? value.resource->data : NULL;
}

/* These check the running builtin's arguments. They return NULL or false after throwing PHP's error. */
Stream *stream_argument(Vm *vm, const Value *args, uint32_t index);
bool resource_argument(Vm *vm, const Value *args, uint32_t index);
void *resource_data_argument(Vm *vm, const Value *args, uint32_t index, const ResourceType *type);
bool path_argument(Vm *vm, const Value *args, uint32_t index);

/* Closes it for every holder, and returns what `close` did. The stream must not be busy. */
int stream_close(Stream *stream);

/* Flags of stream_open. The first three are PHP's, which user wrappers see. */
enum {
    OPEN_USE_PATH = 1,
    OPEN_REPORT_ERRORS = 8,
    OPEN_FOR_INCLUDE = 128
};

/* Opens a path or URL as fopen does. `context` may be NULL. NULL on failure. */
Stream *stream_open(Vm *vm, const String *path, const char *mode, int flags, Resource *context);
Stream *stream_open_directory(Vm *vm, const String *path, int flags, Resource *context);

/* STDIN, STDOUT or STDERR, by its descriptor. Borrowed. */
Value standard_stream_peek(Vm *vm, int descriptor);

/* Reading. Each result that is a string is NULL if nothing could be read. */

ssize_t stream_read(Stream *stream, char *bytes, size_t size);
String *stream_read_string(Stream *stream, size_t size);

/* Up to and with the next line feed, but at most `limit` bytes. */
String *stream_read_line(Stream *stream, size_t limit);

/* The same with no limit, as a CsvLineSource. */
String *stream_next_line(Vm *vm, void *stream);

/* The byte that ends the first line of some of the stream's text, or NULL. */
const char *stream_find_line_end(Stream *stream, Slice text);

/* Up to `ending`, which is dropped. */
String *stream_read_record(Stream *stream, size_t limit, Slice ending);

/* Never NULL. */
String *stream_read_all(Stream *stream, size_t limit);

/* Writes the rest to the program's output, and returns how much that was, or -1. */
ssize_t stream_pass_through(Stream *stream);
bool stream_at_end(Stream *stream);
bool stream_is_blocking(const Stream *stream);

static inline size_t stream_buffered(const Stream *stream)
{
    return stream->buffer.end - stream->buffer.start;
}

void stream_buffer_append(Stream *stream, Slice bytes);

static inline String *stream_next_entry(Stream *stream)
{
    return stream->ops->next_entry ? stream->ops->next_entry(stream) : NULL;
}

/* Writing and the rest. */

ssize_t stream_write(Stream *stream, Slice bytes);
ssize_t stream_write_unfiltered(Stream *stream, Slice bytes);
bool stream_copy(Stream *from, Stream *to, size_t limit, size_t *copied);
bool stream_flush(Stream *stream);
bool stream_seek(Stream *stream, int64_t offset, int whence);

static inline bool stream_stat(Stream *stream, struct stat *status)
{
    *status = (struct stat){0};
    return stream->ops->stat && stream->ops->stat(stream, status);
}

static inline ControlResult stream_control(Stream *stream, StreamControl control, int64_t first, int64_t second)
{
    return stream->ops->control ? stream->ops->control(stream, control, first, second) : CONTROL_UNSUPPORTED;
}

/* The descriptor behind it, or -1 after PHP's warning. */
int stream_descriptor(Stream *stream, bool for_select);
