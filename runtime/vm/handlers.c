#include "runtime/vm/handlers.h"

#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "runtime/vm/output.h"
#include "runtime/vm/settings.h"

static const Module handlers_module = {.size = sizeof(Handlers), .is_at_rest = module_always_rests};

Handlers *vm_handlers(Vm *vm)
{
    return vm_module(vm, &handlers_module);
}

Handler handler_dup(Handler handler)
{
    value_dup(handler.value);
    value_dup(handler.callable.self);
    return handler;
}

void handler_release(Vm *vm, Handler *handler)
{
    callable_release(vm, &handler->callable);
    value_release(vm->cx, handler->value);
}

void handler_push_take(Vm *vm, HandlerStack *stack, Handler handler)
{
    VEC_PUSH(&vm->arena, stack->saved, stack->current);
    stack->current = handler;
}

void handler_pop(Vm *vm, HandlerStack *stack)
{
    Handler old = stack->current;

    stack->current = stack->saved.count ? VEC_POP(stack->saved) : (Handler){0};
    handler_release(vm, &old);
}

void last_error_clear(Vm *vm)
{
    LastError *place = &vm_handlers(vm)->last_error;
    LastError last = *place;

    *place = (LastError){0};
    if (!last.message)
        return;
    string_release(vm->cx, last.message);
    string_release(vm->cx, last.file);
    if (last.trace)
        array_release(vm->cx, last.trace);
}

static int open_log(Vm *vm)
{
    const String *path = setting_peek(vm, "error_log");
    mode_t mode = (mode_t)strtol(setting_peek(vm, "error_log_mode")->data, NULL, 8);

    return path ? open(path->data, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, mode) : -1;
}

static void append_timestamp(Buffer *line)
{
    time_t now = time(NULL);
    struct tm parts;

    gmtime_r(&now, &parts);
    buffer_format(line, "[%02d-%.3s-%d %02d:%02d:%02d UTC] ", parts.tm_mday,
                  &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * (size_t)parts.tm_mon], parts.tm_year + 1900,
                  parts.tm_hour, parts.tm_min, parts.tm_sec);
}

void error_log_write(Vm *vm, Slice message)
{
    output_sync(vm);
    int file = open_log(vm);
    Buffer line = {0};

    if (file >= 0)
        append_timestamp(&line);
    buffer_append(&line, message);
    buffer_append_byte(&line, '\n');
    file_write_all(file >= 0 ? file : STDERR_FILENO, buffer_slice(&line));
    buffer_free(&line);
    if (file >= 0)
        close(file);
}
