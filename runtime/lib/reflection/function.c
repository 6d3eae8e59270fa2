/* runtime/lib/reflection/function.c: ReflectionFunction and ReflectionMethod. */
#include "runtime/lib/reflection/reflector.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/method.h"

ALWAYS_INLINE Reflector reflect_in_class(Class *class, Function *function, Value closure)
{
    const FuncInfo *info = function->info;
    bool is_method = function->scope && !(info->flags & FUNC_CLOSURE);

    return (Reflector){.subject = is_method ? SUBJECT_METHOD : SUBJECT_FUNCTION,
                       .modifiers = function->modifiers | (function->scope && !is_method ? MOD_PUBLIC : 0),
                       .is_builtin = function->is_builtin || function->forwards_to,
                       .name = function->name,
                       .class = class,
                       .owner = function->scope,
                       .unit = function->unit,
                       .doc_comment = info->doc_comment,
                       .attributes =
                           function->forwards_to ? &function->forwards_to->info->attributes : &info->attributes,
                       .type = info->flags & FUNC_TENTATIVE_RETURN ? NULL : &info->returns,
                       .function = function,
                       .held = closure};
}

Reflector reflect_function(Function *function, Value closure)
{
    return reflect_in_class(function->scope, function, closure);
}

Reflector reflect_method(Class *class, Function *method)
{
    return reflect_in_class(class, method, VALUE_UNINIT);
}

/* A closure's __invoke has the signature of the closure. */
static Reflector reflect_invoker(Class *class, Value closure)
{
    Function *invoke = class->magic[MAGIC_INVOKE];
    Reflector reflector = value_kind(closure) == KIND_OBJECT
                              ? reflect_function(closure_of(closure.object)->function, closure)
                              : reflect_function(invoke, VALUE_UNINIT);

    reflector.subject = SUBJECT_METHOD;
    reflector.modifiers = MOD_PUBLIC;
    reflector.is_builtin = reflector.is_invoker = true;
    reflector.name = invoke->name;
    reflector.class = reflector.owner = class;
    return reflector;
}

bool reflect_method_named(Vm *vm, Class *class, Value object, Slice name, Reflector *method)
{
    Function *found = method_find_for_instance(vm, class, name, NULL);

    if (found)
        *method = found->modifiers & MOD_HIDDEN ? reflect_invoker(class, object) : reflect_method(class, found);
    return found;
}

Value function_reflector_new(Vm *vm, Function *function, Value closure)
{
    Reflector reflector = reflect_function(function, closure);
    return reflector_new(vm, function->scope ? REFLECTION_Method : REFLECTION_Function, &reflector);
}

/* What both have */

static const Closure *held_closure(const Reflector *self)
{
    return value_kind(self->held) == KIND_OBJECT && !self->is_invoker ? closure_of(self->held.object) : NULL;
}

static Value has_flag(const Reflector *self, uint32_t flag)
{
    return value_bool(self->function->info->flags & flag);
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, isClosure)
{
    return value_bool(held_closure(self));
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, isGenerator)
{
    return self->is_builtin ? VALUE_FALSE : has_flag(self, FUNC_GENERATOR);
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, returnsReference)
{
    return has_flag(self, FUNC_RETURNS_REF);
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, isVariadic)
{
    return value_bool(function_is_variadic(self->function->info));
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, getClosureThis)
{
    const Closure *closure = held_closure(self);
    return closure && value_kind(closure->self) == KIND_OBJECT ? value_dup(closure->self) : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, getClosureScopeClass)
{
    return class_reflector_new(vm, held_closure(self) ? self->owner : NULL);
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, getClosureCalledClass)
{
    const Closure *closure = held_closure(self);

    if (!closure)
        return VALUE_NULL;
    if (value_kind(closure->self) == KIND_OBJECT)
        return class_reflector_new(vm, closure->self.object->class);
    return class_reflector_new(vm, closure->self.tag == KIND_CLASS ? closure->self.class : self->owner);
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, getClosureUsedVariables)
{
    if (!held_closure(self))
        return value_array(array_empty());

    Array *variables = closure_variables(vm, self->held.object);
    VEC_EACH (variable, self->function->info->statics)
        array_remove(vm->cx, variables, key_name(variable->name));
    return value_array(variables);
}

Array *reflected_variables(Vm *vm, const Reflector *function)
{
    if (function->is_builtin)
        return array_empty();
    if (held_closure(function))
        return closure_variables(vm, function->held.object);

    Array *variables = array_new_map(vm->cx, 0);
    add_static_variables(vm, variables, function->function->info, function->function->statics);
    return variables;
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, getStaticVariables)
{
    return value_array(reflected_variables(vm, self));
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, getNumberOfParameters)
{
    return value_int(self->function->info->params.count);
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, getNumberOfRequiredParameters)
{
    return value_int(self->function->info->required_count);
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, getParameters)
{
    uint32_t count = self->function->info->params.count;
    Array *parameters = count ? array_new(vm->cx, count) : array_empty();

    for (uint32_t i = 0; i < count; i++) {
        Reflector parameter = reflect_parameter(self, i);
        array_append_take(vm->cx, parameters, reflector_new(vm, REFLECTION_Parameter, &parameter));
    }
    return value_array(parameters);
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, hasTentativeReturnType)
{
    return has_flag(self, FUNC_TENTATIVE_RETURN);
}

REFLECTOR_METHOD(ReflectionFunctionAbstract, getTentativeReturnType)
{
    return self->type ? VALUE_NULL : type_reflector_new(vm, &self->function->info->returns);
}

/* ReflectionFunction */

NATIVE_METHOD(ReflectionFunction, __construct)
{
    bool is_closure = value_kind(args[0]) == KIND_OBJECT;
    Function *function = is_closure ? closure_of(args[0].object)->function : function_named(vm, args[0].string);

    if (!function)
        return throw_reflection(vm, "Function %s() does not exist", args[0].string->data);

    Reflector reflector = reflect_function(function, is_closure ? args[0] : VALUE_UNINIT);
    return reflector_assign(vm, native_this(args), &reflector);
}

REFLECTOR_METHOD(ReflectionFunction, isAnonymous)
{
    return has_flag(self, FUNC_CLOSURE);
}

/* A disabled function does not exist. */
REFLECTOR_METHOD(ReflectionFunction, isDisabled)
{
    return VALUE_FALSE;
}

static Value invoke_function(Vm *vm, const Reflector *self, const Value *args, uint32_t argc, const Array *more)
{
    Callable callable =
        held_closure(self) ? closure_callable_peek(self->held.object) : (Callable){self->function, VALUE_UNINIT};
    return vm_call_with_array(vm, &callable, args, argc, more);
}

REFLECTOR_METHOD(ReflectionFunction, invoke)
{
    return invoke_function(vm, self, args, native_argc(args), native_named_extras(args));
}

REFLECTOR_METHOD(ReflectionFunction, invokeArgs)
{
    return invoke_function(vm, self, NULL, 0, args[0].array);
}

REFLECTOR_METHOD(ReflectionFunction, getClosure)
{
    return held_closure(self) ? value_dup(self->held) : value_object(closure_new(vm, self->function, VALUE_UNINIT));
}

/* ReflectionMethod */

static void construct_method(Vm *vm, Object *object, Value target, Slice name)
{
    Class *class = reflected_class(vm, target, false);
    Reflector method;

    if (!class)
        return;
    if (reflect_method_named(vm, class, target, name, &method) && (!method.is_invoker || method.held.tag))
        reflector_assign(vm, object, &method);
    else
        throw_reflection(vm, "Method %s::%.*s() does not exist", class->name->data, SLICE_ARGS(name));
}

static void construct_qualified_method(Vm *vm, Object *object, const String *name)
{
    const char *colons = strstr(name->data, "::");

    if (!colons) {
        throw_argument_error(vm, "ReflectionException", 0, "must be a valid method name");
        return;
    }
    Value class = value_text(vm->cx, (Slice){name->data, (size_t)(colons - name->data)});
    construct_method(vm, object, class, slice_from(string_slice(name), class.string->length + 2));
    value_release(vm->cx, class);
}

NATIVE_METHOD(ReflectionMethod, __construct)
{
    if (native_argc(args) == 1)
        diagnose(vm->cx, E_DEPRECATED,
                 "Calling ReflectionMethod::__construct() with 1 argument is deprecated, use "
                 "ReflectionMethod::createFromMethodName() instead");
    if (vm_threw(vm))
        return VALUE_NULL;
    if (args[1].tag != KIND_NULL)
        construct_method(vm, native_this(args), args[0], string_slice(args[1].string));
    else if (value_kind(args[0]) == KIND_OBJECT)
        throw_argument_error(vm, "ValueError", 1, "cannot be null when argument #1 ($objectOrMethod) is an object");
    else
        construct_qualified_method(vm, native_this(args), args[0].string);
    return VALUE_NULL;
}

NATIVE_METHOD(ReflectionMethod, createFromMethodName)
{
    Object *object = object_new(vm, frame_static_class(native_frame(args)));

    if (!object)
        return VALUE_NULL;
    construct_qualified_method(vm, object, args[0].string);
    return value_object(object);
}

REFLECTOR_METHOD(ReflectionMethod, isConstructor)
{
    const Function *constructor = self->class->magic[MAGIC_CONSTRUCT];
    return value_bool(constructor && constructor->scope == self->owner &&
                      slice_equal_folded(string_slice(self->name), SLICE("__construct")));
}

REFLECTOR_METHOD(ReflectionMethod, isDestructor)
{
    return value_bool(slice_equal_folded(string_slice(self->name), SLICE("__destruct")));
}

/* The linker shares an inherited method between classes, so it does not note the interfaces that only a subclass has.
 */
const Function *reflected_prototype(const Reflector *method)
{
    const Function *prototype = method->is_invoker ? NULL : method->function->prototype;

    if (method->class == method->owner)
        return prototype;
    VEC_EACH (interface, method->class->interfaces) {
        const Function *declared =
            class_is_a(method->owner, *interface) ? NULL : class_find_method(*interface, string_slice(method->name));
        if (declared)
            prototype = declared->prototype ? declared->prototype : declared;
    }
    return prototype;
}

REFLECTOR_METHOD(ReflectionMethod, hasPrototype)
{
    return value_bool(reflected_prototype(self));
}

REFLECTOR_METHOD(ReflectionMethod, getPrototype)
{
    const Function *prototype = reflected_prototype(self);

    if (!prototype)
        return throw_reflection(vm, "Method %s::%s does not have a prototype", self->class->name->data,
                                self->name->data);
    return function_reflector_new(vm, (Function *)prototype, VALUE_UNINIT);
}

/* What calling the method on `object` calls, borrowed. False after throwing. */
static bool bind_method(Vm *vm, const Reflector *self, Value object, Callable *callable)
{
    if (self->modifiers & MOD_STATIC) {
        *callable = (Callable){self->function, value_class(self->class)};
    } else if (!class_is_a(object.object->class, self->owner)) {
        throw_reflection(vm, "Given object is not an instance of the class this method was declared in");
        return false;
    } else {
        *callable = self->is_invoker ? closure_callable_peek(object.object) : (Callable){self->function, object};
    }
    if (held_closure(self))
        *callable = closure_callable_peek(self->held.object);
    return true;
}

REFLECTOR_METHOD(ReflectionMethod, getClosure)
{
    Callable callable;

    if (!(self->modifiers & MOD_STATIC) && args[0].tag == KIND_NULL)
        return throw_argument_error(vm, "ValueError", 0, "cannot be null for non-static methods");
    if (!bind_method(vm, self, args[0], &callable))
        return VALUE_NULL;
    if (self->is_invoker)
        return value_dup(args[0]);
    if (callable.self.tag == KIND_CLASS)
        callable.self = value_class(self->owner);
    return value_object(closure_from_callable(vm, &callable));
}

static Value invoke_method(Vm *vm, const Reflector *self, const Value *args, uint32_t argc, const Array *more)
{
    Callable callable;

    if (self->modifiers & MOD_ABSTRACT)
        return throw_reflection(vm, "Trying to invoke abstract method %s::%s()", self->owner->name->data,
                                self->name->data);
    if (!value_is(args[0], MAY_BE_OBJECT | MAY_BE_NULL))
        return throw_argument_error(vm, "TypeError", 0, "must be of type ?object, %s given",
                                    value_name(vm->cx, args[0]));
    if (!(self->modifiers & MOD_STATIC) && args[0].tag == KIND_NULL)
        return throw_reflection(vm, "Trying to invoke non static method %s::%s() without an object",
                                self->owner->name->data, self->name->data);
    return bind_method(vm, self, args[0], &callable) ? vm_call_with_array(vm, &callable, args + 1, argc, more)
                                                     : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionMethod, invoke)
{
    return invoke_method(vm, self, args, native_argc(args) - 1, native_named_extras(args));
}

REFLECTOR_METHOD(ReflectionMethod, invokeArgs)
{
    return invoke_method(vm, self, args, 0, args[1].array);
}
