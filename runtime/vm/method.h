/* runtime/vm/method.h: which method a name means from a scope, and who may call it. Nothing here throws. */
#pragma once

#include "runtime/vm/vm.h"

static inline bool method_is_visible(const Function *method, const Class *scope)
{
    if (LIKELY(method->modifiers & MOD_PUBLIC) || method->scope == scope)
        return true;
    return !(method->modifiers & MOD_PRIVATE) &&
           class_is_related(scope, method->prototype ? method->prototype->scope : method->scope);
}

/* Accessible or not. A hidden method exists only for the classes of the system library. */
static inline Function *method_find(const Class *class, Slice name, const Class *scope)
{
    Function *method = class_find_method(class, name);

    if (method && UNLIKELY(method->modifiers & MOD_HIDDEN) && !(scope && (scope->traits & IS_BUILTIN)))
        return NULL;
    return method;
}

/* The same for a call on an object, where a private method of the scope wins over a subclass's of that name, and a
 * closure has an __invoke. */
Function *method_find_for_instance(const Vm *vm, const Class *class, Slice name, const Class *scope);

/* The Function that hands a call of `name` to `handler`, a __call or __callStatic. The same one each time. */
Function *method_stand_in(Vm *vm, Function *handler, Slice name);

/* The twin of Closure::__invoke for a closure without by-reference parameters: it only reads its arguments. */
Function *method_invoke_by_value(Vm *vm, const Function *invoke);

/* What `Class::name()` falls back on in code whose $this is `this`, which may be NULL; or NULL. */
Function *method_static_stand_in(Vm *vm, const Class *class, Slice name, const Object *this);

/* Splits "Class::name" at its last colons. False if it has none. */
bool method_name_split(Slice text, Slice *qualifier, Slice *name);
