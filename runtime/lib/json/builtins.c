/* The json_ builtins, and the last error that they share. */
#include <limits.h>

#include "runtime/lib/json/json.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/object.h"

static const char *const messages[] = {
    [JSON_ERROR_NONE] = "No error",
    [JSON_ERROR_DEPTH] = "Maximum stack depth exceeded",
    [JSON_ERROR_STATE_MISMATCH] = "State mismatch (invalid or malformed JSON)",
    [JSON_ERROR_CTRL_CHAR] = "Control character error, possibly incorrectly encoded",
    [JSON_ERROR_SYNTAX] = "Syntax error",
    [JSON_ERROR_UTF8] = "Malformed UTF-8 characters, possibly incorrectly encoded",
    [JSON_ERROR_RECURSION] = "Recursion detected",
    [JSON_ERROR_INF_OR_NAN] = "Inf and NaN cannot be JSON encoded",
    [JSON_ERROR_UNSUPPORTED_TYPE] = "Type is not supported",
    [JSON_ERROR_INVALID_PROPERTY_NAME] = "The decoded property name is invalid",
    [JSON_ERROR_UTF16] = "Single unpaired UTF-16 surrogate in unicode escape",
    [JSON_ERROR_NON_BACKED_ENUM] = "Non-backed enums have no default serialization",
};

static bool has_no_error(const void *state)
{
    return !*(const JsonError *)state;
}

static const Module json_module = {.size = sizeof(JsonError), .is_at_rest = has_no_error};

static JsonError *last_error(Vm *vm)
{
    return vm_module(vm, &json_module);
}

/* A call that throws its errors leaves the last error alone. */
static void report(Vm *vm, JsonError error, bool throws)
{
    if (!throws) {
        *last_error(vm) = error;
    } else if (error && !vm_threw(vm)) {
        Value arguments[] = {value_text(vm->cx, slice_of(messages[error])), value_int(error)};
        Object *exception = object_construct(vm, builtin_class(vm, "JsonException"), arguments, COUNT_OF(arguments));
        value_release(vm->cx, arguments[0]);
        if (exception)
            throw_object_take(vm, exception);
    }
}

NATIVE(json_encode)
{
    StringBuilder out = {.cx = vm->cx};
    int64_t flags = args[1].integer;
    JsonError error = json_write(vm, &out, args[0], flags, (int)args[2].integer);
    bool is_partial = flags & JSON_PARTIAL_OUTPUT_ON_ERROR;

    report(vm, error, flags & JSON_THROW_ON_ERROR && !is_partial);
    if (!error || is_partial)
        return value_string(builder_finish(&out));
    builder_discard(&out);
    return VALUE_FALSE;
}

/* PHP finds an empty text wrong before it looks at the depth. */
static bool check_depth(Vm *vm, const Value *args, uint32_t index)
{
    if (args[0].string->length && args[index].integer <= 0)
        throw_argument_error(vm, "ValueError", index, "must be greater than 0");
    else if (args[0].string->length && args[index].integer > INT_MAX)
        throw_argument_error(vm, "ValueError", index, "must be less than %d", INT_MAX);
    return !vm_threw(vm);
}

NATIVE(json_decode)
{
    int64_t flags = args[3].integer;
    Value result = VALUE_NULL;

    if (args[1].tag != KIND_NULL)
        flags = (flags & ~JSON_OBJECT_AS_ARRAY) | (args[1].tag == KIND_TRUE ? JSON_OBJECT_AS_ARRAY : 0);
    report(vm,
           check_depth(vm, args, 2) ? json_read(vm, args[0].string, flags, args[2].integer, &result) : JSON_ERROR_NONE,
           flags & JSON_THROW_ON_ERROR);
    return result;
}

NATIVE(json_validate)
{
    int64_t flags = args[2].integer;

    if (flags && flags != JSON_INVALID_UTF8_IGNORE)
        return throw_argument_error(vm, "ValueError", 2,
                                    "must be a valid flag (allowed flags: JSON_INVALID_UTF8_IGNORE)");
    report(vm, check_depth(vm, args, 1) ? json_read(vm, args[0].string, flags, args[1].integer, NULL) : JSON_ERROR_NONE,
           false);
    return value_bool(!*last_error(vm));
}

NATIVE(json_last_error)
{
    return value_int(*last_error(vm));
}

NATIVE(json_last_error_msg)
{
    return value_text(vm->cx, slice_of(messages[*last_error(vm)]));
}
