/* runtime/vm/constraint.h: checking values against declared types, and references that typed properties are bound to.
 */
#pragma once

#include "runtime/vm/vm.h"

/* Whether `*value`, which is not a reference, meets the constraint, if need be after coercing it in place. `self` and
 * `called` give the meaning of self, parent and static. Coercion may raise a diagnostic or throw, and then so may this;
 * a plain mismatch throws nothing. No class is autoloaded. */
bool constraint_coerce(Vm *vm, const Constraint *constraint, Value *value, const Class *self, const Class *called,
                       bool strict);

/* The same with no coercion. */
bool constraint_admits(Vm *vm, const Constraint *constraint, Value value, const Class *self, const Class *called);

/* Whether every instance of `class` meets the constraint, leaving `static` and `callable` aside. */
bool constraint_admits_class(Vm *vm, const Constraint *constraint, const Class *class, const Class *self);

/* The constraint as messages spell it, with self, parent and static resolved. */
String *constraint_describe(Vm *vm, const Constraint *constraint, const Class *self, const Class *called);

/* Whether the innermost frame's code declares strict_types. Builtins never do. */
bool vm_is_strict(const Vm *vm);

/* Assigns through a reference that has `sources`, after coercing as they all demand. False if that threw. */
bool typed_ref_assign_take(Vm *vm, Ref *ref, Value value);

/* Assigns to a variable or an element, through its reference if it is one. False if the type was refused. */
static inline bool place_assign_take(Vm *vm, Value *place, Value value)
{
    if (UNLIKELY(place->tag == TAG_REF) && place->ref->sources)
        return typed_ref_assign_take(vm, place->ref, value);
    value_replace_take(vm->cx, place_deref(place), value);
    return true;
}
