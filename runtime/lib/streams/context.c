#include "runtime/lib/streams/context.h"

#include "runtime/lib/streams/kinds.h"
#include "runtime/vm/callable.h"

typedef struct StreamContext {
    Value options;  /* an array of arrays, by wrapper and then by name */
    Value notifier; /* or KIND_UNINIT */
} StreamContext;

static void free_context(Context *cx, Resource *resource)
{
    StreamContext *context = resource->data;

    value_release(cx, context->options);
    value_release(cx, context->notifier);
    heap_free(&cx->heap, context, sizeof *context);
}

static const ResourceType context_type = {"stream-context", free_context};
static const Module default_context_module = {.size = sizeof(Resource *), .is_at_rest = module_always_rests};

static Resource *context_new(Vm *vm)
{
    StreamContext *context = heap_alloc(&vm->cx->heap, sizeof *context);

    *context = (StreamContext){.options = value_array(array_empty())};
    return stream_resource_new(vm, &context_type, context);
}

Resource *default_stream_context(Vm *vm)
{
    Resource **context = (Resource **)vm_module(vm, &default_context_module);
    return *context ? *context : (*context = context_new(vm));
}

Resource *stream_context_argument(Vm *vm, const Value *args, uint32_t index)
{
    Value given = args[index];

    if (given.tag == KIND_NULL)
        return default_stream_context(vm);
    if (given.tag != TAG_RESOURCE)
        throw_argument_error(vm, "TypeError", index, "must be of type resource or null, %s given",
                             value_name(vm->cx, given));
    else if (given.resource->type != &context_type)
        throw_error(vm->cx, "TypeError", "%s(): supplied resource is not a valid Stream-Context resource",
                    native_name(vm));
    return vm_threw(vm) ? NULL : given.resource;
}

/* The first argument is a context, or a stream that stands for its own. NULL after throwing. */
static StreamContext *context_or_stream_argument(Vm *vm, const Value *args)
{
    Stream *stream = stream_of(args[0]);

    if (stream && !stream->context)
        stream->context = context_new(vm);
    if (stream)
        return stream->context->data;
    if (!resource_argument(vm, args, 0))
        return NULL;
    if (args[0].resource->type == &context_type)
        return args[0].resource->data;
    throw_argument_error(vm, "TypeError", 0, "must be a valid stream/context");
    return NULL;
}

static void set_option(Context *cx, StreamContext *context, const String *wrapper, const String *name, Value value)
{
    Value *group = array_place(cx, place_writable_array(cx, &context->options), key_text(wrapper));

    if (group->tag == KIND_NULL)
        *group = value_array(array_empty());
    array_set_take(cx, place_writable_array(cx, group), key_text(name), value_dup(value_deref(value)));
}

static bool set_options(Context *cx, StreamContext *context, const Array *options)
{
    ARRAY_EACH (i, options) {
        const String *wrapper = array_key_at(options, i).string;
        Value group = value_deref(options->values[i]);
        if (!wrapper || value_kind(group) != KIND_ARRAY) {
            throw_error(cx, "ValueError", "Options should have the form [\"wrappername\"][\"optionname\"] = $value");
            return false;
        }
        value_dup(group);
        ARRAY_EACH (j, group.array) {
            if (array_key_at(group.array, j).string)
                set_option(cx, context, wrapper, array_key_at(group.array, j).string, group.array->values[j]);
        }
        value_release(cx, group);
    }
    return true;
}

static bool check_notifier(Vm *vm, Value notifier)
{
    Callable callable;
    String *why = NULL;

    if (callable_resolve(vm, notifier, &callable, &why)) {
        callable_release(vm, &callable);
        return true;
    }
    if (why && !vm_threw(vm))
        throw_argument_error(vm, "TypeError", 0, "must be an array with valid callbacks as values, %s", why->data);
    if (why)
        string_release(vm->cx, why);
    return false;
}

static void set_parameters(Context *cx, StreamContext *context, const Array *parameters)
{
    const Value *notifier = array_find_slice(parameters, SLICE("notification"));
    const Value *options = array_find_slice(parameters, SLICE("options"));

    if (notifier && !check_notifier(vm_of(cx), value_deref(*notifier)))
        return;
    if (notifier)
        value_replace_take(cx, &context->notifier, value_dup(value_deref(*notifier)));
    if (options && value_kind(value_deref(*options)) == KIND_ARRAY)
        set_options(cx, context, value_deref(*options).array);
    else if (options)
        throw_error(cx, "TypeError", "Invalid stream/context parameter");
}

NATIVE(stream_context_create)
{
    Resource *context = context_new(vm);

    if ((args[0].tag == KIND_NULL || set_options(vm->cx, context->data, args[0].array)) && args[1].tag != KIND_NULL)
        set_parameters(vm->cx, context->data, args[1].array);
    return value_resource(context);
}

NATIVE(stream_context_get_default)
{
    Resource *context = default_stream_context(vm);

    if (args[0].tag != KIND_NULL)
        set_options(vm->cx, context->data, args[0].array);
    return value_dup(value_resource(context));
}

NATIVE(stream_context_get_options)
{
    const StreamContext *context = context_or_stream_argument(vm, args);
    return context ? value_dup(context->options) : VALUE_NULL;
}

NATIVE(stream_context_set_options)
{
    StreamContext *context = context_or_stream_argument(vm, args);
    return value_bool(context && set_options(vm->cx, context, args[1].array));
}

NATIVE(stream_context_set_option)
{
    if (native_argc(args) == 2)
        diagnose(vm->cx, E_DEPRECATED,
                 "Calling stream_context_set_option() with 2 arguments is deprecated, use "
                 "stream_context_set_options() instead");

    StreamContext *context = vm_threw(vm) ? NULL : context_or_stream_argument(vm, args);
    bool is_array = value_kind(args[1]) == KIND_ARRAY;
    const char *reason = is_array ? "when argument #2 ($wrapper_or_options) is an array"
                                  : "when argument #2 ($wrapper_or_options) is a string";
    if (!context)
        return VALUE_NULL;
    if ((args[2].tag == KIND_NULL) != is_array)
        return throw_argument_error(vm, "ValueError", 2, "%s be null %s", is_array ? "must" : "cannot", reason);
    if ((args[3].tag == KIND_UNINIT) != is_array)
        return throw_argument_error(vm, "ValueError", 3, "%s be provided %s", is_array ? "cannot" : "must", reason);
    if (is_array)
        set_options(vm->cx, context, args[1].array);
    else
        set_option(vm->cx, context, args[1].string, args[2].string, args[3]);
    return VALUE_TRUE;
}

NATIVE(stream_context_set_params)
{
    StreamContext *context = context_or_stream_argument(vm, args);

    if (context)
        set_parameters(vm->cx, context, args[1].array);
    return VALUE_TRUE;
}

NATIVE(stream_context_get_params)
{
    const StreamContext *context = context_or_stream_argument(vm, args);
    if (!context)
        return VALUE_NULL;

    Array *parameters = array_new_map(vm->cx, 2);
    if (context->notifier.tag != KIND_UNINIT)
        array_set_field_take(vm->cx, parameters, "notification", value_dup(context->notifier));
    array_set_field_take(vm->cx, parameters, "options", value_dup(context->options));
    return value_array(parameters);
}
