/* runtime/lib/core/assert.c: assert, and the deprecated settings that steer it. */
#include "runtime/vm/backtrace.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/exception.h"
#include "runtime/vm/native.h"
#include "runtime/vm/object.h"
#include "runtime/vm/settings.h"

typedef enum AssertOption {
    ASSERT_ACTIVE = 1,
    ASSERT_CALLBACK,
    ASSERT_BAIL,
    ASSERT_WARNING,
    ASSERT_EXCEPTION
} AssertOption;

/* The callback that assert_options was given; KIND_UNINIT leaves it to the setting. */
static const Module callback_module = {.size = sizeof(Value)};

static Value current_callback(Vm *vm)
{
    const Value *given = vm_module(vm, &callback_module);
    const String *name = setting_peek(vm, "assert.callback");

    if (given->tag != KIND_UNINIT)
        return value_dup(*given);
    return name && name->length ? value_string(string_dup(name)) : VALUE_NULL;
}

static void call_callback(Vm *vm, Value callback, Value description)
{
    CodePlace place = vm_current_place(vm);
    Value args[] = {value_string(place.file ? place.file : string_empty()), value_int(place.line), VALUE_NULL,
                    description};
    Callable callable;
    String *why = NULL;

    if (callable_resolve(vm, callback, &callable, &why)) {
        value_release(vm->cx, vm_call(vm, &callable, args, COUNT_OF(args) - (description.tag == KIND_NULL)));
        callable_release(vm, &callable);
    } else if (why) {
        String *name = callable_name(vm, callback);
        throw_error(vm->cx, "Error", "Invalid callback %s, %s", name->data, why->data);
        string_release(vm->cx, name);
        string_release(vm->cx, why);
    }
}

static void report_failure(Vm *vm, const char *description)
{
    if (setting_bool(vm, "assert.exception")) {
        throw_error(vm->cx, "AssertionError", "%s", description ? description : "assert(false)");
        exception_set_take(vm, vm->cx->exception, EXCEPTION_CODE, value_int(E_ERROR));
    } else if (setting_bool(vm, "assert.warning")) {
        native_diagnose(vm, E_WARNING, "%s failed", description ? description : "Assertion");
    }
}

NATIVE(assert)
{
    if (vm->assertions <= 0 || value_to_bool(vm->cx, args[0]) || !setting_bool(vm, "assert.active"))
        return VALUE_TRUE;
    if (args[1].tag == TAG_OBJECT) {
        throw_object_take(vm, object_dup(args[1].object));
        return VALUE_NULL;
    }

    Value callback = current_callback(vm);
    if (callback.tag != KIND_NULL)
        call_callback(vm, callback, args[1]);
    value_release(vm->cx, callback);
    if (vm_threw(vm) && exception_unwinding(vm, vm->cx->exception))
        return VALUE_NULL;
    report_failure(vm, args[1].tag == KIND_NULL ? NULL : args[1].string->data);
    if (setting_bool(vm, "assert.bail")) {
        if (vm_threw(vm))
            exception_report_take(vm, vm_take_exception(vm), E_WARNING);
        throw_unwinding(vm, UNWINDING_EXIT);
    }
    return VALUE_FALSE;
}

static Value exchange_flag(Vm *vm, const char *setting, Value value)
{
    bool old = setting_bool(vm, setting);

    if (value.tag != KIND_UNINIT) {
        String *text = value_to_string(vm->cx, value);
        if (!vm_threw(vm))
            setting_change(vm, slice_of(setting), text);
        string_release(vm->cx, text);
    }
    return value_int(old);
}

static Value exchange_callback(Vm *vm, Value value)
{
    Value old = current_callback(vm);

    if (value.tag != KIND_UNINIT)
        value_replace_take(vm->cx, vm_module(vm, &callback_module), value_dup(value));
    return old;
}

NATIVE(assert_options)
{
    switch (args[0].integer) {
    case ASSERT_ACTIVE: return exchange_flag(vm, "assert.active", args[1]);
    case ASSERT_CALLBACK: return exchange_callback(vm, args[1]);
    case ASSERT_BAIL: return exchange_flag(vm, "assert.bail", args[1]);
    case ASSERT_WARNING: return exchange_flag(vm, "assert.warning", args[1]);
    case ASSERT_EXCEPTION: return exchange_flag(vm, "assert.exception", args[1]);
    default: return throw_argument_error(vm, "ValueError", 0, "must be an ASSERT_* constant");
    }
}
