/* filter_var and filter_var_array: reading their options, and applying a filter to a value or to all in an array. */
#include "runtime/lib/filter/filter.h"

#include <inttypes.h>

#include "runtime/loader/declarations.h"

enum {
    FILTER_DEFAULT = 516,
    FILTER_CALLBACK = 1024
};

typedef struct FilterKind {
    char name[20];
    int id;
    Filter *apply;
} FilterKind;

static const FilterKind kinds[] = {
    {"int", 257, validate_int},
    {"boolean", 258, validate_bool},
    {"bool", 258, validate_bool},
    {"float", 259, validate_float},
    {"validate_regexp", 272, validate_regexp},
    {"validate_domain", 277, validate_domain},
    {"validate_url", 273, validate_url},
    {"validate_email", 274, validate_email},
    {"validate_ip", 275, validate_ip},
    {"validate_mac", 276, validate_mac},
    {"encoded", 514, sanitize_encoded},
    {"special_chars", 515, sanitize_special_chars},
    {"full_special_chars", 522, sanitize_full_special_chars},
    {"unsafe_raw", FILTER_DEFAULT, sanitize_raw},
    {"email", 517, sanitize_email},
    {"url", 518, sanitize_url},
    {"number_int", 519, sanitize_int},
    {"number_float", 520, sanitize_float},
    {"add_slashes", 523, sanitize_slashes},
    {"callback", FILTER_CALLBACK, filter_by_callback},
};

static const FilterKind *kind_with_id(int64_t id)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].id == id)
            return &kinds[i];
    }
    return NULL;
}

ALWAYS_INLINE Value field_of(Value array, const char *name)
{
    const Value *field = value_kind(array) == KIND_ARRAY ? array_find_slice(array.array, slice_of(name)) : NULL;
    return field ? value_deref(*field) : VALUE_UNINIT;
}

Value filter_option(const FilterRequest *request, const char *name)
{
    return field_of(request->options, name);
}

Value filter_call(const FilterRequest *request, const char *function, const Value *args, uint32_t argc)
{
    return vm_call_function(request->vm, function_find(request->vm, slice_of(function), false), VALUE_UNINIT, args,
                            argc);
}

static Value failure_of(const FilterRequest *request)
{
    return request->flags & FILTER_NULL_ON_FAILURE ? VALUE_NULL : VALUE_FALSE;
}

static bool throws_on_failure(const FilterRequest *request)
{
    return request->flags & FILTER_THROW_ON_FAILURE && !vm_threw(request->vm);
}

#define THROW_FAILURE(request, ...)                                                                                    \
    throw_error((request)->vm->cx, "Filter\\FilterFailedException", "filter validation failed: " __VA_ARGS__)

static Value filter_text(const FilterRequest *request, const FilterKind *kind, Value value)
{
    Context *cx = request->vm->cx;

    if (value.tag == TAG_OBJECT && !value.object->class->magic[MAGIC_TO_STRING]) {
        if (throws_on_failure(request))
            THROW_FAILURE(request, "object of type %s has no __toString() method", value_name(cx, value));
        return VALUE_UNINIT;
    }
    String *text = value_to_string(cx, value);
    Value result = vm_threw(request->vm) ? VALUE_UNINIT : kind->apply(request, text);
    if (result.tag == KIND_UNINIT && throws_on_failure(request))
        THROW_FAILURE(request, "filter %s not satisfied by '%s'", kind->name, text->data);
    string_release(cx, text);
    return result;
}

/* The default also replaces a result that only looks like a failure. */
static Value filter_scalar(const FilterRequest *request, const FilterKind *kind, Value value)
{
    Value result = filter_text(request, kind, value), fallback = filter_option(request, "default");

    if (result.tag == KIND_UNINIT)
        result = failure_of(request);
    return result.tag == failure_of(request).tag && fallback.tag != KIND_UNINIT ? value_dup(fallback) : result;
}

static Value filter_nested(const FilterRequest *request, const FilterKind *kind, Value value)
{
    Context *cx = request->vm->cx;

    if (value_kind(value) != KIND_ARRAY)
        return filter_scalar(request, kind, value);
    if (value.header->flags & HEADER_VISITING || !context_has_stack(cx))
        return value_dup(value);

    uint8_t mark = value_is_counted(value_dup(value)) ? HEADER_VISITING : 0;
    Array *filtered = array_new(cx, value.array->count);
    if (mark)
        value.header->flags |= mark;
    ARRAY_EACH (at, value.array) {
        if (!vm_threw(request->vm))
            array_set_take(cx, filtered, array_key_at(value.array, at),
                           filter_nested(request, kind, value_deref(value.array->values[at])));
    }
    if (mark)
        value.header->flags &= (uint8_t)~mark;
    value_release(cx, value);
    return value_array(filtered);
}

static int64_t with_shape(int64_t flags)
{
    return flags & (FILTER_REQUIRE_ARRAY | FILTER_FORCE_ARRAY) ? flags : flags | FILTER_REQUIRE_SCALAR;
}

/* `settings` may name another filter, and give options and flags. */
static const FilterKind *read_settings(FilterRequest *request, int64_t id, Value settings)
{
    Value filter = field_of(settings, "filter"), options = field_of(settings, "options");

    if (filter.tag != KIND_UNINIT)
        id = value_to_int(request->vm->cx, filter);
    if (id == FILTER_CALLBACK && options.tag != KIND_UNINIT)
        request->flags = 0;
    if (id == FILTER_CALLBACK || value_kind(options) == KIND_ARRAY)
        request->options = value_dup(options);

    Value flags = field_of(settings, "flags");
    if (flags.tag != KIND_UNINIT)
        request->flags = with_shape(value_to_int(request->vm->cx, flags));
    return kind_with_id(id) ?: kind_with_id(FILTER_DEFAULT);
}

static Value filter_shaped(const FilterRequest *request, const FilterKind *kind, Value value, uint32_t flags_index)
{
    Vm *vm = request->vm;
    bool is_array = value_kind(value) == KIND_ARRAY;

    if (request->flags & FILTER_NULL_ON_FAILURE && request->flags & FILTER_THROW_ON_FAILURE)
        return throw_argument_error(vm, "ValueError", flags_index,
                                    "cannot use both FILTER_NULL_ON_FAILURE and FILTER_THROW_ON_FAILURE");
    if (request->flags & (is_array ? FILTER_REQUIRE_SCALAR : FILTER_REQUIRE_ARRAY)) {
        if (throws_on_failure(request) && is_array)
            THROW_FAILURE(request, "not a scalar value (got an array)");
        else if (throws_on_failure(request))
            THROW_FAILURE(request, "not an array (got %s)", value_name(vm->cx, value));
        return failure_of(request);
    }
    Value result = filter_nested(request, kind, value);
    if (is_array || !(request->flags & FILTER_FORCE_ARRAY))
        return result;

    Array *list = array_new(vm->cx, 1);
    array_append_take(vm->cx, list, result);
    return value_array(list);
}

static Value filter_value(Vm *vm, Value value, int64_t id, int64_t flags, Value settings, uint32_t flags_index)
{
    FilterRequest request = {vm, flags, VALUE_UNINIT};
    const FilterKind *kind = read_settings(&request, id, settings);
    Value result = filter_shaped(&request, kind, value, flags_index);

    value_release(vm->cx, request.options);
    return result;
}

static Value refuse_id(Vm *vm, int64_t id)
{
    return native_diagnose(vm, E_WARNING, "Unknown filter with ID %" PRId64, id);
}

NATIVE(filter_var)
{
    if (!kind_with_id(args[1].integer))
        return refuse_id(vm, args[1].integer);
    return filter_value(vm, args[0], args[1].integer, with_shape(args[2].tag == KIND_INT ? args[2].integer : 0),
                        args[2], 2);
}

NATIVE(filter_var_array)
{
    if (args[1].tag == KIND_INT)
        return kind_with_id(args[1].integer)
                   ? filter_value(vm, args[0], args[1].integer, FILTER_REQUIRE_ARRAY, VALUE_NULL, 1)
                   : refuse_id(vm, args[1].integer);

    Array *filtered = array_new(vm->cx, 0);
    ARRAY_EACH (at, args[1].array) {
        Key key = array_key_at(args[1].array, at);
        Value settings = value_dup(value_deref(args[1].array->values[at]));
        const Value *value = array_find(args[0].array, key);
        int64_t id = value_kind(settings) == KIND_ARRAY ? FILTER_DEFAULT : value_to_int(vm->cx, settings);

        if (!key.string)
            throw_argument_error(vm, "TypeError", 1, "must contain only string keys");
        else if (!key.string->length)
            throw_argument_error(vm, "ValueError", 1, "cannot contain empty keys");
        else if (value)
            array_set_take(vm->cx, filtered, key,
                           filter_value(vm, value_deref(*value), id, FILTER_REQUIRE_SCALAR, settings, 1));
        else if (args[2].tag == KIND_TRUE)
            array_set_take(vm->cx, filtered, key, VALUE_NULL);
        value_release(vm->cx, settings);
        if (vm_threw(vm))
            break;
    }
    return value_array(filtered);
}

NATIVE(filter_list)
{
    Array *names = array_new(vm->cx, COUNT_OF(kinds));

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        array_append_take(vm->cx, names, value_text(vm->cx, slice_of(kinds[i].name)));
    return value_array(names);
}

NATIVE(filter_id)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(kinds[i].name, args[0].string->data) == 0)
            return value_int(kinds[i].id);
    }
    return VALUE_FALSE;
}
