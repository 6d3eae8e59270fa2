/* The way of a diagnostic: to the program's handler if it has one, and otherwise to the log and the display. */
#include "runtime/vm/errors.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "bytecode/notes.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/exception.h"
#include "runtime/vm/handlers.h"
#include "runtime/vm/output_buffer.h"
#include "runtime/vm/property.h"
#include "runtime/vm/settings.h"

enum {
    FATAL_LEVELS = E_ERROR | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR | E_RECOVERABLE_ERROR | E_PARSE,
    UNHANDLED_LEVELS = E_ERROR | E_PARSE | E_CORE_ERROR | E_CORE_WARNING | E_COMPILE_ERROR | E_COMPILE_WARNING,
    FATAL_STATUS = 255
};

static const char *level_title(ErrorLevel level)
{
    switch (level) {
    case E_PARSE: return "Parse error";
    case E_RECOVERABLE_ERROR: return "Recoverable fatal error";
    case E_NOTICE:
    case E_USER_NOTICE: return "Notice";
    case E_DEPRECATED:
    case E_USER_DEPRECATED: return "Deprecated";
    default: return level & FATAL_LEVELS ? "Fatal error" : "Warning";
    }
}

static void append_trace(Vm *vm, StringBuilder *out, const LastError *error)
{
    if (error->trace) {
        builder_append(out, SLICE("\nStack trace:\n"));
        backtrace_format(vm, out, error->trace, true);
    }
}

static void append_plain(Vm *vm, StringBuilder *out, const LastError *error, const char *gap)
{
    builder_format(out, "%s:%s", level_title(error->level), gap);
    builder_append_string(out, error->message);
    builder_format(out, " in %s on line %s", error->file->data, repo_line_text(vm->options.repo, error->line).text);
    append_trace(vm, out, error);
}

/* PHP escapes only fatal errors here; builtins' own warnings come escaped. */
static void append_html(Vm *vm, StringBuilder *out, const LastError *error)
{
    bool escapes = error->level == E_ERROR || error->level == E_PARSE;

    builder_format(out, "<br />\n<b>%s</b>:  ", level_title(error->level));
    for (const char *at = error->message->data; *at; at++) {
        static const char special[] = "&<>\"";
        static const char entities[][8] = {"&amp;", "&lt;", "&gt;", "&quot;"};
        const char *found = escapes ? strchr(special, *at) : NULL;
        builder_append(out, found ? slice_of(entities[found - special]) : (Slice){at, 1});
    }
    builder_format(out, " in <b>%s</b> on line <b>%s</b><br />", error->file->data,
                   repo_line_text(vm->options.repo, error->line).text);
    append_trace(vm, out, error);
}

static void append_setting(Vm *vm, StringBuilder *out, Slice name)
{
    builder_append_string(out, setting_text_peek(vm, name));
}

static bool displays_on(Vm *vm, Slice stream, int number)
{
    return slice_equal_folded(string_slice(setting_peek(vm, "display_errors")), stream) ||
           setting_int(vm, "display_errors") == number;
}

static void display(Vm *vm, const LastError *error)
{
    StringBuilder out = {.cx = vm->cx};
    bool is_html = setting_bool(vm, "html_errors");

    if (!is_html && displays_on(vm, SLICE("stderr"), STDERR_FILENO)) {
        append_plain(vm, &out, error, " ");
        builder_append_byte(&out, '\n');
        output_sync(vm);
        file_write_all(STDERR_FILENO, builder_slice(&out));
    } else if (setting_bool(vm, "display_errors") || displays_on(vm, SLICE("stdout"), STDOUT_FILENO)) {
        append_setting(vm, &out, SLICE("error_prepend_string"));
        if (is_html) {
            append_html(vm, &out, error);
        } else {
            builder_append_byte(&out, '\n');
            append_plain(vm, &out, error, " ");
        }
        builder_append_byte(&out, '\n');
        append_setting(vm, &out, SLICE("error_append_string"));
        output_write(vm, builder_slice(&out));
    }
    builder_discard(&out);
}

static void write_to_log(Vm *vm, const LastError *error)
{
    StringBuilder out = {.cx = vm->cx};

    builder_append(&out, SLICE("PHP "));
    append_plain(vm, &out, error, "  ");
    error_log_write(vm, builder_slice(&out));
    builder_discard(&out);
}

static bool is_ignored_repeat(Vm *vm, const LastError *last, const LastError *error)
{
    return last->message && string_equal(last->message, error->message) && setting_bool(vm, "ignore_repeated_errors") &&
           (setting_bool(vm, "ignore_repeated_source") ||
            (last->line == error->line && string_equal(last->file, error->file)));
}

static void refuse_at_build_time(Vm *vm, const LastError *error)
{
    if (vm->options.evaluation)
        evaluation_refuse(vm, OBSTACLE_ERROR, "raises \"%.*s\"", (int)strcspn(error->message->data, "\n"),
                          error->message->data);
}

/* It owns the error's trace, and borrows its strings. */
static void report(Vm *vm, const LastError *error)
{
    refuse_at_build_time(vm, error);
    if (error->level & FATAL_LEVELS) {
        vm->exit_status = FATAL_STATUS;
        output_abandon_handler(vm);
    }

    LastError *last = &vm_handlers(vm)->last_error;
    if (is_ignored_repeat(vm, last, error))
        return;

    LastError kept = *error;
    kept.message = string_dup(error->message);
    kept.file = string_dup(error->file);
    last_error_clear(vm);
    *last = kept;
    if (!((vm->error_reporting | E_CORE_ERROR | E_CORE_WARNING) & error->level))
        return;
    if (setting_bool(vm, "log_errors"))
        write_to_log(vm, error);
    display(vm, error);
}

static String *file_or_unknown(Vm *vm, const String *file)
{
    return file && file->length ? string_dup(file) : string_new(vm->cx, SLICE("Unknown"));
}

void diagnostic_report(Vm *vm, ErrorLevel level, const String *file, uint32_t line, String *message)
{
    LastError error = {.message = message, .file = file_or_unknown(vm, file), .line = line, .level = level};

    report(vm, &error);
    string_release(vm->cx, error.file);
}

/* False if the diagnostic is still to be reported. The handler is unset while it runs, and may set another. */
static bool ask_handler(Vm *vm, const LastError *error)
{
    HandlerStack *stack = &vm_handlers(vm)->errors;
    Handler handler = stack->current;

    if (!handler.callable.function || !(handler.levels & error->level) || (error->level & UNHANDLED_LEVELS))
        return false;
    if (vm_threw(vm))
        return true;

    Value args[] = {value_int(error->level), value_string(error->message), value_string(error->file),
                    value_int(error->line)};
    stack->current = (Handler){.levels = handler.levels};
    Value result = vm_call(vm, &handler.callable, args, COUNT_OF(args));
    if (stack->current.callable.function)
        handler_release(vm, &handler);
    else
        stack->current = handler;
    value_release(vm->cx, result);
    return result.tag != KIND_FALSE;
}

static void raise_at(Vm *vm, ErrorLevel level, CodePlace place, String *message)
{
    LastError error = {.message = message, .file = file_or_unknown(vm, place.file), .line = place.line, .level = level};
    bool is_fatal = level & FATAL_LEVELS;

    refuse_at_build_time(vm, &error);
    if (is_fatal && vm_threw(vm))
        exception_report_take(vm, vm_take_exception(vm), E_WARNING);
    if (!ask_handler(vm, &error)) {
        if (is_fatal && level != E_PARSE && setting_bool(vm, "fatal_error_backtraces")) {
            /* The trace of a deep recursion may be what does not fit. */
            size_t limit = vm->cx->heap.limit;
            vm->cx->heap.limit = SIZE_MAX;
            error.trace = backtrace_capture(vm, vm->frame, backtrace_error_options(vm), 0);
            report(vm, &error);
            if (__builtin_add_overflow(limit, vm->cx->heap.used, &vm->cx->heap.limit))
                vm->cx->heap.limit = SIZE_MAX;
        } else {
            report(vm, &error);
        }
        if (is_fatal)
            vm_abandon(vm);
    }
    string_release(vm->cx, error.file);
}

void errors_diagnose(Context *cx, ErrorLevel level, String *message)
{
    raise_at(vm_of(cx), level, vm_current_place(vm_of(cx)), message);
}

void diagnose_at(Vm *vm, ErrorLevel level, const String *file, uint32_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    String *message = string_vformat(vm->cx, format, arguments);
    va_end(arguments);
    raise_at(vm, level, (CodePlace){(String *)file, line}, message);
    string_release(vm->cx, message);
}

_Noreturn void fatal_damage(Vm *vm, Diagnostic *error)
{
    output_sync(vm);
    fprintf(stderr, "kiln: %s\n", error->message);
    diagnostic_free(error);
    vm->exit_status = 1;
    vm_abandon(vm);
}

int silence_begin(Vm *vm)
{
    int saved = vm->error_reporting;

    vm->error_reporting &= FATAL_LEVELS;
    return saved;
}

/* A level that the silenced code chose for itself stays. */
void silence_end(Vm *vm, int saved)
{
    if (!(vm->error_reporting & ~FATAL_LEVELS) && (saved & ~FATAL_LEVELS))
        vm->error_reporting = saved;
}

/* #[\Deprecated] and #[\NoDiscard] */

typedef struct Remark {
    const char *attribute;
    const AttributeList *attributes;
    SourceUnit *unit;
    Class *scope;
} Remark;

/* An instance of the attribute, whose constructor checks the arguments. NULL if it has none, or if that threw. */
static Object *remark_instantiate(Vm *vm, const Remark *remark)
{
    const Attribute *found = NULL;

    VEC_EACH (attribute, *remark->attributes) {
        if (slice_equal_folded(string_slice(attribute->name), slice_of(remark->attribute)))
            found = attribute;
    }
    if (!found || !found->arguments.count)
        return NULL;

    Array *arguments = array_new(vm->cx, found->arguments.count);
    VEC_EACH (argument, found->arguments) {
        Value value =
            vm_threw(vm) ? VALUE_NULL : initializer_evaluate(vm, &argument->value, remark->unit, remark->scope);
        array_set_take(vm->cx, arguments, argument->name ? key_name(argument->name) : key_index(arguments->count),
                       value);
    }
    Class *class = builtin_class(vm, remark->attribute);
    Object *object = object_new_unchecked(vm, class, 0);
    vm_call_with_array(vm, &(Callable){class->magic[MAGIC_CONSTRUCT], value_object(object)}, NULL, 0, arguments);
    array_release(vm->cx, arguments);
    if (!vm_threw(vm))
        return object;
    object_release(vm, object);
    return NULL;
}

static void append_remark_part(StringBuilder *out, Object *instance, const char *property, Slice lead)
{
    Value text = *object_slot(instance, instance->class, property);

    if (value_kind(text) == KIND_STRING && text.string->length) {
        builder_append(out, lead);
        builder_append_string(out, text.string);
    }
}

static void diagnose_remark(Vm *vm, ErrorLevel level, const Remark *remark, StringBuilder *message)
{
    Object *instance = remark_instantiate(vm, remark);

    if (instance) {
        if (level & (E_DEPRECATED | E_USER_DEPRECATED))
            append_remark_part(message, instance, "since", SLICE(" since "));
        append_remark_part(message, instance, "message", SLICE(", "));
        object_release(vm, instance);
    }
    String *text = builder_finish(message);
    if (!vm_threw(vm))
        errors_diagnose(vm->cx, level, text);
    string_release(vm->cx, text);
}

void diagnose_deprecated(Vm *vm, const char *what, const AttributeList *attributes, SourceUnit *unit, Class *scope)
{
    StringBuilder message = {.cx = vm->cx};

    builder_format(&message, "%s is deprecated", what);
    diagnose_remark(vm, unit->stored->info.flags & UNIT_SYSTEM ? E_DEPRECATED : E_USER_DEPRECATED,
                    &(Remark){"Deprecated", attributes, unit, scope}, &message);
}

void diagnose_discarded(Vm *vm, const Function *function)
{
    StringBuilder message = {.cx = vm->cx};

    builder_format(&message,
                   "The return value of %s %s() should either be used or intentionally ignored by casting it as (void)",
                   function->scope ? "method" : "function", function_display_name(vm, function));
    diagnose_remark(vm, function->is_builtin ? E_WARNING : E_USER_WARNING,
                    &(Remark){"NoDiscard", &function->info->attributes, function->unit, function->scope}, &message);
}
