/* runtime/lib/streams/functions.c: the builtins that open, read, write and close a stream. */
#include <inttypes.h>

#include "runtime/lib/streams/context.h"
#include "runtime/lib/streams/stream.h"
#include "runtime/lib/strings/csv.h"
#include "runtime/lib/strings/format.h"
#include "runtime/lib/strings/scan.h"

enum {
    DEFAULT_RECORD_LIMIT = 8192
};

static Value string_or_false(const String *string)
{
    return string ? value_string(string) : VALUE_FALSE;
}

static Value count_or_false(ssize_t count)
{
    return count < 0 ? VALUE_FALSE : value_int(count);
}

NATIVE(fopen)
{
    Resource *context = path_argument(vm, args, 0) ? stream_context_argument(vm, args, 3) : NULL;
    int flags = OPEN_REPORT_ERRORS | (args[2].tag == KIND_TRUE ? OPEN_USE_PATH : 0);

    return stream_value_take(context ? stream_open(vm, args[0].string, args[1].string->data, flags, context) : NULL);
}

NATIVE(fclose)
{
    Stream *stream = stream_argument(vm, args, 0);

    if (!stream)
        return VALUE_NULL;
    if (stream->busy || stream->ops->next_entry)
        return native_diagnose(vm, E_WARNING, "cannot close the provided stream, as it must not be manually closed");
    stream_close(stream);
    return VALUE_TRUE;
}

NATIVE(feof)
{
    Stream *stream = stream_argument(vm, args, 0);
    return value_bool(stream && stream_at_end(stream));
}

NATIVE(fread)
{
    Stream *stream = stream_argument(vm, args, 0);

    if (stream && args[1].integer < 1)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than 0");
    return string_or_false(stream ? stream_read_string(stream, (size_t)args[1].integer) : NULL);
}

NATIVE(fgetc)
{
    Stream *stream = stream_argument(vm, args, 0);
    char byte;

    return stream && stream_read(stream, &byte, 1) > 0 ? value_string(string_of_byte((uint8_t)byte)) : VALUE_FALSE;
}

NATIVE(fgets)
{
    Stream *stream = stream_argument(vm, args, 0);
    bool has_limit = args[1].tag == KIND_INT;

    if (stream && has_limit && args[1].integer < 1)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than 0");
    return string_or_false(stream ? stream_read_line(stream, has_limit ? (size_t)args[1].integer - 1 : STREAM_ALL)
                                  : NULL);
}

NATIVE(stream_get_line)
{
    Stream *stream = stream_argument(vm, args, 0);
    size_t limit = args[1].integer ? (size_t)args[1].integer : DEFAULT_RECORD_LIMIT;

    if (stream && args[1].integer < 0)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than or equal to 0");
    return string_or_false(stream ? stream_read_record(stream, limit, string_slice(args[2].string)) : NULL);
}

NATIVE(fscanf)
{
    if (!resource_argument(vm, args, 0))
        return VALUE_NULL;
    if (!stream_of(args[0]))
        return throw_error(vm->cx, "TypeError", "fscanf(): supplied resource is not a valid File-Handle resource");

    String *line = stream_read_line(stream_of(args[0]), STREAM_ALL);
    if (!line)
        return VALUE_FALSE;
    Value result = scan_text(vm, line, args[1].string, args + 2, native_argc(args) - 2);
    string_release(vm->cx, line);
    return result;
}

NATIVE(stream_get_contents)
{
    Stream *stream = stream_argument(vm, args, 0);
    int64_t limit = args[1].tag == KIND_INT ? args[1].integer : -1, offset = args[2].integer;

    if (!stream)
        return VALUE_NULL;
    if (limit < -1)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than or equal to -1");
    if (offset >= 0 && offset != stream->position) {
        /* A relative move works even on a pipe. */
        bool is_ahead = stream->position >= 0 && offset > stream->position;
        if (!stream_seek(stream, is_ahead ? offset - stream->position : offset, is_ahead ? SEEK_CUR : SEEK_SET))
            return native_diagnose(vm, E_WARNING, "Failed to seek to position %" PRId64 " in the stream", offset);
    }
    return value_string(limit ? stream_read_all(stream, (size_t)limit) : string_empty());
}

NATIVE(stream_copy_to_stream)
{
    Stream *from = stream_argument(vm, args, 0), *to = from ? stream_argument(vm, args, 1) : NULL;
    size_t copied;

    if (!to)
        return VALUE_NULL;
    from->busy++, to->busy++;
    bool is_placed = args[3].integer <= 0 || stream_seek(from, args[3].integer, SEEK_SET);
    bool succeeded =
        is_placed && stream_copy(from, to, args[2].tag == KIND_INT ? (size_t)args[2].integer : STREAM_ALL, &copied);
    from->busy--, to->busy--;
    if (!is_placed)
        native_diagnose(vm, E_WARNING, "Failed to seek to position %" PRId64 " in the stream", args[3].integer);
    return succeeded ? value_int((int64_t)copied) : VALUE_FALSE;
}

NATIVE(fpassthru)
{
    Stream *stream = stream_argument(vm, args, 0);
    return stream ? value_int(stream_pass_through(stream)) : VALUE_NULL;
}

NATIVE(fwrite)
{
    Stream *stream = stream_argument(vm, args, 0);
    Slice bytes = string_slice(args[1].string);

    if (args[2].tag == KIND_INT)
        bytes.length = MIN(bytes.length, (size_t)MAX(args[2].integer, 0));
    return stream ? count_or_false(stream_write(stream, bytes)) : VALUE_NULL;
}

/* The stream is looked up afresh, since making the text may have run code that closed it. */
static ssize_t write_text_take(Vm *vm, const Value *args, String *text)
{
    Stream *stream = text && !vm_threw(vm) ? stream_argument(vm, args, 0) : NULL;
    ssize_t count = stream ? stream_write(stream, string_slice(text)) : -1;

    if (text)
        string_release(vm->cx, text);
    return count;
}

static Value print_take(Vm *vm, const Value *args, String *text)
{
    int64_t length = text ? text->length : 0;

    write_text_take(vm, args, text);
    return value_int(length);
}

NATIVE(fprintf)
{
    return stream_argument(vm, args, 0) ? print_take(vm, args, format_arguments(vm, args, 1)) : VALUE_NULL;
}

NATIVE(vfprintf)
{
    return stream_argument(vm, args, 0) ? print_take(vm, args, format_array(vm, args[1].string, args[2].array))
                                        : VALUE_NULL;
}

NATIVE(fputcsv)
{
    CsvDialect dialect;

    if (!stream_argument(vm, args, 0) || !csv_dialect_from_arguments(vm, args, 2, &dialect))
        return VALUE_NULL;
    return count_or_false(
        write_text_take(vm, args, csv_write(vm, args[1].array, dialect, string_slice(args[5].string))));
}

String *stream_next_line(UNUSED Vm *vm, void *stream)
{
    return stream_read_line(stream, STREAM_ALL);
}

NATIVE(fgetcsv)
{
    int64_t limit = args[1].tag == KIND_INT ? args[1].integer : 0;
    CsvDialect dialect;

    if (!stream_argument(vm, args, 0) || !csv_dialect_from_arguments(vm, args, 2, &dialect))
        return VALUE_NULL;
    if (limit < 0 || limit == INT64_MAX)
        return throw_argument_error(vm, "ValueError", 1, "must be between 0 and %" PRId64, INT64_MAX - 1);

    Stream *stream = stream_argument(vm, args, 0);
    String *line = stream ? stream_read_line(stream, limit ? (size_t)limit : STREAM_ALL) : NULL;
    if (!line)
        return VALUE_FALSE;
    Array *fields = csv_read(vm, string_slice(line), dialect, stream_next_line, stream);
    string_release(vm->cx, line);
    return value_array(fields);
}

NATIVE(fflush)
{
    Stream *stream = stream_argument(vm, args, 0);
    return value_bool(stream && stream_flush(stream));
}

NATIVE(ftell)
{
    const Stream *stream = stream_argument(vm, args, 0);
    return stream ? count_or_false(stream->position) : VALUE_NULL;
}

NATIVE(fseek)
{
    Stream *stream = stream_argument(vm, args, 0);
    return value_int(stream && stream_seek(stream, args[1].integer, (int)args[2].integer) ? 0 : -1);
}

NATIVE(rewind)
{
    Stream *stream = stream_argument(vm, args, 0);
    return value_bool(stream && stream_seek(stream, 0, SEEK_SET));
}
