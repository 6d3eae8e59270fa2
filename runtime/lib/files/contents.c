/* runtime/lib/files/contents.c: the builtins that read, write or copy a whole file. */
#include <inttypes.h>
#include <sys/file.h>

#include "runtime/lib/files/local.h"
#include "runtime/lib/streams/context.h"
#include "value/convert.h"

enum {
    FILE_USE_INCLUDE_PATH = 1,
    FILE_IGNORE_NEW_LINES = 2,
    FILE_SKIP_EMPTY_LINES = 4,
    FILE_APPEND = 8,
    FILE_NO_DEFAULT_CONTEXT = 16
};

/* Opens the path in the first argument. */
static Stream *open_argument(Vm *vm, const Value *args, const char *mode, bool uses_path, uint32_t context_index)
{
    Resource *context = path_argument(vm, args, 0) ? stream_context_argument(vm, args, context_index) : NULL;
    return context
               ? stream_open(vm, args[0].string, mode, OPEN_REPORT_ERRORS | (uses_path ? OPEN_USE_PATH : 0), context)
               : NULL;
}

NATIVE(file_get_contents)
{
    int64_t offset = args[3].integer;
    Value result;

    if (args[4].tag == KIND_INT && args[4].integer < 0)
        return throw_argument_error(vm, "ValueError", 4, "must be greater than or equal to 0");
    Stream *stream = open_argument(vm, args, "rb", args[1].tag == KIND_TRUE, 2);
    if (!stream)
        return VALUE_FALSE;
    stream->is_unbuffered |= stream->descriptor >= 0;
    if (offset && !stream_seek(stream, offset, offset > 0 ? SEEK_SET : SEEK_END))
        result = native_diagnose(vm, E_WARNING, "Failed to seek to position %" PRId64 " in the stream", offset);
    else
        result = value_string(stream_read_all(stream, args[4].tag == KIND_INT ? (size_t)args[4].integer : STREAM_ALL));
    stream_release(stream);
    return result;
}

NATIVE(readfile)
{
    Stream *stream = open_argument(vm, args, "rb", args[1].tag == KIND_TRUE, 2);
    if (!stream)
        return VALUE_FALSE;

    ssize_t count = stream_pass_through(stream);
    stream_release(stream);
    return value_int(count);
}

static Array *split_lines(Stream *stream, Slice text, int64_t flags)
{
    Context *cx = stream->vm->cx;
    Array *lines = array_new(cx, 0);

    while (text.length) {
        const char *feed = stream_find_line_end(stream, text);
        Slice line = {text.data, feed ? (size_t)(feed - text.data) + 1 : text.length};
        text = slice_from(text, line.length);
        if (feed && (flags & FILE_IGNORE_NEW_LINES))
            line.length -= slice_ends_with(line, SLICE("\r\n")) ? 2 : 1;
        if (line.length || !(flags & FILE_SKIP_EMPTY_LINES))
            array_append_take(cx, lines, value_text(cx, line));
    }
    return lines;
}

NATIVE(file)
{
    int64_t flags = args[1].integer;

    if (flags & ~(FILE_USE_INCLUDE_PATH | FILE_IGNORE_NEW_LINES | FILE_SKIP_EMPTY_LINES | FILE_NO_DEFAULT_CONTEXT))
        return throw_argument_error(vm, "ValueError", 1, "must be a valid flag value");
    Stream *stream = open_argument(vm, args, "rb", flags & FILE_USE_INCLUDE_PATH, 2);
    if (!stream)
        return VALUE_FALSE;

    String *text = stream_read_all(stream, STREAM_ALL);
    Array *lines = split_lines(stream, string_slice(text), flags);
    string_release(vm->cx, text);
    stream_release(stream);
    return value_array(lines);
}

static ssize_t put_text(Stream *stream, Value value)
{
    Vm *vm = stream->vm;
    String *text = value_to_string(vm->cx, value);
    ssize_t count = vm_threw(vm) ? -1 : stream_write(stream, string_slice(text));

    if (count >= 0 && count != text->length) {
        native_diagnose(vm, E_WARNING, "Only %zd of %u bytes written, possibly out of free disk space", count,
                        text->length);
        count = -1;
    }
    string_release(vm->cx, text);
    return count;
}

static ssize_t put_data(Stream *stream, Value data)
{
    size_t total = 0;

    if (data.tag == TAG_RESOURCE)
        return stream_of(data) && stream_copy(stream_of(data), stream, STREAM_ALL, &total) ? (ssize_t)total : -1;
    if (data.tag == TAG_OBJECT && !data.object->class->magic[MAGIC_TO_STRING])
        return -1;
    if (value_kind(data) != KIND_ARRAY)
        return put_text(stream, data);
    ARRAY_EACH (i, data.array) {
        ssize_t count = put_text(stream, value_deref(data.array->values[i]));
        if (count < 0)
            return -1;
        total += (size_t)count;
    }
    return (ssize_t)total;
}

NATIVE(file_put_contents)
{
    const char *path = args[0].string->data;
    bool locks = args[2].integer & LOCK_EX, appends = args[2].integer & FILE_APPEND;
    const char *mode = locks ? "cb" : "wb";
    ssize_t count = -1;

    if (args[1].tag == TAG_RESOURCE && !resource_data_argument(vm, args, 1, &stream_type))
        return VALUE_NULL;
    if (locks && !appends && strstr(path, "://") && strncasecmp(path, "file://", strlen("file://")) != 0)
        return native_diagnose(vm, E_WARNING, "Exclusive locks may only be set for regular files");
    Stream *stream = open_argument(vm, args, appends ? "ab" : mode, args[2].integer & FILE_USE_INCLUDE_PATH, 3);
    if (!stream)
        return VALUE_FALSE;
    if (locks && (stream_control(stream, CONTROL_LOCK, 0, 0) != CONTROL_DONE ||
                  stream_control(stream, CONTROL_LOCK, LOCK_EX, 0) != CONTROL_DONE)) {
        native_diagnose(vm, E_WARNING, "Exclusive locks are not supported for this stream");
    } else {
        if (locks && !appends)
            stream_control(stream, CONTROL_TRUNCATE, 0, 0);
        count = put_data(stream, args[1]);
    }
    stream_release(stream);
    return count < 0 ? VALUE_FALSE : value_int(count);
}

static bool fresh_status(Vm *vm, const String *path, int flags, Resource *context, struct stat *status)
{
    Request request = request_for(vm, path->data, context, 0);

    *status = (struct stat){0};
    return request.wrapper && request.wrapper->ops->stat && request.wrapper->ops->stat(&request, flags, status);
}

static bool may_copy(Vm *vm, const String *from, const String *to, Resource *context)
{
    struct stat source, target;

    if (!fresh_status(vm, from, 0, context, &source))
        return true;
    if (S_ISDIR(source.st_mode))
        return warn_about_path(vm, "", "The first argument to copy() function cannot be a directory");
    if (!fresh_status(vm, to, STAT_QUIET, context, &target))
        return true;
    if (S_ISDIR(target.st_mode))
        return warn_about_path(vm, "", "The second argument to copy() function cannot be a directory");
    if (source.st_ino && target.st_ino)
        return source.st_ino != target.st_ino || source.st_dev != target.st_dev;
    return !string_equal(from, to);
}

bool copy_file(Vm *vm, const String *from, const String *to, Resource *context)
{
    Stream *source = may_copy(vm, from, to, context) ? stream_open(vm, from, "rb", OPEN_REPORT_ERRORS, context) : NULL;
    Stream *target = source ? stream_open(vm, to, "wb", OPEN_REPORT_ERRORS, context) : NULL;
    size_t copied;
    bool succeeded = target && stream_copy(source, target, STREAM_ALL, &copied);

    if (source)
        stream_release(source);
    if (target)
        stream_release(target);
    return succeeded;
}

NATIVE(copy)
{
    Resource *context =
        path_argument(vm, args, 0) && path_argument(vm, args, 1) ? stream_context_argument(vm, args, 2) : NULL;
    return value_bool(context && copy_file(vm, args[0].string, args[1].string, context));
}
