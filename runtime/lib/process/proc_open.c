/* runtime/lib/process/proc_open.c: a child process with descriptors of the program's choosing. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/lib/process/spawn.h"
#include "runtime/lib/streams/kinds.h"
#include "runtime/lib/streams/wrapper.h"
#include "runtime/vm/output.h"
#include "value/convert.h"

typedef struct Process {
    pid_t child;
    String *command;
    Array *pipes;
    int status; /* as waitpid gave it */
    bool has_exited;
} Process;

/* One descriptor of the child. */
typedef struct Channel {
    int number;
    int theirs, ours; /* `ours` is -1 if the program keeps no end */
    const char *mode;
} Channel;

typedef struct Launch {
    Vm *vm;
    Arena arena;
    VEC(Channel) channels;
    VEC(char *) words, environment;
    int terminal, terminal_device; /* the two ends of the pseudo-terminal, or -1 */
} Launch;

static void close_pipes(Context *cx, Process *process)
{
    Array *pipes = process->pipes;

    process->pipes = array_empty();
    ARRAY_EACH (i, pipes) {
        Stream *stream = stream_of(pipes->values[i]);
        if (stream && !stream->busy)
            stream_close(stream);
    }
    array_release(cx, pipes);
}

static void free_process(Context *cx, Resource *resource)
{
    Process *process = resource->data;

    close_pipes(cx, process);
    if (!process->has_exited)
        waitpid(process->child, NULL, WNOHANG);
    string_release(cx, process->command);
    heap_free(&cx->heap, process, sizeof *process);
}

static const ResourceType process_type = {"process", free_process};

/* The text lasts as long as the launch. NULL after throwing. */
static char *text_of(Launch *launch, Value value, size_t *length)
{
    String *string = value_to_string(launch->vm->cx, value_deref(value));
    char *text = arena_text(&launch->arena, string_slice(string));

    *length = string->length;
    string_release(launch->vm->cx, string);
    return vm_threw(launch->vm) ? NULL : text;
}

static bool read_words(Launch *launch, const Array *words)
{
    Vm *vm = launch->vm;
    size_t length;

    if (!words->count)
        throw_argument_error(vm, "ValueError", 0, "must not be empty");
    ARRAY_EACH (i, words) {
        char *word = text_of(launch, words->values[i], &length);
        if (word && !length && !launch->words.count)
            throw_error(vm->cx, "ValueError", "First element must contain a non-empty program name");
        else if (word && strlen(word) != length)
            throw_error(vm->cx, "ValueError", "Command array element %u contains a null byte", launch->words.count + 1);
        if (vm_threw(vm))
            return false;
        VEC_PUSH(&launch->arena, launch->words, word);
    }
    VEC_PUSH(&launch->arena, launch->words, NULL);
    return !vm_threw(vm);
}

/* Variables with empty values are left out. */
static bool read_environment(Launch *launch, const Array *variables)
{
    size_t length;

    ARRAY_EACH (i, variables) {
        const String *name = array_key_at(variables, i).string;
        char *value = text_of(launch, variables->values[i], &length);
        if (!value)
            return false;
        if (length)
            VEC_PUSH(&launch->arena, launch->environment,
                     name && name->length ? arena_format(&launch->arena, "%s=%s", name->data, value) : value);
    }
    VEC_PUSH(&launch->arena, launch->environment, NULL);
    return true;
}

/* NULL after throwing. */
static const char *spec_text(Launch *launch, const Array *spec, int64_t index, const char *what)
{
    const Value *value = array_find_index(spec, index);
    size_t length;

    if (!value)
        throw_error(launch->vm->cx, "ValueError", "Missing %s", what);
    return value ? text_of(launch, *value, &length) : NULL;
}

static int private_copy(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

static bool connect_stream(Stream *stream, Channel *channel)
{
    int descriptor = stream_descriptor(stream, false);

    channel->theirs = descriptor < 0 ? -1 : private_copy(descriptor);
    return descriptor >= 0;
}

static bool connect_pipe(Launch *launch, const Array *spec, Channel *channel)
{
    const char *mode = spec_text(launch, spec, 1, "mode parameter for 'pipe'");
    int ends[2];

    if (mode && pipe2(ends, O_CLOEXEC) == 0)
        *channel = mode[0] == 'w' ? (Channel){channel->number, ends[1], ends[0], "r"}
                                  : (Channel){channel->number, ends[0], ends[1], "w"};
    return mode != NULL;
}

static bool connect_file(Launch *launch, const Array *spec, Channel *channel)
{
    Vm *vm = launch->vm;
    const char *name = spec_text(launch, spec, 1, "file name parameter for 'file'");
    const char *mode = name ? spec_text(launch, spec, 2, "mode parameter for 'file'") : NULL;
    if (!mode)
        return false;

    String *path = string_new(vm->cx, slice_of(name));
    Stream *stream = stream_open(vm, path, mode, OPEN_REPORT_ERRORS, NULL);
    bool succeeded = stream && connect_stream(stream, channel);
    if (stream)
        stream_release(stream);
    string_release(vm->cx, path);
    return succeeded;
}

static bool connect_redirect(Launch *launch, const Array *spec, Channel *channel)
{
    Vm *vm = launch->vm;
    const Value *given = array_find_index(spec, 1);
    Value target = given ? value_deref(*given) : VALUE_UNINIT;

    if (!given)
        throw_error(vm->cx, "ValueError", "Missing redirection target");
    else if (target.tag != KIND_INT)
        throw_error(vm->cx, "TypeError", "Redirection target must be of type int, %s given",
                    value_name(vm->cx, target));
    if (vm_threw(vm))
        return false;

    int source = target.integer == STDOUT_FILENO || target.integer == STDERR_FILENO ? (int)target.integer : -1;
    VEC_EACH (earlier, launch->channels)
        source = earlier->number == target.integer ? earlier->theirs : source;
    if (source < 0)
        return warn_about_path(vm, "", "Redirection target %" PRId64 " not found", target.integer);
    channel->theirs = private_copy(source);
    return true;
}

static void connect_terminal(Launch *launch, Channel *channel)
{
    char name[PATH_MAX];

    if (launch->terminal < 0) {
        launch->terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
        if (unlockpt(launch->terminal) == 0 && ptsname_r(launch->terminal, name, sizeof name) == 0)
            launch->terminal_device = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
    }
    if (launch->terminal_device >= 0)
        *channel =
            (Channel){channel->number, private_copy(launch->terminal_device), private_copy(launch->terminal), "r+"};
}

/* False after a report. Where the system refuses, `theirs` stays -1 instead. */
static bool connect_spec(Launch *launch, const Array *spec, Channel *channel)
{
    const char *kind = spec_text(launch, spec, 0, "handle qualifier");
    int ends[2];

    if (!kind)
        return false;
    if (strcmp(kind, "pipe") == 0)
        return connect_pipe(launch, spec, channel);
    if (strcmp(kind, "file") == 0)
        return connect_file(launch, spec, channel);
    if (strcmp(kind, "redirect") == 0)
        return connect_redirect(launch, spec, channel);
    if (strcmp(kind, "null") == 0)
        channel->theirs = open("/dev/null", O_RDWR | O_CLOEXEC);
    else if (strcmp(kind, "pty") == 0)
        connect_terminal(launch, channel);
    else if (strcmp(kind, "socket") != 0)
        return warn_about_path(launch->vm, "", "%s is not a valid descriptor spec/mode", kind);
    else if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0)
        *channel = (Channel){channel->number, ends[0], ends[1], "r+"};
    return true;
}

static bool add_channel(Launch *launch, Key key, Value spec)
{
    Vm *vm = launch->vm;
    Channel channel = {(int)key.index, -1, -1, NULL};
    bool succeeded = false;

    if (key.string)
        throw_argument_error(vm, "ValueError", 1, "must be an integer indexed array only");
    else if (stream_of(spec))
        succeeded = connect_stream(stream_of(spec), &channel);
    else if (spec.tag == TAG_RESOURCE)
        throw_error(vm->cx, "TypeError", "proc_open(): supplied resource is not a valid stream resource");
    else if (value_kind(spec) == KIND_ARRAY)
        succeeded = connect_spec(launch, spec.array, &channel);
    else
        throw_argument_error(vm, "ValueError", 1, "must only contain arrays and streams");
    if (succeeded && channel.theirs < 0)
        return warn_about_path(vm, "", "Unable to set up descriptor %d: %s", channel.number, strerror(errno));
    if (succeeded)
        VEC_PUSH(&launch->arena, launch->channels, channel);
    return succeeded;
}

static bool read_arguments(Launch *launch, const Value *args)
{
    if (value_kind(args[0]) == KIND_ARRAY && !read_words(launch, args[0].array))
        return false;
    if (args[4].tag != KIND_NULL && !read_environment(launch, args[4].array))
        return false;
    ARRAY_EACH (i, args[1].array) {
        Value spec = value_dup(value_deref(args[1].array->values[i]));
        bool is_added = add_channel(launch, array_key_at(args[1].array, i), spec);
        value_release(launch->vm->cx, spec);
        if (!is_added)
            return false;
    }
    return true;
}

static pid_t start_child(Launch *launch, const Value *args)
{
    posix_spawn_file_actions_t actions;
    int highest = 0;

    posix_spawn_file_actions_init(&actions);
    VEC_EACH (channel, launch->channels)
        highest = MAX(highest, MIN(channel->number, INT_MAX - 1));
    VEC_EACH (channel, launch->channels) {
        /* Above every target, so that placing one descriptor cannot overwrite another. */
        int moved = fcntl(channel->theirs, F_DUPFD_CLOEXEC, highest + 1);
        if (moved >= 0) {
            close(channel->theirs);
            channel->theirs = moved;
        }
        posix_spawn_file_actions_adddup2(&actions, channel->theirs, channel->number);
    }
    /* PHP ignores a directory that cannot be entered. */
    if (args[3].tag != KIND_NULL && access(args[3].string->data, X_OK) == 0)
        posix_spawn_file_actions_addchdir_np(&actions, args[3].string->data);
    pid_t child = launch->words.count
                      ? spawn_program(launch->vm, launch->words.items, &actions, launch->environment.items)
                      : spawn_shell(launch->vm, args[0].string->data, &actions, launch->environment.items);
    /* PHP finds this out in the child, so the program still gets a process. */
    if (child < 0) {
        warn_about_path(launch->vm, "", "Exec failed: %s", strerror(errno));
        child = spawn_shell(launch->vm, "exit 127", &actions, NULL);
    }
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

static Value process_new(Launch *launch, const Value *args, pid_t child)
{
    Vm *vm = launch->vm;
    Process *process = heap_alloc(&vm->cx->heap, sizeof *process);

    *process = (Process){.child = child,
                         .command = launch->words.count ? string_new(vm->cx, slice_of(launch->words.items[0]))
                                                        : string_dup(args[0].string),
                         .pipes = array_new(vm->cx, 0)};
    VEC_EACH (channel, launch->channels) {
        if (channel->ours >= 0)
            array_set_take(vm->cx, process->pipes, key_index(channel->number),
                           stream_value_take(descriptor_stream_new(vm, channel->ours, channel->mode)));
    }
    native_assign_take(vm, args[2], value_array(array_dup(process->pipes)));
    return value_resource(stream_resource_new(vm, &process_type, process));
}

NATIVE(proc_open)
{
    Launch launch = {.vm = vm, .terminal = -1, .terminal_device = -1};
    pid_t child = read_arguments(&launch, args) ? start_child(&launch, args) : -1;

    VEC_EACH (channel, launch.channels) {
        close(channel->theirs);
        if (child < 0 && channel->ours >= 0)
            close(channel->ours);
    }
    if (launch.terminal >= 0)
        close(launch.terminal);
    if (launch.terminal_device >= 0)
        close(launch.terminal_device);
    Value result = child < 0 ? VALUE_FALSE : process_new(&launch, args, child);
    arena_free(&launch.arena);
    return result;
}

NATIVE(proc_close)
{
    Process *process = resource_data_argument(vm, args, 0, &process_type);
    if (!process)
        return VALUE_NULL;

    /* Closing a pipe may run a filter, which must find the process closed. */
    args[0].resource->type = NULL;
    close_pipes(vm->cx, process);
    int status = process->has_exited ? WEXITSTATUS(process->status) : child_wait(vm, process->child);
    process->has_exited = true;
    free_process(vm->cx, args[0].resource);
    return value_int(status);
}

NATIVE(proc_terminate)
{
    const Process *process = resource_data_argument(vm, args, 0, &process_type);

    output_sync(vm);
    return value_bool(process && !process->has_exited && kill(process->child, (int)args[1].integer) == 0);
}

NATIVE(proc_get_status)
{
    Process *process = resource_data_argument(vm, args, 0, &process_type);
    Context *cx = vm->cx;
    if (!process)
        return VALUE_NULL;

    output_sync(vm);
    pid_t changed =
        process->has_exited ? process->child : waitpid(process->child, &process->status, WNOHANG | WUNTRACED);
    int status = process->status;
    bool is_signaled = changed > 0 && WIFSIGNALED(status), is_stopped = changed > 0 && WIFSTOPPED(status);
    process->has_exited = changed > 0 && WIFEXITED(status);

    Array *facts = array_new_map(cx, 0);
    array_set_field_take(cx, facts, "command", value_string(string_dup(process->command)));
    array_set_field_take(cx, facts, "pid", value_int(process->child));
    array_set_field_take(cx, facts, "cached", value_bool(process->has_exited));
    array_set_field_take(cx, facts, "running", value_bool(changed == 0 || is_stopped));
    array_set_field_take(cx, facts, "signaled", value_bool(is_signaled));
    array_set_field_take(cx, facts, "stopped", value_bool(is_stopped));
    array_set_field_take(cx, facts, "exitcode", value_int(process->has_exited ? WEXITSTATUS(status) : -1));
    array_set_field_take(cx, facts, "termsig", value_int(is_signaled ? WTERMSIG(status) : 0));
    array_set_field_take(cx, facts, "stopsig", value_int(is_stopped ? WSTOPSIG(status) : 0));
    return value_array(facts);
}
