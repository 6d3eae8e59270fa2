/* runtime/vm/member/typed_ref.h: the types of properties, and of the references that they are bound to.
 *
 * Invariant: a reference lists a typed property once for each slot that holds the reference as that property, and its
 * value meets all their types without coercion.
 */
#pragma once

#include "runtime/vm/constraint.h"

typedef struct RefSources {
    uint32_t count, capacity; /* never empty */
    const Property *items[];
} RefSources;

/* Both do nothing for a property that has no type. */
void typed_ref_attach(Vm *vm, Ref *ref, const Property *property);
void typed_ref_detach(Vm *vm, Ref *ref, const Property *property);

/* The first property bound to the reference whose type has none of these kinds, or NULL. */
const Property *typed_ref_find_refusing(const Ref *ref, KindMask kinds);

/* Each may coerce, and so run PHP code, and returns false after throwing. `*value` is owned. */
bool property_coerce(Vm *vm, const Property *property, Value *value, bool strict);
bool typed_ref_coerce(Vm *vm, const Ref *ref, Value *value);

/* Makes the reference's value fit a property that is about to be bound to it. */
bool typed_ref_admit(Vm *vm, Ref *ref, const Property *property, bool strict);

/* The three printf arguments for "%s::$%s of type %s". */
#define TYPED_PROPERTY_ARGS(property)                                                                                  \
    (property)->owner->name->data, (property)->name->data, (property)->info->constraint.spelling->data
