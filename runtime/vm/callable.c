/* runtime/vm/callable.c: what the calls written in a program call. Callbacks are in callback.c. */
#include "runtime/vm/callable.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/member/lookup.h"

static COLD void throw_inaccessible(Vm *vm, const Function *method, const char *noun, Slice name, const Class *scope)
{
    throw_error(vm->cx, "Error", "Call to %s %s%s::%.*s() from %s%s", visibility_word(method->modifiers), noun,
                method->scope->name->data, SLICE_ARGS(name), SCOPE_ARGS(scope));
}

/* `method` is the one that the scope may not call, or NULL if there is none of that name. */
static COLD void throw_uncallable(Vm *vm, const Class *class, const Function *method, Slice name, const Class *scope)
{
    if (method)
        throw_inaccessible(vm, method, "method ", name, scope);
    else
        throw_error(vm->cx, "Error", "Call to undefined method %s::%.*s()", class->name->data, SLICE_ARGS(name));
}

Function *method_resolve(Vm *vm, Class *class, String *name, Class *scope)
{
    Function *method = method_find_for_instance(vm, class, string_slice(name), scope);

    if (LIKELY(method && method_is_visible(method, scope)))
        return method;
    if (class->magic[MAGIC_CALL])
        return method_stand_in(vm, class->magic[MAGIC_CALL], string_slice(name));

    /* The SPL's outer iterators have a hidden kind of __call, which hands the call to their inner iterator. */
    Function *forward = method ? NULL : class_find_method(class, SLICE("__forward"));
    if (forward && forward->is_builtin)
        return method_stand_in(vm, forward, string_slice(name));
    throw_uncallable(vm, class, method, string_slice(name), scope);
    return NULL;
}

static Function *find_static_target(Vm *vm, Class *class, Slice name, const Class *scope, const Object *this)
{
    Function *method = method_find(class, name, scope);

    if (UNLIKELY(!method || !method_is_visible(method, scope))) {
        Function *stand_in = method_static_stand_in(vm, class, name, this);
        if (!stand_in) {
            throw_uncallable(vm, class, method, name, scope);
            return NULL;
        }
        method = stand_in;
    }
    if (UNLIKELY(method->modifiers & MOD_ABSTRACT)) {
        throw_error(vm->cx, "Error", "Cannot call abstract method %s::%s()", method->scope->name->data,
                    method->name->data);
        return NULL;
    }
    if (UNLIKELY(method->scope->kind == CLASS_TRAIT)) {
        diagnose(
            vm->cx, E_DEPRECATED,
            "Calling static trait method %s::%s is deprecated, it should only be called on a class using the trait",
            method->scope->name->data, method->name->data);
        if (vm_threw(vm))
            return NULL;
    }
    return method;
}

/* `parent::__construct()` has rules of its own, and never falls back on __call. */
static Function *find_constructor_target(Vm *vm, const Class *class, const Object *this)
{
    Function *constructor = class->magic[MAGIC_CONSTRUCT];

    if (!constructor)
        throw_error(vm->cx, "Error", "Cannot call constructor");
    else if (this && (constructor->modifiers & MOD_PRIVATE) && this->class != constructor->scope)
        throw_error(vm->cx, "Error", "Cannot call private %s::__construct()", class->name->data);
    else if (constructor->modifiers & MOD_ABSTRACT)
        throw_error(vm->cx, "Error", "Cannot call abstract method %s::%s()", constructor->scope->name->data,
                    constructor->name->data);
    else
        return constructor;
    return NULL;
}

static COLD bool throw_not_static(Vm *vm, const Function *method)
{
    throw_error(vm->cx, "Error", "Non-static method %s::%s() cannot be called statically", method->scope->name->data,
                method->name->data);
    return false;
}

bool static_method_resolve(Vm *vm, Class *class, String *name, const Frame *caller, bool forwards, Callable *callable)
{
    Object *this = frame_this(caller);
    Function *method = slice_equal_folded(string_slice(name), SLICE("__construct"))
                           ? find_constructor_target(vm, class, this)
                           : find_static_target(vm, class, string_slice(name), caller->function->scope, this);

    if (!method)
        return false;
    if (method->modifiers & MOD_STATIC) {
        Class *late = forwards ? frame_static_class(caller) : NULL;
        *callable = (Callable){method, value_class(late ? late : class)};
        return true;
    }
    if (!this || !class_is_a(this->class, class))
        return throw_not_static(vm, method);
    *callable = callable_on_object(method, this);
    return true;
}

Function *constructor_resolve(Vm *vm, Class *class, Class *scope)
{
    Function *constructor = class->magic[MAGIC_CONSTRUCT];

    if (LIKELY(!constructor || method_is_visible(constructor, scope)))
        return constructor;
    if (class == vm->known_classes[KNOWN_Closure])
        throw_error(vm->cx, "Error", "Instantiation of class Closure is not allowed");
    else
        throw_inaccessible(vm, constructor, "", string_slice(constructor->name), scope);
    return NULL;
}

/* Unlike `A::f()`, a call through a value never passes on $this. */
static bool resolve_static_by_name(Vm *vm, String *class_name, Slice name, Callable *callable)
{
    Class *class = class_require(vm, class_name);
    if (!class)
        return false;

    Function *method = find_static_target(vm, class, name, vm_scope(vm), vm->frame ? frame_this(vm->frame) : NULL);
    if (!method)
        return false;
    if (!(method->modifiers & MOD_STATIC))
        return throw_not_static(vm, method);
    *callable = (Callable){method, value_class(class)};
    return true;
}

static bool resolve_string_for_call(Vm *vm, const String *text, Callable *callable)
{
    Slice qualifier;
    Slice name;

    if (method_name_split(string_slice(text), &qualifier, &name)) {
        String *class_name = string_new(vm->cx, qualifier);
        bool found = resolve_static_by_name(vm, class_name, name, callable);
        string_release(vm->cx, class_name);
        return found;
    }
    *callable = (Callable){function_named(vm, text), VALUE_UNINIT};
    if (!callable->function)
        throw_error(vm->cx, "Error", "Call to undefined function %s()", text->data);
    return callable->function;
}

static const char *pair_fault(const Array *pair, Value *target, Value *name)
{
    if (pair->count != 2)
        return "Array callback must have exactly two elements";
    if (!callable_pair_peek(pair, target, name))
        return "Array callback has to contain indices 0 and 1";
    if (!value_is(*target, MAY_BE_OBJECT | MAY_BE_STRING))
        return "First array member is not a valid class name or object";
    return value_kind(*name) == KIND_STRING ? NULL : "Second array member is not a valid method";
}

static bool resolve_pair_for_call(Vm *vm, const Array *pair, Callable *callable)
{
    Value target;
    Value name;
    const char *fault = pair_fault(pair, &target, &name);

    if (fault) {
        throw_error(vm->cx, "Error", "%s", fault);
        return false;
    }
    if (value_kind(target) == KIND_STRING) {
        /* An autoloader may overwrite the variable that holds the pair. */
        Value held = value_dup(name);
        bool found = resolve_static_by_name(vm, target.string, string_slice(name.string), callable);
        value_release(vm->cx, held);
        return found;
    }

    Function *method = method_resolve(vm, target.object->class, name.string, vm_scope(vm));
    if (method)
        *callable = callable_on_object(method, target.object);
    return method;
}

bool callable_of_object(const Vm *vm, Object *object, Callable *callable)
{
    if (LIKELY(object_is_closure(vm, object))) {
        *callable = closure_callable_peek(object);
        value_dup(callable->self);
        return true;
    }
    if (!object->class->magic[MAGIC_INVOKE])
        return false;
    *callable = callable_on_object(object->class->magic[MAGIC_INVOKE], object);
    return true;
}

bool callable_resolve_for_call(Vm *vm, Value value, Callable *callable)
{
    if (value_kind(value) == KIND_OBJECT) {
        if (callable_of_object(vm, value.object, callable))
            return true;
        throw_error(vm->cx, "Error", "Object of type %s is not callable", value.object->class->name->data);
        return false;
    }
    /* A builtin that is written in PHP calls back with its caller's rights, as one in C does. */
    if (vm->frame && vm->frame->function->is_builtin && callable_resolve_quietly(vm, value, callable, NULL))
        return true;
    if (vm_threw(vm))
        return false;
    if (value_kind(value) == KIND_STRING)
        return resolve_string_for_call(vm, value.string, callable);
    if (value_kind(value) == KIND_ARRAY)
        return resolve_pair_for_call(vm, value.array, callable);
    throw_error(vm->cx, "Error", "Value of type %s is not callable", value_type_name(vm->cx, value));
    return false;
}

bool callable_pair_peek(const Array *pair, Value *target, Value *name)
{
    const Value *first = array_find_index(pair, 0);
    const Value *second = array_find_index(pair, 1);

    if (pair->count != 2 || !first || !second)
        return false;
    *target = value_deref(*first);
    *name = value_deref(*second);
    return true;
}
