/* runtime/vm/register/caches.h: what register operations call when their inline cache misses.
 *
 * An Op remembers the last class that it met. Behind that, one table for the Vm remembers the answer for each pair of
 * Op and class, so that a polymorphic site costs a probe rather than a lookup by name. The probe comes first, as
 * machine code has not brought the Op into the processor's cache. None of this runs PHP code.
 */
#pragma once

#include "runtime/vm/register/machine.h"

enum {
    MEMBER_CACHE_BITS = 12
};

typedef struct MemberEntry {
    const void *site;
    const Class *class;
    union {
        const void *answer; /* may be NULL */
        intptr_t offset;    /* of a slot, or 0 */
    };
} MemberEntry;

typedef struct MemberCache {
    MemberEntry entries[1 << MEMBER_CACHE_BITS];
} MemberCache;

ALWAYS_INLINE MemberEntry *member_cache_entry(const Vm *vm, const void *site, const Class *class)
{
    uint64_t hash = ((uintptr_t)site * 31 + (uintptr_t) class) * 0x9e3779b97f4a7c15U;
    return &vm->member_cache->entries[hash >> (64 - MEMBER_CACHE_BITS)];
}

/* The entry, if there is one. Its answer may be that there is none. */
ALWAYS_INLINE const MemberEntry *member_cache_peek(const Vm *vm, const void *site, const Class *class)
{
    if (UNLIKELY(!vm->member_cache))
        return NULL;
    const MemberEntry *entry = member_cache_entry(vm, site, class);
    return LIKELY(entry->site == site && entry->class == class) ? entry : NULL;
}

/* The entry, if there is one with an answer. */
ALWAYS_INLINE const MemberEntry *member_cache_find(const Vm *vm, const void *site, const Class *class)
{
    const MemberEntry *entry = member_cache_peek(vm, site, class);
    return LIKELY(entry && entry->answer) ? entry : NULL;
}

/* The slot or dynamic property to read, or NULL. If `is_quiet`, one that is plainly missing is a null. */
const Value *cache_property(Vm *vm, const Frame *frame, Op *op, const Object *object, const String *name,
                            bool is_quiet);

/* The slot or existing dynamic property to write, which the cache then describes; or NULL. */
Value *cache_written_property(Vm *vm, const Frame *frame, PropertyCache *cache, Object *object);

/* The Property that the Op's literal `name` means, the class itself for a dynamic one, or NULL for anything else. */
const void *remember_meaning(Vm *vm, const Frame *frame, const Op *op, const Class *class, const String *name);

ALWAYS_INLINE const void *cache_meaning(Vm *vm, const Frame *frame, const Op *op, const Class *class,
                                        const String *name)
{
    const MemberEntry *entry = member_cache_peek(vm, &op->x, class);
    return entry ? entry->answer : remember_meaning(vm, frame, op, class, name);
}

/* NULL where the Op cannot handle the class. */
Function *cache_method(Vm *vm, const Frame *frame, Op *op, Class *class);
Function *cache_named_method(Vm *vm, const Frame *frame, const Op *op, const Class *class, const String *name);
const Value *cache_late_constant(Vm *vm, const Frame *frame, Op *op, Class *class);

/* The offset of the slot that the class's method returns, or 0 if the method does more. */
int32_t cache_getter(Vm *vm, const Frame *frame, Op *op, Class *class);

/* For when a class gains a name, which some answers assumed that it would not. */
void member_cache_clear(Vm *vm);

/* Whether `subject` is, or derives from, the class that an InstanceOf names. */
bool cache_is_instance(Vm *vm, const Frame *frame, Op *op, const Class *subject);

/* Whether a value, which may be a reference or unset, meets a declared type without coercion: that of a property, or
 * the one that a CheckConstraint names. */
bool cache_property_admits(Vm *vm, PropertyCache *cache, Value value);
bool cache_frame_admits(Vm *vm, const Frame *frame, Op *op, Value value);

/* A property that plain reads, or writes, of its slot are right for; or NULL. */
const Property *plain_property(const Class *class, const String *name, const Class *scope, bool for_write);
void property_cache_fill(PropertyCache *cache, const Property *property);

/* Whether code in `scope` may call the method, leaving private shadowing aside. */
bool method_is_plainly_callable(const Function *method, const Class *scope);

static inline int32_t slot_offset(const Property *property)
{
    return (int32_t)(offsetof(Object, slots) + property->slot * sizeof(Value));
}

/* The offset of the slot that the method only returns, or 0. That is known once it has been called. */
static inline int32_t getter_slot(const Function *method)
{
    return method && method->code ? method->code->returned_slot : 0;
}
