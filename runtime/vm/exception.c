#include "runtime/vm/exception.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/handlers.h"
#include "runtime/vm/property.h"

/* Exception or Error. */
static Class *root_class(const Object *exception)
{
    return exception->class->ancestors[0];
}

static String *field_name(const Object *exception, ExceptionField field)
{
    return root_class(exception)->slots[field]->name;
}

static bool is_plain_field(const Object *exception, ExceptionField field)
{
    return !(exception->class->traits & HAS_HOOKS) && value_is(exception->slots[field], MAY_BE_ANY);
}

Value exception_get(Vm *vm, Object *exception, ExceptionField field)
{
    if (LIKELY(is_plain_field(exception, field)))
        return value_dup(exception->slots[field]);
    return property_get(vm, exception, field_name(exception, field), root_class(exception),
                        field == EXCEPTION_PREVIOUS);
}

void exception_set_take(Vm *vm, Object *exception, ExceptionField field, Value value)
{
    if (LIKELY(is_plain_field(exception, field))) {
        value_replace_take(vm->cx, &exception->slots[field], value);
        return;
    }
    property_set(vm, exception, field_name(exception, field), root_class(exception), value);
    value_release(vm->cx, value);
}

String *exception_get_string(Vm *vm, Object *exception, ExceptionField field)
{
    Value value = exception_get(vm, exception, field);
    if (LIKELY(value_kind(value) == KIND_STRING))
        return value.string;
    String *text = value_to_string(vm->cx, value);

    value_release(vm->cx, value);
    return text;
}

int64_t exception_get_int(Vm *vm, Object *exception, ExceptionField field)
{
    Value value = exception_get(vm, exception, field);
    int64_t integer = value_to_int(vm->cx, value);

    value_release(vm->cx, value);
    return integer;
}

void exception_init(Vm *vm, Object *exception)
{
    CodePlace place = vm_current_place(vm);
    Array *trace = backtrace_capture(vm, vm->frame, backtrace_error_options(vm), 0);
    String *file = place.file ? string_dup(place.file) : string_new(vm->cx, SLICE("[no active file]"));

    /* Error::$line has no default. */
    if (!(exception->class->traits & HAS_HOOKS) && exception->slots[EXCEPTION_LINE].tag == KIND_UNINIT)
        exception->slots[EXCEPTION_LINE] = value_int(0);
    exception_set_take(vm, exception, EXCEPTION_TRACE, value_array(trace));
    exception_set_take(vm, exception, EXCEPTION_FILE, value_string(file));
    exception_set_take(vm, exception, EXCEPTION_LINE, value_int(place.line));
}

/* Throwing */

/* The property is private, so it is always in its slot. */
static Object *previous_peek(const Object *exception)
{
    Value previous = value_deref(exception->slots[EXCEPTION_PREVIOUS]);
    return previous.tag == TAG_OBJECT ? previous.object : NULL;
}

/* Sets or clears HEADER_VISITING along a chain, which reflection may have closed into a loop. */
static void mark_chain(Object *exception, bool marked)
{
    for (; exception && !(exception->header.flags & HEADER_VISITING) == marked; exception = previous_peek(exception))
        exception->header.flags ^= HEADER_VISITING;
}

void exception_chain_take(Vm *vm, Object *exception, Object *cause)
{
    if (!cause)
        return;
    if (exception_unwinding(vm, exception) || exception_unwinding(vm, cause)) {
        object_release(vm, cause);
        return;
    }

    Object *last = exception;
    mark_chain(cause, true);
    for (; !(last->header.flags & HEADER_VISITING) && previous_peek(last); last = previous_peek(last))
        last->header.flags |= HEADER_VISITING;
    bool closes_loop = last->header.flags & HEADER_VISITING;
    mark_chain(exception, false);
    mark_chain(cause, false);
    if (closes_loop)
        object_release(vm, cause);
    else
        value_replace_take(vm->cx, place_deref(&last->slots[EXCEPTION_PREVIOUS]), value_object(cause));
}

void throw_object_take(Vm *vm, Object *exception)
{
    Object *pending = vm->cx->exception;

    if (pending && exception_unwinding(vm, pending) == UNWINDING_EXIT) {
        object_release(vm, exception);
        return;
    }
    vm->cx->exception = exception;
    exception_chain_take(vm, exception, pending);
}

void errors_throw(Context *cx, const char *class_name, String *message)
{
    Vm *vm = vm_of(cx);
    Object *pending = vm_take_exception(vm);
    Object *exception = object_new_unchecked(vm, builtin_class(vm, class_name), 0);

    exception_set_take(vm, exception, EXCEPTION_MESSAGE, value_string(string_dup(message)));
    cx->exception = pending;
    throw_object_take(vm, exception);
}

/* Each kind of unwinding is one object outside the heap, which the Vm holds a count of. Its one slot has the kind. */
typedef struct Unwindings {
    Object *markers[UNWINDING_DISCARD + 1];
} Unwindings;

static const Module unwindings_module = {.size = sizeof(Unwindings), .is_at_rest = module_always_rests};

void throw_unwinding(Vm *vm, Unwinding kind)
{
    Unwindings *unwindings = vm_module(vm, &unwindings_module);
    Object **marker = &unwindings->markers[kind];

    if (!*marker) {
        *marker = arena_alloc(&vm->arena, sizeof(Object) + sizeof(Value));
        **marker = (Object){.header = {.count = 1, .kind = KIND_OBJECT}, .class = known_class(vm, KNOWN_stdClass)};
        (*marker)->slots[0] = value_int(kind);
    }
    throw_object_take(vm, object_dup(*marker));
}

Unwinding exception_unwinding(UNUSED const Vm *vm, const Object *exception)
{
    return exception->id ? UNWINDING_NONE : (Unwinding)exception->slots[0].integer;
}

/* Uncaught exceptions */

/* Parse and compile errors are shown as if they had been raised directly, and no handler sees them that way. */
static ErrorLevel compile_error_level(const Object *exception)
{
    Slice name = string_slice(exception->class->name);

    if (slice_equal(name, SLICE("ParseError")))
        return E_PARSE;
    return slice_equal(name, SLICE("CompileError")) ? E_COMPILE_ERROR : 0;
}

static void report_from(Vm *vm, Object *exception, ErrorLevel level, String *message)
{
    Class *root = root_class(exception);
    Value file = property_get(vm, exception, field_name(exception, EXCEPTION_FILE), root, true);
    Value line = property_get(vm, exception, field_name(exception, EXCEPTION_LINE), root, true);

    diagnostic_report(vm, level, value_kind(file) == KIND_STRING ? file.string : NULL,
                      line.tag == KIND_INT ? (uint32_t)line.integer : 0, message);
    value_release(vm->cx, file);
    value_release(vm->cx, line);
    string_release(vm->cx, message);
}

/* False, with an exception pending, if __toString threw. */
static bool report_uncaught(Vm *vm, Object *exception, ErrorLevel level)
{
    ErrorLevel own_level = compile_error_level(exception);

    if (own_level) {
        report_from(vm, exception, own_level, exception_get_string(vm, exception, EXCEPTION_MESSAGE));
        return true;
    }
    Value text = vm_call_function(vm, exception->class->magic[MAGIC_TO_STRING], value_object(exception), NULL, 0);
    if (vm_threw(vm))
        return false;
    String *message = string_append_take(vm->cx, string_new(vm->cx, SLICE("Uncaught ")), string_slice(text.string));
    report_from(vm, exception, level, string_append_take(vm->cx, message, SLICE("\n  thrown")));
    value_release(vm->cx, text);
    return true;
}

/* What a __toString throws is reported in its place, and so on for this many. */
enum {
    MAX_FAILED_REPORTS = 16
};

void exception_report_take(Vm *vm, Object *exception, ErrorLevel level)
{
    for (int failures = 0; !exception_unwinding(vm, exception); failures++) {
        if (failures == MAX_FAILED_REPORTS)
            report_from(vm, exception, level,
                        string_format(vm->cx, "Uncaught %s\n  thrown", exception->class->name->data));
        else if (!report_uncaught(vm, exception, level)) {
            exception = vm_take_exception(vm);
            continue;
        }
        break;
    }
    object_release(vm, exception);
}

/* The handler is put aside while it runs. One that it sets gets what it throws. */
static void call_exception_handler(Vm *vm, HandlerStack *stack)
{
    Value exception = value_object(vm_take_exception(vm));
    Handler handler = handler_dup(stack->current);

    handler_push_take(vm, stack, (Handler){0});
    value_release(vm->cx, vm_call(vm, &handler.callable, &exception, 1));
    handler_release(vm, &handler);
    value_release(vm->cx, exception);
    if (!vm_threw(vm) && !stack->current.callable.function)
        handler_pop(vm, stack);
}

bool exception_settle(Vm *vm)
{
    while (vm_threw(vm)) {
        HandlerStack *stack = &vm_handlers(vm)->exceptions;
        if (exception_unwinding(vm, vm->cx->exception) || !stack->current.callable.function) {
            exception_report_take(vm, vm_take_exception(vm), E_ERROR);
            return false;
        }
        call_exception_handler(vm, stack);
    }
    return true;
}
