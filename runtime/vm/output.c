/* Output passes down the stack of buffers to standard output. PHP writes that at once; Kiln holds it back, unless it
 * is a terminal, until there is a good amount or something else could show the difference (output_sync).
 */
#include "runtime/vm/output.h"
#include "runtime/vm/output_start.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "runtime/vm/native.h"
#include "runtime/vm/output_buffer.h"

enum {
    HELD_CAPACITY = 64 << 10,
    PHP_PAGE = 4096,
    PHP_DEFAULT_SIZE = 16384,
    FATAL_STATUS = 255
};

typedef enum Destination {
    DESTINATION_UNKNOWN,  /* nothing has been written yet */
    DESTINATION_TERMINAL, /* or a host: either gets each piece at once */
    DESTINATION_OTHER,
    DESTINATION_CLOSED
} Destination;

typedef struct Output {
    OutputBuffer *top;
    OutputBuffer *running; /* whose handler is being called */
    bool handler_printed;
    Destination destination;
    CodePlace origin;      /* of the first byte that left the buffers */
    Callable before_start; /* with no function if there is none */
    char *held;
    size_t held_length, held_room; /* there is no room unless the destination is DESTINATION_OTHER */
} Output;

void output_start(Vm *vm)
{
    vm->output = ARENA_NEW(&vm->arena, Output);
}

void output_stop(Vm *vm)
{
    output_sync(vm);
    free(vm->output->held);
}

/* As on PHP, a program whose reader has gone stops quietly, and its shutdown functions still run. */
static void send(Vm *vm, Slice text)
{
    Output *output = vm->output;

    if (vm->options.write) {
        vm->options.write(vm->options.host, text);
        return;
    }
    if (output->destination == DESTINATION_CLOSED || file_write_all(STDOUT_FILENO, text))
        return;
    output->destination = DESTINATION_CLOSED;
    output->held_room = 0;
    vm->exit_status = FATAL_STATUS;
    if (vm->fatal_exit)
        vm_abandon(vm);
}

void output_sync(Vm *vm)
{
    Output *output = vm->output;
    Slice text = {output->held, output->held_length};

    output->held_room += output->held_length;
    output->held_length = 0;
    if (text.length)
        send(vm, text);
}

static void hold(Output *output, Slice text)
{
    memcpy(output->held + output->held_length, text.data, text.length);
    output->held_length += text.length;
    output->held_room -= text.length;
}

bool output_has_started(const Vm *vm, CodePlace *origin)
{
    *origin = vm->output->origin;
    return vm->output->destination != DESTINATION_UNKNOWN;
}

bool output_is_closed(const Vm *vm)
{
    return vm->output->destination == DESTINATION_CLOSED;
}

void output_before_start_take(Vm *vm, Callable callback)
{
    Callable old = vm->output->before_start;

    vm->output->before_start = callback;
    callable_release(vm, &old);
}

void output_announce_start(Vm *vm)
{
    Callable callback = vm->output->before_start;

    if (!callback.function)
        return;
    vm->output->before_start = (Callable){0};
    value_release(vm->cx, vm_call(vm, &callback, NULL, 0));
    callable_release(vm, &callback);
}

static NOINLINE void write_unbuffered_slowly(Vm *vm, Slice text)
{
    Output *output = vm->output;

    if (output->destination == DESTINATION_UNKNOWN && !output->origin.file) {
        output->origin = vm_current_place(vm);
        output_announce_start(vm);
    }
    if (output->destination == DESTINATION_UNKNOWN) {
        output->destination = vm->options.write || isatty(STDOUT_FILENO) ? DESTINATION_TERMINAL : DESTINATION_OTHER;
        output->held_room = output->destination == DESTINATION_OTHER ? HELD_CAPACITY : 0;
        output->held = must_malloc(output->held_room);
    }
    output_sync(vm);
    if (text.length < output->held_room)
        hold(output, text);
    else
        send(vm, text);
}

static inline void write_unbuffered(Vm *vm, Slice text)
{
    if (LIKELY(text.length < vm->output->held_room))
        hold(vm->output, text);
    else if (text.length)
        write_unbuffered_slowly(vm, text);
}

static size_t php_size_for(size_t size)
{
    return size > 1 ? align_up(size, PHP_PAGE) : PHP_DEFAULT_SIZE;
}

static inline void append(OutputBuffer *buffer, Slice text)
{
    size_t room = buffer->reported_size - buffer->text.length;

    if (UNLIKELY(room <= text.length))
        buffer->reported_size += MAX(php_size_for(buffer->chunk_size), php_size_for(text.length - room));
    builder_append(&buffer->text, text);
}

static String *take_text(Vm *vm, OutputBuffer *buffer)
{
    String *text = builder_finish(&buffer->text);

    buffer->text = (StringBuilder){.cx = vm->cx};
    return text;
}

static void refuse_inside_handler(Vm *vm)
{
    if (vm->output->running) {
        output_buffers_drop(vm);
        native_diagnose(vm, E_ERROR, "Cannot use output buffering in output buffering display handlers");
    }
}

/* NULL if the handler fails. */
static String *call_handler(Vm *vm, OutputBuffer *buffer, uint32_t phase)
{
    Output *output = vm->output;
    Value args[] = {value_text(vm->cx, builder_slice(&buffer->text)), value_int(phase)};

    output->running = buffer;
    output->handler_printed = false;
    Value result = vm_call(vm, &buffer->handler, args, COUNT_OF(args));
    bool failed = vm_threw(vm) || result.tag == KIND_FALSE;
    if (output->handler_printed && !vm_threw(vm)) {
        buffer->flags |= BUFFER_DISABLED;
        native_diagnose(vm, E_DEPRECATED, "Producing output from user output handler %s is deprecated",
                        output_buffer_name(buffer));
        buffer->flags &= ~(uint32_t)BUFFER_DISABLED;
    }
    String *text = NULL;
    if (!failed)
        text = result.tag == KIND_TRUE ? string_empty() : value_to_string(vm->cx, result);
    value_release(vm->cx, result);
    value_release(vm->cx, args[0]);
    output->running = NULL;
    return text;
}

/* Empties the buffer through its handler. One that fails is disabled, and the text goes on unchanged. */
static String *process(Vm *vm, OutputBuffer *buffer, uint32_t phase)
{
    String *result = NULL;

    if (buffer->handler.function && !(buffer->flags & BUFFER_DISABLED)) {
        result = call_handler(vm, buffer, buffer->flags & BUFFER_STARTED ? phase : phase | PHASE_START);
        buffer->flags |= result ? 0 : BUFFER_DISABLED;
    }
    buffer->flags |= BUFFER_STARTED;
    if (buffer->flags & BUFFER_DISABLED)
        buffer->reported_size = 0;
    else
        buffer->flags |= BUFFER_PROCESSED;

    String *text = take_text(vm, buffer);
    if (!result)
        return text;
    string_release(vm->cx, text);
    return result;
}

static NOINLINE void write_through(Vm *vm, OutputBuffer *buffer, Slice text)
{
    String *passed = string_empty();

    vm->output->handler_printed |= vm->output->running && text.length;
    for (; buffer && text.length; buffer = buffer->below) {
        if (buffer->flags & BUFFER_DISABLED)
            continue;
        append(buffer, text);
        text.length = 0;
        if (buffer->chunk_size && buffer->text.length >= buffer->chunk_size && !vm->output->running) {
            string_release(vm->cx, passed);
            passed = process(vm, buffer, PHASE_WRITE);
            text = string_slice(passed);
        }
    }
    write_unbuffered(vm, text);
    string_release(vm->cx, passed);
}

void output_write(Vm *vm, Slice text)
{
    OutputBuffer *top = vm->output->top;

    if (!top)
        write_unbuffered(vm, text);
    else if (LIKELY(!top->chunk_size && !(top->flags & BUFFER_DISABLED) && !vm->output->running))
        append(top, text);
    else
        write_through(vm, top, text);
}

OutputBuffer *output_buffer_top(const Vm *vm)
{
    return vm->output->top;
}

void output_buffer_push_take(Vm *vm, Callable handler, String *name, size_t chunk_size, uint32_t flags)
{
    refuse_inside_handler(vm);
    OutputBuffer *below = vm->output->top;
    OutputBuffer *buffer = heap_alloc(&vm->cx->heap, sizeof(OutputBuffer));

    *buffer = (OutputBuffer){.below = below,
                             .text = {.cx = vm->cx},
                             .handler = handler,
                             .name = name,
                             .chunk_size = chunk_size,
                             .reported_size = php_size_for(chunk_size),
                             .level = below ? below->level + 1 : 0,
                             .flags = flags};
    vm->output->top = buffer;
}

void output_buffer_flush(Vm *vm)
{
    refuse_inside_handler(vm);
    OutputBuffer *buffer = vm->output->top;
    String *text = process(vm, buffer, PHASE_FLUSH);

    write_through(vm, buffer->below, string_slice(text));
    string_release(vm->cx, text);
}

void output_buffer_clean(Vm *vm)
{
    refuse_inside_handler(vm);
    string_release(vm->cx, process(vm, vm->output->top, PHASE_CLEAN));
}

void output_buffer_end(Vm *vm, bool discards)
{
    refuse_inside_handler(vm);
    OutputBuffer *buffer = vm->output->top;
    String *text = process(vm, buffer, discards ? PHASE_FINAL | PHASE_CLEAN : PHASE_FINAL);

    vm->output->top = buffer->below;
    if (!discards)
        output_write(vm, string_slice(text));
    string_release(vm->cx, text);
    if (buffer->name)
        string_release(vm->cx, buffer->name);
    callable_release(vm, &buffer->handler);
    heap_free(&vm->cx->heap, buffer, sizeof(OutputBuffer));
}

String *output_buffer_extract(Vm *vm)
{
    OutputBuffer *buffer = vm->output->top;
    String *text = buffer->handler.function ? string_new(vm->cx, builder_slice(&buffer->text)) : take_text(vm, buffer);

    output_buffer_end(vm, true);
    return text;
}

void output_buffers_drop(Vm *vm)
{
    vm->output->top = NULL;
    vm->output->running = NULL;
}

void output_abandon_handler(Vm *vm)
{
    if (vm->output->running)
        output_buffers_drop(vm);
}
