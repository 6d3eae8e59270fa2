/* runtime/vm/output_buffer.h: the stack of output buffers, for the ob_ functions and the Vm's own life.
 *
 * Invariant: while a handler runs, the stack does not change. Trying to change it is a fatal error.
 */
#pragma once

#include "runtime/vm/call.h"
#include "runtime/vm/output.h"
#include "value/string_builder.h"

/* PHP's PHP_OUTPUT_HANDLER_ constants. */
typedef enum BufferFlags {
    PHASE_WRITE = 0,
    PHASE_START = 1,
    PHASE_CLEAN = 2,
    PHASE_FLUSH = 4,
    PHASE_FINAL = 8,
    BUFFER_CLEANABLE = 0x10,
    BUFFER_FLUSHABLE = 0x20,
    BUFFER_REMOVABLE = 0x40,
    BUFFER_STARTED = 0x1000,
    BUFFER_DISABLED = 0x2000,
    BUFFER_PROCESSED = 0x4000
} BufferFlags;

typedef struct OutputBuffer {
    struct OutputBuffer *below;
    StringBuilder text;
    Callable handler; /* with no function for the default one */
    String *name;     /* NULL for the default handler */
    size_t chunk_size;
    size_t reported_size; /* what PHP would have allocated */
    uint32_t level;
    uint32_t flags;
} OutputBuffer;

void output_start(Vm *vm);
void output_stop(Vm *vm);

/* The innermost buffer, or NULL. The three functions that follow output_buffer_push_take need one. */
OutputBuffer *output_buffer_top(const Vm *vm);
void output_buffer_push_take(Vm *vm, Callable handler, String *name, size_t chunk_size, uint32_t flags);
void output_buffer_flush(Vm *vm);
void output_buffer_clean(Vm *vm);
void output_buffer_end(Vm *vm, bool discards);

/* Ends the innermost buffer without output, and returns what it held. */
String *output_buffer_extract(Vm *vm);

static inline const char *output_buffer_name(const OutputBuffer *buffer)
{
    return buffer->name ? buffer->name->data : "default output handler";
}

/* Forgets every buffer and what it holds, calling no handler. */
void output_buffers_drop(Vm *vm);

/* For a fatal error: a handler that is running will never return, so output goes round the buffers from now on. */
void output_abandon_handler(Vm *vm);
