/* runtime/lib/process/shell.c: running a line of the shell through a pipe, and quoting for one. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <wchar.h>

#include "runtime/lib/process/spawn.h"
#include "runtime/lib/streams/kinds.h"
#include "runtime/lib/streams/wrapper.h"
#include "runtime/lib/strings/locale.h"
#include "runtime/vm/output.h"

/* NULL with errno set. */
static Stream *open_command(Vm *vm, const char *command, const char *mode)
{
    int ends[2], theirs = mode[0] == 'r' ? STDOUT_FILENO : STDIN_FILENO;
    posix_spawn_file_actions_t actions;

    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[theirs], theirs);
    pid_t child = spawn_shell(vm, command, &actions, NULL);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[theirs]);
    if (child < 0) {
        close(ends[!theirs]);
        return NULL;
    }
    Stream *stream = descriptor_stream_new(vm, ends[!theirs], mode);
    stream->child = child;
    stream->position = 0;
    return stream;
}

NATIVE(popen)
{
    const char *mode = args[1].string->data;

    if (!path_argument(vm, args, 0))
        return VALUE_NULL;
    if (args[1].string->length > 2 ||
        (mode[0] && ((mode[0] != 'r' && mode[0] != 'w') || (mode[1] && !strchr("be", mode[1])))))
        return throw_argument_error(vm, "ValueError", 1, "must be one of \"r\", \"rb\", \"w\", or \"wb\"");

    errno = EINVAL;
    Stream *stream = mode[0] ? open_command(vm, args[0].string->data, mode) : NULL;
    if (!stream) {
        const char *reason = strerror(errno);
        String *both = string_format(vm->cx, "%s,%s", args[0].string->data, mode);
        warn_about_path(vm, both->data, "%s", reason);
        string_release(vm->cx, both);
    }
    return stream_value_take(stream);
}

NATIVE(pclose)
{
    Stream *stream = stream_argument(vm, args, 0);
    return value_int(stream && !stream->busy ? stream_close(stream) : -1);
}

/* Starts the command in the first argument, to read its output. */
static Stream *start_command(Vm *vm, const Value *args)
{
    if (!args[0].string->length)
        throw_argument_error(vm, "ValueError", 0, "must not be empty");
    if (vm_threw(vm) || !path_argument(vm, args, 0))
        return NULL;

    Stream *stream = open_command(vm, args[0].string->data, "rb");
    if (!stream)
        native_diagnose(vm, E_WARNING, "Unable to fork [%s]", args[0].string->data);
    return stream;
}

static void finish_command(Stream *stream, Value status_parameter)
{
    Vm *vm = stream->vm;
    Value resource = value_resource(stream->resource);

    native_assign_take(vm, status_parameter, value_int(stream_close(stream)));
    value_release(vm->cx, resource);
}

/* Returns the last line. `lines` is an array that gets each line, or NULL to print them instead. */
static Value read_lines(Stream *stream, Value *lines)
{
    Context *cx = stream->vm->cx;
    Value last = value_string(string_empty());

    for (String *line; (line = stream_read_line(stream, STREAM_ALL)); string_release(cx, line)) {
        Slice text = string_slice(line);
        if (!lines)
            output_write(stream->vm, text);
        while (text.length && isspace((uint8_t)text.data[text.length - 1]))
            text.length--;
        value_replace_take(cx, &last, value_text(cx, text));
        if (lines)
            array_append_take(cx, place_writable_array(cx, lines), value_dup(last));
    }
    return last;
}

NATIVE(exec)
{
    Stream *stream = start_command(vm, args);
    if (!stream)
        return VALUE_FALSE;

    Value given = value_deref(args[1]), fresh = value_array(array_empty());
    bool appends = args[1].tag == TAG_REF && value_kind(given) == KIND_ARRAY;
    Value last = read_lines(stream, appends ? &args[1].ref->value : &fresh);
    if (!appends)
        native_assign_take(vm, args[1], fresh);
    finish_command(stream, args[2]);
    return last;
}

NATIVE(system)
{
    Stream *stream = start_command(vm, args);
    if (!stream)
        return VALUE_FALSE;

    Value last = read_lines(stream, NULL);
    finish_command(stream, args[1]);
    return last;
}

NATIVE(passthru)
{
    Stream *stream = start_command(vm, args);
    if (!stream)
        return VALUE_FALSE;

    stream_pass_through(stream);
    finish_command(stream, args[1]);
    return VALUE_NULL;
}

NATIVE(shell_exec)
{
    Stream *stream = start_command(vm, args);
    if (!stream)
        return VALUE_FALSE;

    String *output = stream_read_all(stream, STREAM_ALL);
    stream_release(stream);
    if (output->length)
        return value_string(output);
    string_release(vm->cx, output);
    return VALUE_NULL;
}

/* Copies a character of several bytes, and drops a byte that starts none. Returns how many bytes that was, or 0 for a
 * character of one byte. */
static size_t pass_wide_character(Vm *vm, StringBuilder *out, Slice text)
{
    if ((uint8_t)text.data[0] < 0x80)
        return 0;

    locale_t outer = uselocale(locale_peek(vm));
    size_t length = mbrlen(text.data, text.length, &(mbstate_t){0});
    uselocale(outer);
    if (length > text.length)
        return 1;
    if (length > 1)
        builder_append(out, (Slice){text.data, length});
    return length > 1 ? length : 0;
}

NATIVE(escapeshellarg)
{
    StringBuilder out = {.cx = vm->cx};

    if (!path_argument(vm, args, 0))
        return VALUE_NULL;
    builder_append_byte(&out, '\'');
    for (Slice rest = string_slice(args[0].string); rest.length;) {
        size_t wide = pass_wide_character(vm, &out, rest);
        if (!wide)
            builder_append(&out, rest.data[0] == '\'' ? SLICE("'\\''") : (Slice){rest.data, 1});
        rest = slice_from(rest, MAX(wide, 1));
    }
    builder_append_byte(&out, '\'');
    return value_string(builder_finish(&out));
}

NATIVE(escapeshellcmd)
{
    StringBuilder out = {.cx = vm->cx};
    char open_quote = '\0';

    if (!path_argument(vm, args, 0))
        return VALUE_NULL;
    for (Slice rest = string_slice(args[0].string); rest.length;) {
        size_t wide = pass_wide_character(vm, &out, rest);
        char byte = rest.data[0];
        /* Quotes that pair up stay as they are. */
        if (byte == open_quote)
            open_quote = '\0';
        else if (!open_quote && (byte == '"' || byte == '\'') && strchr(rest.data + 1, byte))
            open_quote = byte;
        else if (!wide && strchr("\"'#&;`|*?~<>^()[]{}$\\\n\xff", byte))
            builder_append_byte(&out, '\\');
        if (!wide)
            builder_append_byte(&out, byte);
        rest = slice_from(rest, MAX(wide, 1));
    }
    return value_string(builder_finish(&out));
}
