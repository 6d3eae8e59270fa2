/* runtime/vm/exception.h: the properties that Exception and Error share, and exceptions that nothing catches. */
#pragma once

#include "runtime/vm/errors.h"

/* The slots that both classes declare, in order. */
typedef enum ExceptionField {
    EXCEPTION_MESSAGE,
    EXCEPTION_STRING,
    EXCEPTION_CODE,
    EXCEPTION_FILE,
    EXCEPTION_LINE,
    EXCEPTION_TRACE,
    EXCEPTION_PREVIOUS
} ExceptionField;

/* As code in Exception or Error would: a subclass may have unset a property, or given it hooks. */
Value exception_get(Vm *vm, Object *exception, ExceptionField field);
void exception_set_take(Vm *vm, Object *exception, ExceptionField field, Value value);

/* The same as exception_get, converted. */
String *exception_get_string(Vm *vm, Object *exception, ExceptionField field);
int64_t exception_get_int(Vm *vm, Object *exception, ExceptionField field);

/* Records the place and the trace in a new exception. */
void exception_init(Vm *vm, Object *exception);

/* Reports it as uncaught, and returns even for a fatal level. An exit is not reported. */
void exception_report_take(Vm *vm, Object *exception, ErrorLevel level);

/* Deals with a pending exception where no PHP code is left to catch it: the program's handler gets it, or else it is
 * reported. True if there was none or the handler took it; false after an exit or a report. */
bool exception_settle(Vm *vm);
