/* runtime/vm/handlers.h: the program's error and exception handlers, its last error, and its error log. */
#pragma once

#include "runtime/vm/call.h"

typedef struct Handler {
    Value value; /* as it was given; KIND_UNINIT for none */
    Callable callable;
    int levels;
} Handler;

typedef struct HandlerStack {
    Handler current;
    VEC(Handler) saved;
} HandlerStack;

typedef struct LastError {
    String *message; /* NULL for none */
    String *file;
    Array *trace; /* of a fatal error, or NULL */
    uint32_t line;
    ErrorLevel level;
} LastError;

typedef struct Handlers {
    HandlerStack errors, exceptions;
    LastError last_error;
} Handlers;

Handlers *vm_handlers(Vm *vm);

void handler_push_take(Vm *vm, HandlerStack *stack, Handler handler);
void handler_pop(Vm *vm, HandlerStack *stack);
Handler handler_dup(Handler handler);
void handler_release(Vm *vm, Handler *handler);
void last_error_clear(Vm *vm);

/* Writes a line to the file that the error_log setting names, or else to standard error. */
void error_log_write(Vm *vm, Slice message);
