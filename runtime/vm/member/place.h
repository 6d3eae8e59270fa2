/* runtime/vm/member/place.h: writing to a variable, element or property that has been found, minding declared types.
 *
 * A place points into its container, which PHP code could move or free. So a place is used at once, or pinned first.
 * Whoever finds a property's place keeps the object alive.
 */
#pragma once

#include "runtime/vm/vm.h"

typedef enum WriteMode {
    MODE_WRITE,  /* what is missing is made */
    MODE_BIND,   /* the same, for the member that is itself being bound */
    MODE_UPDATE, /* what is missing is made, with a warning */
    MODE_UNSET   /* what is missing stays so */
} WriteMode;

typedef struct Place {
    Value *value;          /* may be a reference, or uninitialized */
    const Property *typed; /* the property that it is, if that has a type */
    Array *array;          /* the array that it is an element of, if any */
    bool is_in_table;      /* of variables or of dynamic properties, which may move it but is never shared */
} Place;

Place property_place_at(Value *slot, const Property *property);

/* Keeps the place valid until `*pin` is released, which must not move meanwhile. An array that is written in that time
 * is copied, and leaves the place behind. */
void place_pin(Vm *vm, Place *place, Value *pin);

/* Assigns a copy of `*value`, which is owned, and becomes what was assigned. False if that threw. */
bool place_assign(Vm *vm, Place place, Value *value);

/* The same where there is no declared type to check, though the place may hold a reference that has one. */
bool place_assign_untyped(Vm *vm, Value *place, Value *value);

/* A compound assignment, and ++ or --, on an initialized place. Both give the value of the expression. */
Value place_update(Vm *vm, Place place, Operator kind, Value right);
Value place_step(Vm *vm, Place place, IncDec kind);

/* Makes the place a reference, and gives a count of it. NULL if that threw. */
Ref *place_share(Vm *vm, Place place);
void place_bind(Vm *vm, Place place, Ref *ref);

/* Whether the type of a place that holds null, false or nothing lets it become an array. Throws if not. */
bool place_check_array_allowed(Vm *vm, Place place);

static inline bool step_is_increment(IncDec kind)
{
    return kind == PRE_INCREMENT || kind == POST_INCREMENT;
}

static inline Value value_step(Context *cx, Value value, IncDec kind)
{
    return step_is_increment(kind) ? value_increment(cx, value) : value_decrement(cx, value);
}

/* The value of the expression, of the two. */
Value step_result_take(Context *cx, IncDec kind, Value before, Value after);
