/* runtime/lib/autoload.c: the spl_autoload functions. */
#include "runtime/loader/autoload.h"

#include "runtime/loader/include_path.h"
#include "runtime/loader/tables.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/native.h"

static bool is_builtin_named(const Callable *callable, const char *name)
{
    const Function *function = callable->function;
    return function->native && !function->scope && strcmp(function->name->data, name) == 0;
}

/* PHP lists what a callback resolved to, rather than how it was written. */
static Value listed_form(Vm *vm, Value given, const Callable *callable)
{
    Value name = value_dup(value_string(callable->function->name)), self = callable->self;

    if (value_kind(given) == KIND_OBJECT) {
        value_release(vm->cx, name);
        return value_dup(given);
    }
    if (self.tag == KIND_UNINIT)
        return name;

    Array *pair = array_new(vm->cx, 2);
    array_append_take(vm->cx, pair, value_dup(self.tag == KIND_CLASS ? value_string(self.class->name) : self));
    array_append_take(vm->cx, pair, name);
    return value_array(pair);
}

NATIVE(spl_autoload_register)
{
    Callable callable = {0};

    if (args[0].tag == KIND_NULL)
        callable.function = function_find(vm, SLICE("spl_autoload"), true);
    else if (!callable_from_argument(vm, args, 0, &callable))
        return VALUE_NULL;
    if (args[1].tag == KIND_FALSE)
        native_diagnose(vm, E_NOTICE,
                        "Argument #2 ($do_throw) has been ignored, spl_autoload_register() will always throw");
    if (is_builtin_named(&callable, "spl_autoload_call"))
        return throw_argument_error(vm, "ValueError", 0, "must not be the spl_autoload_call() function");
    autoload_add_take(vm, callable, listed_form(vm, args[0], &callable), args[2].tag == KIND_TRUE);
    return VALUE_TRUE;
}

NATIVE(spl_autoload_unregister)
{
    Callable callable;

    if (!callable_from_argument(vm, args, 0, &callable))
        return VALUE_NULL;
    if (is_builtin_named(&callable, "spl_autoload_call")) {
        diagnose(vm->cx, E_DEPRECATED,
                 "Using spl_autoload_call() as a callback for spl_autoload_unregister() is deprecated, to remove all "
                 "registered autoloaders, call spl_autoload_unregister() for all values returned from "
                 "spl_autoload_functions()");
        while (vm->declarations->autoloaders)
            autoload_remove(vm, &vm->declarations->autoloaders->callable);
        return VALUE_TRUE;
    }
    bool was_there = autoload_remove(vm, &callable);
    callable_release(vm, &callable);
    return value_bool(was_there);
}

NATIVE(spl_autoload_functions)
{
    Array *list = array_new(vm->cx, 0);

    for (const Autoloader *loader = vm->declarations->autoloaders; loader; loader = loader->next)
        array_append_take(vm->cx, list, value_dup(loader->listed));
    return value_array(list);
}

NATIVE(spl_autoload_call)
{
    autoload_call_all(vm, args[0].string);
    return VALUE_NULL;
}

/* The default autoloader */

static String **default_extensions(Vm *vm)
{
    static const Module module = {.size = sizeof(String *)};
    String **extensions = vm_module(vm, &module);

    if (!*extensions)
        *extensions = string_new(vm->cx, SLICE(".inc,.php"));
    return extensions;
}

NATIVE(spl_autoload_extensions)
{
    String **extensions = default_extensions(vm);

    if (args[0].tag != KIND_NULL) {
        string_release(vm->cx, *extensions);
        *extensions = string_dup(args[0].string);
    }
    return value_dup(value_string(*extensions));
}

static void include_class_file(Vm *vm, const String *class, Slice extension)
{
    String *path = string_alloc(vm->cx, class->length + extension.length);

    for (uint32_t i = 0; i < class->length; i++)
        path->data[i] = (char)(class->data[i] == '\\' ? '/' : ascii_lower(class->data[i]));
    memcpy(path->data + class->length, extension.data, extension.length);

    IncludedFile file = include_resolve(vm, path);
    if (file.path) {
        value_release(vm->cx, unit_include(vm, NULL, INCLUDE_ONCE, value_string(file.path)));
        string_release(vm->cx, file.path);
    }
    string_release(vm->cx, path);
}

NATIVE(spl_autoload)
{
    String *extensions = string_dup(args[1].tag == KIND_NULL ? *default_extensions(vm) : args[1].string);

    for (const char *rest = extensions->data; *rest && !vm_threw(vm);) {
        Slice extension = {rest, strcspn(rest, ",")};
        include_class_file(vm, args[0].string, extension);
        if (class_find(vm, string_slice(args[0].string)))
            break;
        rest += extension.length + (rest[extension.length] == ',');
    }
    string_release(vm->cx, extensions);
    return VALUE_NULL;
}
