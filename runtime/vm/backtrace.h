/* runtime/vm/backtrace.h: the call stack as PHP's traces show it.
 *
 * A builtin that is written in PHP appears as a native one would: it has no file or line, and the builtins that it
 * calls are left out.
 */
#pragma once

#include "runtime/vm/frame.h"
#include "value/string_builder.h"

/* PHP's DEBUG_BACKTRACE_ constants. */
typedef enum BacktraceOptions {
    BACKTRACE_PROVIDE_OBJECT = 1,
    BACKTRACE_IGNORE_ARGS = 2
} BacktraceOptions;

typedef struct CodePlace {
    String *file; /* borrowed; NULL when no user code runs */
    uint32_t line;
} CodePlace;

/* Where the innermost user code is. */
CodePlace vm_current_place(const Vm *vm);

/* What debug_backtrace gives, from `frame` outwards. A `limit` of zero means none. */
Array *backtrace_capture(Vm *vm, Frame *frame, uint32_t options, size_t limit);

/* The options for the trace of an exception or a fatal error. */
uint32_t backtrace_error_options(Vm *vm);

/* Writes one numbered line for each entry, and then "{main}" if `with_main`. The trace may be any array. */
void backtrace_format(Vm *vm, StringBuilder *out, const Array *trace, bool with_main);

/* An argument as a trace shows it, such as `'a long string t...'` or `Object(Cart)`. */
void backtrace_format_value(Vm *vm, StringBuilder *out, Value value);
