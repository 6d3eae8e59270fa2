/* runtime/lib/functions.c: the builtins that call functions, and ask about functions and their arguments. */
#include "runtime/vm/callable.h"
#include "runtime/vm/native.h"

/* With `forwards`, a static callee keeps the caller's late static class if that is a subclass of its own. */
static Value call_back(Vm *vm, const Value *args, uint32_t count, const Array *more, bool forwards)
{
    Callable callable;

    if (!callable_resolve_quietly(vm, args[0], &callable, NULL))
        return VALUE_NULL;
    if (forwards && callable.self.tag == KIND_CLASS && native_frame(args)->caller) {
        Class *late = frame_static_class(native_frame(args)->caller);
        if (late && class_is_a(late, callable.self.class))
            callable.self = value_class(late);
    }

    Value result = vm_call_with_array(vm, &callable, args + 1, count, more);
    callable_release(vm, &callable);
    return result;
}

NATIVE(call_user_func)
{
    return call_back(vm, args, native_argc(args) - 1, native_named_extras(args), false);
}

NATIVE(call_user_func_array)
{
    return call_back(vm, args, 0, args[1].array, false);
}

NATIVE(forward_static_call)
{
    const Frame *caller = native_frame(args)->caller;

    if (!caller || !caller->function->scope)
        return throw_error(vm->cx, "Error", "Cannot call forward_static_call() when no class scope is active");
    return call_back(vm, args, native_argc(args) - 1, native_named_extras(args), true);
}

NATIVE(forward_static_call_array)
{
    return call_back(vm, args, 0, args[1].array, true);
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
