/* runtime/vm/member/access.h: one access to one property of an object, for member paths.
 *
 * The caller keeps the object and the name alive for as long as it uses the access.
 */
#pragma once

#include "runtime/vm/lazy.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/member/native_properties.h"
#include "runtime/vm/member/place.h"

typedef struct Member {
    Vm *vm;
    Object *object;
    String *name;
    Class *scope;
    const Property *property; /* as in Lookup, but NULL for a static one */
    bool is_refused;
    bool runs_hooks;                /* it has hooks, and the access does not come from one of them */
    bool is_guarded;                /* it comes from a lazy proxy whose magic accessor is running for this name */
    bool is_element;                /* the object lacks it, and its native class takes the name for a key */
    const NativeProperties *native; /* of its class, if they serve this name */
} Member;

/* `accessor` is the magic method that would serve this access. False if that threw. */
bool member_open(Member *member, Vm *vm, Object *object, String *name, Class *scope, Magic accessor);

/* Where its value is stored; NULL for a dynamic property that is missing, and a virtual or refused one. */
Value *member_storage(const Member *member);

/* Whether the class's accessor stands in for a member whose storage is `slot`, which may be NULL. */
bool member_uses_accessor(const Member *member, const Value *slot, Magic accessor);

/* Whether the object's laziness stands between the access and a value. `slot` is as for member_uses_accessor. */
static inline bool member_is_lazy(const Member *member, const Value *slot)
{
    if (LIKELY(!(member->object->flags & OBJECT_LAZY)) || member->is_refused)
        return false;
    return (slot ? slot_is_lazy(*slot) : !member->property) && object_is_lazy(member->vm, member->object);
}

/* For such a member: initializes the object, and gives the access to make instead. The caller releases its object.
 * False if that threw. */
bool member_forward(const Member *member, Magic accessor, Member *real) COLD;

/* `value` is the second argument of __set, or else NULL. The result may be a reference. */
Value member_call_accessor(const Member *member, Magic accessor, const Value *value);

/* Reading. Only member_read_keeping_ref gives the reference that __get or a hook returns. */
Value member_read(const Member *member, bool quiet);
Value member_read_keeping_ref(const Member *member, bool quiet);

/* Whether it exists and is not null, or with `needs_truth`, is true. */
bool member_test(const Member *member, bool needs_truth);

void member_warn_undefined(const Member *member) COLD;
void member_throw_uninitialized(const Member *member) COLD;

/* Writing. `*value` is owned, and becomes what was assigned. */
void member_write(const Member *member, Value *value);
void member_unset(const Member *member);

/* Whether it is readonly, or its set-visibility keeps the scope out. */
bool member_is_write_protected(const Member *member);

/* The place, if the member may be changed there. False if it may not, or if that threw. */
bool member_find_place(const Member *member, WriteMode mode, Place *place);

/* What stands in for a member that has no such place: an object, a reference, or a copy whose changes are lost. */
Value member_read_for_write(const Member *member, WriteMode mode);
