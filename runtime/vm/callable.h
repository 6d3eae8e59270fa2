/* runtime/vm/callable.h: finding the function that a method name or a callable value means. */
#pragma once

#include "runtime/vm/call.h"

/* The method that `$object->name()` calls from `scope`, or a stand-in that forwards to __call. It depends on the class
 * alone, so it may be cached. NULL after throwing PHP's error. */
Function *method_resolve(Vm *vm, Class *class, String *name, Class *scope);

/* `Class::name()` from the frame `caller`, whose $this it passes on where PHP does. `forwards` is for self, parent and
 * static, which pass on the late static class. False after throwing. */
bool static_method_resolve(Vm *vm, Class *class, String *name, const Frame *caller, bool forwards, Callable *callable);

/* What `new` calls from `scope`. NULL if there is none, or after throwing because the scope may not. */
Function *constructor_resolve(Vm *vm, Class *class, Class *scope);

/* `parent::$name::get()` or `set()`. For a property without that hook, a stand-in that reads or writes it. */
Function *parent_hook_resolve(Vm *vm, Class *scope, String *name, HookKind kind);

/* `$value()`. False after throwing. */
bool callable_resolve_for_call(Vm *vm, Value value, Callable *callable);

/* A callback given to a builtin, as the innermost user code sees it. On failure `*why`, if it is not NULL, gets PHP's
 * reason, such as `function "f" not found or invalid function name`. Only autoloaders and handlers throw. */
bool callable_resolve(Vm *vm, Value value, Callable *callable, String **why);

/* The same without the deprecations of old forms, for a callback that has been checked before. */
bool callable_resolve_quietly(Vm *vm, Value value, Callable *callable, String **why);

/* For a builtin's parameter that is declared `#[Unchecked] callable`, so that it is resolved only once. False after
 * throwing. */
bool callable_from_argument(Vm *vm, const Value *args, uint32_t index, Callable *callable);

/* Whether it has the form of a callback, whatever it names. */
bool callable_has_syntax(const Vm *vm, Value value);

/* A method on an object, or on its class if the method is static. */
static inline Callable callable_on_object(Function *method, Object *object)
{
    return (Callable){method,
                      method->modifiers & MOD_STATIC ? value_class(object->class) : value_dup(value_object(object))};
}

static inline bool callable_is_same(const Callable *a, const Callable *b)
{
    return a->function == b->function && (a->self.tag == KIND_UNINIT || a->self.header == b->self.header);
}

/* False for an object that is neither a closure nor has __invoke. */
bool callable_of_object(const Vm *vm, Object *object, Callable *callable);

/* The elements 0 and 1, if those are all that the array has. */
bool callable_pair_peek(const Array *pair, Value *target, Value *name);

/* As is_callable reports it. */
String *callable_name(Vm *vm, Value value);
