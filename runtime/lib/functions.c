/* runtime/lib/functions.c: the builtins that call functions, and ask about functions and their arguments. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/native.h"

/* A static callee keeps the caller's late static class, if that is a subclass of its own. */
static void forward_late_class(const Frame *caller, Callable *callable)
{
    Class *late = caller ? frame_static_class(caller) : NULL;

    if (late && callable->self.tag == KIND_CLASS && class_is_a(late, callable->self.class))
        callable->self = value_class(late);
}

static bool resolve_callback(Vm *vm, const Value *args, Callable *callable)
{
    if (!callable_from_argument(vm, args, 0, callable))
        return false;
    if (UNLIKELY(callable->function->info->flags & FUNC_NO_DISCARD) && frame_is_untraced(native_frame(args)) &&
        frame_result_is_unused(native_frame(args)))
        diagnose_discarded(vm, callable->function);
    return true;
}

static Value call_with_rest(Vm *vm, const Value *args, bool forwards)
{
    const Frame *caller = native_frame(args)->caller;
    Callable callable;
    Value result;

    if (!resolve_callback(vm, args, &callable))
        return VALUE_NULL;
    if (forwards)
        forward_late_class(caller, &callable);
    if (forwards && !(caller && caller->function->scope))
        result = throw_error(vm->cx, "Error", "Cannot call forward_static_call() when no class scope is active");
    else
        result = vm_call_with_array(vm, &callable, args + 1, native_argc(args) - 1, native_named_extras(args));
    callable_release(vm, &callable);
    return result;
}

static Value call_with_array(Vm *vm, const Value *args, bool forwards)
{
    Callable callable;
    Value result;

    if (!resolve_callback(vm, args, &callable))
        return VALUE_NULL;
    if (forwards)
        forward_late_class(native_frame(args)->caller, &callable);
    if (value_kind(args[1]) == KIND_ARRAY)
        result = vm_call_with_array(vm, &callable, NULL, 0, args[1].array);
    else
        result =
            throw_argument_error(vm, "TypeError", 1, "must be of type array, %s given", value_name(vm->cx, args[1]));
    callable_release(vm, &callable);
    return result;
}

NATIVE(call_user_func)
{
    return call_with_rest(vm, args, false);
}

NATIVE(call_user_func_array)
{
    return call_with_array(vm, args, false);
}

NATIVE(forward_static_call)
{
    return call_with_rest(vm, args, true);
}

NATIVE(forward_static_call_array)
{
    return call_with_array(vm, args, true);
}

/* The frame whose arguments the running builtin reads. NULL after throwing `complaint` in top-level code. */
static const Frame *calling_function(Vm *vm, const Value *args, const char *complaint)
{
    const Frame *frame = native_frame(args);

    if (frame->caller && !(frame->caller->function->info->flags & FUNC_PSEUDOMAIN))
        return frame->caller;
    throw_error(vm->cx, "Error", "%s() %s", frame->function->name->data, complaint);
    return NULL;
}

NATIVE(func_get_args)
{
    const Frame *caller = calling_function(vm, args, "cannot be called from the global scope");
    return caller ? value_array(frame_arguments(vm, caller, false)) : VALUE_NULL;
}

NATIVE(func_get_arg)
{
    if (args[0].integer < 0)
        return throw_argument_error(vm, "ValueError", 0, "must be greater than or equal to 0");

    const Frame *caller = calling_function(vm, args, "cannot be called from the global scope");
    if (!caller)
        return VALUE_NULL;
    if (args[0].integer >= caller->argc)
        return throw_argument_error(
            vm, "ValueError", 0,
            "must be less than the number of the arguments passed to the currently executed function");

    Array *arguments = frame_arguments(vm, caller, false);
    const Value *found = array_find_index(arguments, args[0].integer);
    Value argument = found ? value_dup(*found) : VALUE_NULL;
    array_release(vm->cx, arguments);
    return argument;
}

NATIVE(func_num_args)
{
    const Frame *caller = calling_function(vm, args, "must be called from a function context");
    return caller ? value_int(caller->argc) : VALUE_NULL;
}

NATIVE(function_exists)
{
    return value_bool(function_named(vm, args[0].string));
}

NATIVE(is_callable)
{
    Callable callable;
    bool is_callable = callable_has_syntax(vm, args[0]);

    if (is_callable && args[1].tag == KIND_FALSE) {
        is_callable = callable_resolve(vm, args[0], &callable, NULL);
        if (is_callable)
            callable_release(vm, &callable);
    }
    if (args[2].tag == TAG_REF)
        native_assign_take(vm, args[2], value_string(callable_name(vm, args[0])));
    return value_bool(is_callable);
}
