/* runtime/lib/core/exceptions.c: the methods of Exception, which Error shares. */
#include <inttypes.h>

#include "bytecode/notes.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/exception.h"
#include "runtime/vm/native.h"
#include "runtime/vm/property.h"

NATIVE_CLASS(Exception) = {.init = exception_init};
NATIVE_CLASS(Error) = {.init = exception_init};

static Array *list_nothing(UNUSED Vm *vm, UNUSED Object *object, UNUSED ListingPurpose purpose)
{
    return array_empty();
}

NATIVE_CLASS(SensitiveParameterValue) = {.list = list_nothing};

/* What is not given leaves a subclass's default in place. */
static void construct(Vm *vm, const Value *args, Value previous)
{
    Object *self = native_this(args);

    if (native_argc(args) > 0)
        exception_set_take(vm, self, EXCEPTION_MESSAGE, value_dup(args[0]));
    if (args[1].integer && !vm_threw(vm))
        exception_set_take(vm, self, EXCEPTION_CODE, args[1]);
    if (previous.tag != KIND_NULL && !vm_threw(vm))
        exception_set_take(vm, self, EXCEPTION_PREVIOUS, value_dup(previous));
}

NATIVE_METHOD(Exception, __construct)
{
    construct(vm, args, args[2]);
    return VALUE_NULL;
}

NATIVE_METHOD(ErrorException, __construct)
{
    Object *self = native_this(args);
    Class *owner = native_frame(args)->function->scope;
    const Property *severity = name_map_find(&owner->properties, SLICE("severity"));
    bool has_file = args[3].tag != KIND_NULL;

    construct(vm, args, args[5]);
    if (!vm_threw(vm))
        property_set(vm, self, severity->name, owner, args[2]);
    if (has_file && !vm_threw(vm))
        exception_set_take(vm, self, EXCEPTION_FILE, value_dup(args[3]));
    if ((has_file || args[4].tag == KIND_INT) && !vm_threw(vm))
        exception_set_take(vm, self, EXCEPTION_LINE, args[4].tag == KIND_INT ? args[4] : value_int(0));
    return VALUE_NULL;
}

static void unset_unless(Vm *vm, Object *exception, ExceptionField field, KindMask kinds)
{
    Class *root = exception->class->ancestors[0];
    Value value = property_get(vm, exception, root->slots[field]->name, root, true);

    if (!value_is(value, kinds | MAY_BE_NULL))
        property_unset(vm, exception, root->slots[field]->name, root);
    value_release(vm->cx, value);
}

/* These two properties have no declared type to guard them. */
NATIVE_METHOD(Exception, __wakeup)
{
    unset_unless(vm, native_this(args), EXCEPTION_MESSAGE, MAY_BE_STRING);
    unset_unless(vm, native_this(args), EXCEPTION_CODE, MAY_BE_INT);
    return VALUE_NULL;
}

NATIVE_METHOD(Exception, getMessage)
{
    return value_string(exception_get_string(vm, native_this(args), EXCEPTION_MESSAGE));
}

NATIVE_METHOD(Exception, getCode)
{
    return exception_get(vm, native_this(args), EXCEPTION_CODE);
}

NATIVE_METHOD(Exception, getFile)
{
    return value_string(exception_get_string(vm, native_this(args), EXCEPTION_FILE));
}

NATIVE_METHOD(Exception, getLine)
{
    return value_int(exception_get_int(vm, native_this(args), EXCEPTION_LINE));
}

NATIVE_METHOD(Exception, getTrace)
{
    return exception_get(vm, native_this(args), EXCEPTION_TRACE);
}

NATIVE_METHOD(Exception, getPrevious)
{
    return exception_get(vm, native_this(args), EXCEPTION_PREVIOUS);
}

static void append_trace(Vm *vm, StringBuilder *out, Object *exception)
{
    Value trace = exception_get(vm, exception, EXCEPTION_TRACE);

    backtrace_format(vm, out, value_kind(trace) == KIND_ARRAY ? trace.array : array_empty(), true);
    value_release(vm->cx, trace);
}

NATIVE_METHOD(Exception, getTraceAsString)
{
    StringBuilder out = {.cx = vm->cx};

    append_trace(vm, &out, native_this(args));
    return value_string(builder_finish(&out));
}

/* A message that ends with the place of a call reads on into the place of the function. */
static bool names_call_site(const Object *exception, const String *message)
{
    Slice class = string_slice(exception->class->name);
    return (slice_equal(class, SLICE("TypeError")) || slice_equal(class, SLICE("ArgumentCountError"))) &&
           strstr(message->data, ", called in ");
}

static void append_description(Vm *vm, StringBuilder *out, Object *exception)
{
    String *message = exception_get_string(vm, exception, EXCEPTION_MESSAGE);
    String *file = exception_get_string(vm, exception, EXCEPTION_FILE);

    builder_append(out, slice_of(exception->class->name->data));
    if (message->length) {
        builder_append(out, SLICE(": "));
        builder_append_string(out, message);
    }
    builder_format(out, "%s in %s:%s\nStack trace:\n", names_call_site(exception, message) ? " and defined" : "",
                   file->data, repo_line_text(vm->options.repo, exception_get_int(vm, exception, EXCEPTION_LINE)).text);
    append_trace(vm, out, exception);
    string_release(vm->cx, file);
    string_release(vm->cx, message);
}

/* The exception and its causes, each once, keyed by id. */
static Array *list_chain(Vm *vm, Object *exception)
{
    Array *chain = array_new_map(vm->cx, 1);
    Value link = value_object(object_dup(exception));

    while (link.tag == TAG_OBJECT && !array_find_index(chain, link.object->id)) {
        array_set_take(vm->cx, chain, key_index(link.object->id), link);
        link = exception_get(vm, link.object, EXCEPTION_PREVIOUS);
    }
    value_release(vm->cx, link);
    return chain;
}

NATIVE_METHOD(Exception, __toString)
{
    StringBuilder out = {.cx = vm->cx};
    Array *chain = list_chain(vm, native_this(args));

    for (uint32_t position = chain->used; position-- > 0;) {
        append_description(vm, &out, chain->values[position].object);
        if (position)
            builder_append(&out, SLICE("\n\nNext "));
    }
    array_release(vm->cx, chain);

    Value text = value_string(builder_finish(&out));
    exception_set_take(vm, native_this(args), EXCEPTION_STRING, value_dup(text));
    return text;
}
