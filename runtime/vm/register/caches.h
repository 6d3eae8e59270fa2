/* runtime/vm/register/caches.h: what register operations call when their inline cache misses.
 *
 * An Op remembers the last class that it met. Behind that, one table for the Vm remembers the answer for each pair of
 * Op and class, so that a polymorphic site costs a probe rather than a lookup by name. None of this runs PHP code.
 */
#pragma once

#include "runtime/vm/register/machine.h"

/* The slot or dynamic property to read, or NULL. */
const Value *cache_property(Vm *vm, const Frame *frame, Op *op, const Object *object);

/* False where the Op cannot handle the class. */
bool cache_written_property(Vm *vm, const Frame *frame, PropertyCache *cache, const Class *class);
bool cache_method(Vm *vm, const Frame *frame, Op *op, Class *class);
bool cache_late_constant(Vm *vm, const Frame *frame, Op *op, Class *class);

/* For when a class gains a name, which some answers assumed that it would not. */
void member_cache_clear(Vm *vm);

/* The class that an InstanceOf names, or NULL if it is not declared or `subject` is known not to be one. */
const Class *cache_named_class(Vm *vm, const Frame *frame, Op *op, const Class *subject);

/* Whether a value, which may be a reference or unset, meets a declared type without coercion. For the frame's function
 * that is the type of `param`, or the return type if that is NULL. */
bool cache_property_admits(Vm *vm, PropertyCache *cache, Value value);
bool cache_frame_admits(Vm *vm, const Frame *frame, Op *op, const ParamInfo *param, Value value);

/* A property that plain reads, or writes, of its slot are right for; or NULL. */
const Property *plain_property(const Class *class, const String *name, const Class *scope, bool for_write);
void property_cache_fill(PropertyCache *cache, const Property *property);

/* Whether code in `scope` may call the method, leaving private shadowing aside. */
bool method_is_plainly_callable(const Function *method, const Class *scope);

static inline int32_t slot_offset(const Property *property)
{
    return (int32_t)(offsetof(Object, slots) + property->slot * sizeof(Value));
}
