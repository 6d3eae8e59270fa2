/* runtime/vm/call.h: calling PHP functions from C.
 *
 * Each call borrows its arguments and returns an owned value that is not a reference, or null if it threw. Nothing is
 * called while an exception is pending. An argument that is a reference reaches a by-reference parameter as one; a
 * plain value gets there with PHP's warning.
 */
#pragma once

#include "runtime/vm/frame.h"

/* A function and the `self` of its frame. It owns `self`: release it with callable_release. */
typedef struct Callable {
    Function *function;
    Value self;
} Callable;

static inline void callable_release(Vm *vm, Callable *callable)
{
    value_release(vm->cx, callable->self);
}

/* `self` is borrowed too. */
Value vm_call_function(Vm *vm, Function *function, Value self, const Value *args, uint32_t argc);

/* A method without arguments, of an object that the caller keeps alive. */
Value vm_call_on_held(Vm *vm, Function *method, Object *object);

/* For folding: a builtin can tell a call by its name from one through a value. */
Value vm_call_as_by_name(Vm *vm, Function *function, const Value *args, uint32_t argc);

/* Leaves the reference that a function returns by reference, as __get and offsetGet need for a write. */
Value vm_call_keeping_ref(Vm *vm, Function *function, Value self, const Value *args, uint32_t argc);

static inline Value vm_call(Vm *vm, const Callable *callable, const Value *args, uint32_t argc)
{
    return vm_call_function(vm, callable->function, callable->self, args, argc);
}

/* `args` and then the elements of `more`, which may be NULL, and whose string keys name arguments. */
Value vm_call_with_array(Vm *vm, const Callable *callable, const Value *args, uint32_t argc, const Array *more);

/* Ignores visibility. Throws if the class has no such method. */
Value vm_call_method(Vm *vm, Object *object, const char *name, const Value *args, uint32_t argc);

/* Takes a new frame without arguments to its first instruction, for `interpret`. The function is not native. */
Frame *vm_enter_function(Vm *vm, Function *function, Value self, const struct Op **entry);

/* Runs a unit's top-level code with its variables attached to `table`. */
Value vm_run_pseudomain(Vm *vm, Function *pseudomain, Value self, VariableTable *table);

/* "strlen", "Cart::total" or a closure's name, as messages show it. The text lasts as long as the Vm. */
const char *function_display_name(Vm *vm, const Function *function);
