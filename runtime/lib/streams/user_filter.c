/* runtime/lib/streams/user_filter.c: filters that the program writes, and the buckets that they handle. */
#include "runtime/lib/streams/filter.h"
#include "runtime/lib/streams/kinds.h"
#include "runtime/lib/streams/user_object.h"
#include "runtime/lib/streams/wrapper.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/property.h"
#include "value/convert.h"

static const ResourceType brigade_type = {"userfilter.bucket brigade", NULL};

/* A bucket's bytes are in its object, so the resource only marks it as genuine. */
static const ResourceType bucket_type = {"userfilter.bucket", NULL};

static void start_registry(Vm *vm, void *state)
{
    *(Array **)state = array_new_map(vm->cx, 0);
}

static const Module registry_module = {.size = sizeof(Array *), .start = start_registry};

/* The names of classes, by the name or pattern of their filter. */
static Array *registry(Vm *vm)
{
    return *(Array **)vm_module(vm, &registry_module);
}

/* "a.b.c" also matches "a.b.*" and "a.*". */
static String *find_class_name(Vm *vm, const String *name)
{
    const Value *found = array_find_name(registry(vm), name);

    for (size_t end = name->length; !found && end-- > 0;) {
        if (name->data[end] != '.')
            continue;
        String *pattern = string_format(vm->cx, "%.*s.*", (int)end, name->data);
        found = array_find_name(registry(vm), pattern);
        string_release(vm->cx, pattern);
    }
    return found ? found->string : NULL;
}

static void set_stream_property(Vm *vm, Object *object, Value value)
{
    String *name = string_new(vm->cx, SLICE("stream"));
    const Property *declared = property_find_accessible(object->class, name, object->class);

    if (declared ? object->slots[declared->slot].tag != KIND_UNINIT
                 : object->dynamic && array_find_name(object->dynamic, name))
        user_object_set(vm, object, "stream", value);
    string_release(vm->cx, name);
}

static void release_brigade(Vm *vm, Value brigade)
{
    resource_close(vm->cx, brigade.resource);
    value_release(vm->cx, brigade);
}

static FilterStatus run_user_filter(Filter *filter, Brigade *in, Brigade *out, size_t *consumed, FilterFlush flush)
{
    Vm *vm = filter->stream->vm;
    Object *object = filter->state.object;
    Value args[] = {value_resource(stream_resource_new(vm, &brigade_type, in)),
                    value_resource(stream_resource_new(vm, &brigade_type, out)),
                    value_ref(ref_new_take(vm->cx, consumed ? value_int((int64_t)*consumed) : VALUE_NULL)),
                    value_bool(flush == FLUSH_CLOSE)};

    /* The property holds the stream only during the call, or the stream could never be freed. */
    set_stream_property(vm, object, filter->stream->is_dropped ? VALUE_NULL : value_resource(filter->stream->resource));
    Value result = user_object_call(vm, object, "filter", args, COUNT_OF(args));
    if (result.tag == KIND_UNINIT)
        throw_error(vm->cx, "Error", "Invalid callback %s::filter, class %s does not have a method \"filter\"",
                    object->class->name->data, object->class->name->data);
    int64_t status = vm_threw(vm) ? FILTER_FAILED : value_to_int(vm->cx, result);
    if (consumed)
        *consumed = (size_t)value_to_int(vm->cx, args[2].ref->value);
    if (in->first < in->pieces->count)
        diagnose(vm->cx, E_WARNING, "%s%s: Unprocessed filter buckets remaining on input brigade", operation_name(vm),
                 vm->frame ? "()" : "");
    set_stream_property(vm, object, VALUE_NULL);
    value_release(vm->cx, result);
    value_release(vm->cx, args[2]);
    release_brigade(vm, args[0]);
    release_brigade(vm, args[1]);
    return status == FILTER_PASS_ON || status == FILTER_FEED_ME ? (FilterStatus)status : FILTER_FAILED;
}

bool user_filter_start(Filter *filter, Value parameters)
{
    Vm *vm = filter->stream->vm;
    String *class_name = find_class_name(vm, filter->name);
    Class *class = class_name ? class_load(vm, class_name) : NULL;

    filter->is_known = class_name != NULL;
    if (class_name && !class)
        warn_about_path(vm, "", "User-filter \"%s\" requires class \"%s\", but that class is not defined",
                        filter->name->data, class_name->data);
    Object *object = class ? object_new(vm, class) : NULL;
    if (!object)
        return false;
    user_object_set(vm, object, "filtername", value_string(filter->name));
    if (parameters.tag != KIND_UNINIT && !vm_threw(vm))
        user_object_set(vm, object, "params", parameters);

    Value result = user_object_call(vm, object, "onCreate", NULL, 0);
    value_release(vm->cx, result);
    if (result.tag == KIND_FALSE || vm_threw(vm)) {
        object_release(vm, object);
        return false;
    }
    filter->run = run_user_filter;
    filter->state = value_object(object);
    return true;
}

void user_filter_stop(Filter *filter)
{
    Vm *vm = filter->stream->vm;
    value_release(vm->cx, user_object_call(vm, filter->state.object, "onClose", NULL, 0));
}

NATIVE(stream_get_filters)
{
    Array *names = array_new(vm->cx, 0);
    const Array *registered = registry(vm);

    builtin_filters_list(vm->cx, names);
    ARRAY_EACH (i, registered)
        array_append_take(vm->cx, names, value_dup(key_value(array_key_at(registered, i))));
    return value_array(names);
}

NATIVE(stream_filter_register)
{
    if (!args[0].string->length || !args[1].string->length)
        return throw_argument_error(vm, "ValueError", args[0].string->length != 0, "must be a non-empty string");

    Array *names = native_stream_get_filters(vm, args).array;
    bool is_new = true;
    ARRAY_EACH (i, names)
        is_new &= !string_equal(names->values[i].string, args[0].string);
    array_release(vm->cx, names);
    if (is_new)
        array_set_take(vm->cx, registry(vm), key_name(args[0].string), value_dup(args[1]));
    return value_bool(is_new);
}

static Value bucket_new_take(Vm *vm, String *data)
{
    Class *class = builtin_class(vm, "StreamBucket");
    Object *bucket = object_new_unchecked(vm, class, 0);

    *object_slot(bucket, class, "bucket") = value_resource(stream_resource_new(vm, &bucket_type, NULL));
    *object_slot(bucket, class, "data") = value_string(data);
    *object_slot(bucket, class, "datalen") = *object_slot(bucket, class, "dataLength") = value_int(data->length);
    return value_object(bucket);
}

NATIVE(stream_bucket_make_writeable)
{
    Brigade *brigade = resource_data_argument(vm, args, 0, &brigade_type);
    String *piece = brigade ? brigade_shift(brigade) : NULL;

    return piece ? bucket_new_take(vm, piece) : VALUE_NULL;
}

NATIVE(stream_bucket_new)
{
    return stream_argument(vm, args, 0) ? bucket_new_take(vm, string_dup(args[1].string)) : VALUE_NULL;
}

static Value add_bucket(Vm *vm, const Value *args, bool at_front)
{
    Object *bucket = args[1].object;
    Value mark = value_deref(*object_slot(bucket, bucket->class, "bucket"));
    Value data = value_deref(*object_slot(bucket, bucket->class, "data"));

    if (!resource_argument(vm, args, 0))
        return VALUE_NULL;
    if (mark.tag == KIND_UNINIT)
        return throw_argument_error(vm, "ValueError", 1, "must have a \"bucket\" property");
    Brigade *brigade = resource_data_argument(vm, args, 0, &brigade_type);
    if (brigade && (mark.tag != TAG_RESOURCE || mark.resource->type != &bucket_type))
        return throw_error(vm->cx, "TypeError", "%s(): supplied %s is not a valid userfilter.bucket resource",
                           native_name(vm), mark.tag == TAG_RESOURCE ? "resource" : "argument");
    if (!brigade || value_kind(data) != KIND_STRING)
        return VALUE_NULL;
    /* A bucket that is added twice running is there once. */
    if (brigade->last_bucket == mark.resource->id && brigade->first < brigade->pieces->count)
        value_replace_take(vm->cx, &brigade->pieces->values[at_front ? brigade->first : brigade->pieces->count - 1],
                           value_dup(data));
    else
        brigade_add_take(vm->cx, brigade, string_dup(data.string), at_front);
    brigade->last_bucket = mark.resource->id;
    return VALUE_NULL;
}

NATIVE(stream_bucket_append)
{
    return add_bucket(vm, args, false);
}

NATIVE(stream_bucket_prepend)
{
    return add_bucket(vm, args, true);
}
