/* runtime/vm/errors.h: diagnostics and exceptions. Most code needs only diagnose and throw_error, in value/context.h.
 */
#pragma once

#include "runtime/vm/frame.h"

/* A diagnostic that belongs to a given place rather than to the running code. It does not return from a fatal level. */
void diagnose_at(Vm *vm, ErrorLevel level, const String *file, uint32_t line, const char *format, ...)
    PRINTF_LIKE(5, 6) COLD;

/* Shows and records a diagnostic without asking the program's handler, and returns even from a fatal level. */
void diagnostic_report(Vm *vm, ErrorLevel level, const String *file, uint32_t line, String *message) COLD;

/* Stops the program over a fault in a repo. */
_Noreturn void fatal_damage(Vm *vm, Diagnostic *error) COLD;

/* Makes `exception` pending. One that already is becomes its last cause, but an exit stays and drops the new one. */
void throw_object_take(Vm *vm, Object *exception);

/* Makes `cause` the end of the exception's chain of previous ones, unless that would close a loop. */
void exception_chain_take(Vm *vm, Object *exception, Object *cause);

/* Hands the pending exception, or NULL, to the caller. */
static inline Object *vm_take_exception(Vm *vm)
{
    Object *exception = vm->cx->exception;
    vm->cx->exception = NULL;
    return exception;
}

/* Two things travel as exceptions and are not Throwable. They take no object id. */
typedef enum Unwinding {
    UNWINDING_NONE,   /* an ordinary exception */
    UNWINDING_EXIT,   /* runs funclets, but no handler */
    UNWINDING_DISCARD /* ends a suspended generator or fiber: runs funclets and catch-all handlers */
} Unwinding;

void throw_unwinding(Vm *vm, Unwinding kind);
Unwinding exception_unwinding(const Vm *vm, const Object *exception);

/* Raises the deprecation for a use of something with #[\Deprecated], or the warning for #[\NoDiscard]. `what` is such
 * as "Function f()"; the attribute's arguments are evaluated in `unit` and `scope`. */
void diagnose_deprecated(Vm *vm, const char *what, const AttributeList *attributes, struct SourceUnit *unit,
                         Class *scope);
void diagnose_discarded(Vm *vm, const Function *function);

/* Implements BeginSilence and EndSilence. */
int silence_begin(Vm *vm);
void silence_end(Vm *vm, int saved);

/* ContextHooks. */
void errors_diagnose(Context *cx, ErrorLevel level, String *message);
void errors_throw(Context *cx, const char *class_name, String *message);
