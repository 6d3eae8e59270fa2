/* runtime/lib/serialize/nesting.c: the calls in progress, and __PHP_Incomplete_Class. */
#include "runtime/lib/serialize/nesting.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/native.h"
#include "runtime/vm/object.h"

Nesting *nesting_of(Vm *vm)
{
    static const Module module = {.size = sizeof(Nesting), .is_at_rest = module_always_rests};
    return vm_module(vm, &module);
}

Value call_unnested(Vm *vm, Object *object, Function *method, const Value *args, uint32_t argc)
{
    Nesting *nesting = nesting_of(vm);

    nesting->locks++;
    Value result = object_call(vm, object, method, args, argc);
    nesting->locks--;
    return result;
}

bool class_is_serializable_itself(Vm *vm, const Class *class)
{
    return class->interfaces.count && class_is_a(class, builtin_class(vm, "Serializable"));
}

NATIVE_CLASS(__PHP_Incomplete_Class) = {.hides_dynamic_properties = true};

Object *incomplete_new(Vm *vm, String *class_name)
{
    Object *object = object_new(vm, builtin_class(vm, "__PHP_Incomplete_Class"));

    array_set_field_take(vm->cx, object_dynamic_properties(vm, object), INCOMPLETE_NAME_PROPERTY,
                         value_dup(value_string(class_name)));
    return object;
}

bool object_is_incomplete(const Object *object)
{
    return object->class->native == &native_class___PHP_Incomplete_Class;
}

String *incomplete_name_peek(const Object *object)
{
    const Value *name = object->dynamic ? array_find_slice(object->dynamic, SLICE(INCOMPLETE_NAME_PROPERTY)) : NULL;
    return name && value_kind(*name) == KIND_STRING ? name->string : NULL;
}

/* A warning names the function that made the access. */
static Value refuse(Vm *vm, const Value *args, const char *action, bool throws)
{
    const String *name = incomplete_name_peek(native_this(args));
    String *message = string_format(vm->cx,
                                    "The script tried to %s on an incomplete object. Please ensure that the class "
                                    "definition \"%s\" of the object you are trying to operate on was loaded _before_ "
                                    "unserialize() gets called or provide an autoloader to load the class definition",
                                    action, name ? name->data : "unknown");
    const Frame *caller = vm->frame->caller;

    if (throws) {
        throw_error(vm->cx, "Error", "%s", message->data);
    } else {
        bool is_in_function = caller && !(caller->function->info->flags & FUNC_PSEUDOMAIN);
        diagnose(vm->cx, E_WARNING, "%s(): %s", is_in_function ? function_display_name(vm, caller->function) : "main",
                 message->data);
    }
    string_release(vm->cx, message);
    return VALUE_NULL;
}

NATIVE_METHOD(__PHP_Incomplete_Class, __get)
{
    return refuse(vm, args, "access a property", false);
}

NATIVE_METHOD(__PHP_Incomplete_Class, __isset)
{
    refuse(vm, args, "access a property", false);
    return VALUE_FALSE;
}

NATIVE_METHOD(__PHP_Incomplete_Class, __set)
{
    return refuse(vm, args, "modify a property", true);
}

NATIVE_METHOD(__PHP_Incomplete_Class, __call)
{
    return refuse(vm, args, "call a method", true);
}
