/* runtime/lib/core/errors.c: raising diagnostics, handling them, and looking at the call stack. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/handlers.h"
#include "runtime/vm/native.h"
#include "runtime/vm/output.h"
#include "runtime/vm/settings.h"

NATIVE(error_reporting)
{
    int old = vm->error_reporting;

    if (args[0].tag == KIND_INT && args[0].integer != old) {
        String *text = string_from_int(vm->cx, args[0].integer);
        setting_change(vm, SLICE("error_reporting"), text);
        string_release(vm->cx, text);
    }
    return value_int(old);
}

NATIVE(trigger_error)
{
    int64_t level = args[1].integer;

    if (level != E_USER_ERROR && level != E_USER_WARNING && level != E_USER_NOTICE && level != E_USER_DEPRECATED)
        return throw_argument_error(vm, "ValueError", 1,
                                    "must be one of E_USER_ERROR, E_USER_WARNING, E_USER_NOTICE, or E_USER_DEPRECATED");
    if (level == E_USER_ERROR)
        diagnose(vm->cx, E_DEPRECATED,
                 "Passing E_USER_ERROR to trigger_error() is deprecated since 8.4, throw an exception or call exit "
                 "with a string message instead");
    if (!vm_threw(vm))
        errors_diagnose(vm->cx, (ErrorLevel)level, args[0].string);
    return VALUE_TRUE;
}

static Value current_handler(const HandlerStack *stack)
{
    return stack->current.callable.function ? value_dup(stack->current.value) : VALUE_NULL;
}

static Value set_handler(Vm *vm, HandlerStack *stack, const Value *args, int levels)
{
    Handler handler = {.levels = levels};

    if (args[0].tag != KIND_NULL) {
        if (!callable_from_argument(vm, args, 0, &handler.callable))
            return VALUE_NULL;
        handler.value = value_dup(args[0]);
    }
    Value old = current_handler(stack);
    handler_push_take(vm, stack, handler);
    return old;
}

NATIVE(set_error_handler)
{
    return set_handler(vm, &vm_handlers(vm)->errors, args, (int)args[1].integer);
}

NATIVE(restore_error_handler)
{
    handler_pop(vm, &vm_handlers(vm)->errors);
    return VALUE_TRUE;
}

NATIVE(get_error_handler)
{
    return current_handler(&vm_handlers(vm)->errors);
}

NATIVE(set_exception_handler)
{
    return set_handler(vm, &vm_handlers(vm)->exceptions, args, 0);
}

NATIVE(restore_exception_handler)
{
    handler_pop(vm, &vm_handlers(vm)->exceptions);
    return VALUE_TRUE;
}

NATIVE(get_exception_handler)
{
    return current_handler(&vm_handlers(vm)->exceptions);
}

NATIVE(error_get_last)
{
    const LastError *last = &vm_handlers(vm)->last_error;
    if (!last->message)
        return VALUE_NULL;

    Array *fields = array_new_map(vm->cx, 5);
    array_set_field_take(vm->cx, fields, "type", value_int(last->level));
    array_set_field_take(vm->cx, fields, "message", value_string(string_dup(last->message)));
    array_set_field_take(vm->cx, fields, "file", value_string(string_dup(last->file)));
    array_set_field_take(vm->cx, fields, "line", value_int(last->line));
    if (last->trace)
        array_set_field_take(vm->cx, fields, "trace", value_array(array_dup(last->trace)));
    return value_array(fields);
}

NATIVE(error_clear_last)
{
    last_error_clear(vm);
    return VALUE_NULL;
}

typedef enum LogDestination {
    LOG_TO_MAIL = 1,
    LOG_TO_SOCKET,
    LOG_TO_FILE,
    LOG_TO_STDERR
} LogDestination;

static bool append_to_file(Vm *vm, const char *path, Slice message)
{
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) {
        diagnose(vm->cx, E_WARNING, "error_log(%s): Failed to open stream: %s", path, strerror(errno));
        return false;
    }
    bool written = file_write_all(file, message);
    close(file);
    return written;
}

NATIVE(error_log)
{
    Slice message = string_slice(args[0].string);
    const String *destination = args[2].tag == KIND_NULL ? string_empty() : args[2].string;

    if (strlen(destination->data) != destination->length)
        return throw_argument_error(vm, "ValueError", 2, "must not contain any null bytes");
    output_sync(vm);
    switch (args[1].integer) {
    case LOG_TO_MAIL: return native_diagnose(vm, E_WARNING, "Kiln does not send mail");
    case LOG_TO_SOCKET: return throw_error(vm->cx, "ValueError", "TCP/IP option is not available for error logging");
    case LOG_TO_FILE:
        if (!destination->length)
            return throw_error(vm->cx, "ValueError", "Path must not be empty");
        return value_bool(append_to_file(vm, destination->data, message));
    case LOG_TO_STDERR:
        return value_bool(file_write_all(STDERR_FILENO, message) && file_write_all(STDERR_FILENO, SLICE("\n")));
    default: error_log_write(vm, message); return VALUE_TRUE;
    }
}

static Array *trace_from_caller(Vm *vm, const Value *args, uint32_t options)
{
    if (args[1].integer < 0)
        return array_empty();
    return backtrace_capture(vm, native_frame(args)->caller, options, (size_t)args[1].integer);
}

NATIVE(debug_backtrace)
{
    return value_array(trace_from_caller(vm, args, (uint32_t)args[0].integer));
}

NATIVE(debug_print_backtrace)
{
    Array *trace = trace_from_caller(vm, args, (uint32_t)args[0].integer & BACKTRACE_IGNORE_ARGS);
    StringBuilder out = {.cx = vm->cx};

    backtrace_format(vm, &out, trace, false);
    output_write(vm, builder_slice(&out));
    builder_discard(&out);
    array_release(vm->cx, trace);
    return VALUE_NULL;
}

NATIVE(raise_diagnostic)
{
    errors_diagnose(vm->cx, (ErrorLevel)args[0].integer, args[1].string);
    return VALUE_NULL;
}
