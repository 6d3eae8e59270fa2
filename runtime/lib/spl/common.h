/* runtime/lib/spl/common.h: what the SPL's structures share. */
#pragma once

#include "runtime/lib/serialize/serialize.h"
#include "runtime/vm/iterate.h"
#include "runtime/vm/member/element.h"
#include "runtime/vm/native.h"
#include "runtime/vm/property.h"

/* Checks and coerces an argument whose parameter declares no type. False if that threw. */
bool spl_coerce_argument(Vm *vm, Frame *frame, uint32_t index, Value *cell, KindMask kinds, const char *spelling);

static inline bool spl_check_argument(Vm *vm, Value *args, uint32_t index, KindMask kinds, const char *spelling)
{
    return LIKELY(value_is(args[index], kinds)) ||
           spl_coerce_argument(vm, native_frame(args), index, &args[index], kinds, spelling);
}

/* Whether the loop is by reference, after throwing if it is. */
static inline bool spl_refuses_references(Vm *vm, const Iterator *iterator)
{
    if (UNLIKELY(iterator->by_ref))
        throw_error(vm->cx, "Error", "An iterator cannot be used with foreach by reference");
    return iterator->by_ref;
}

/* Hands a loop what it asks for, and returns true. Both are borrowed. */
static inline bool spl_give(Value *key_place, Value key, Value *value_place, Value value)
{
    if (key_place)
        value_store(key_place, value_dup(key));
    if (value_place)
        value_store(value_place, value_dup(value));
    return true;
}

/* An array of two named fields, which are borrowed. */
Value spl_pair(Vm *vm, const char *first_name, Value first, const char *second_name, Value second);

/* Empties an SplDoublyLinkedList. */
void spl_list_clear(Vm *vm, Object *object);

/* For __debugInfo: adds what looks like a private property of the running method's class. */
void spl_show_private_take(Vm *vm, Array *listing, const Value *args, const char *name, Value value);

/* __serialize gives a list of parts, one of which is the object's members: its ordinary properties. */

Value spl_list_take(Vm *vm, const Value *parts, size_t count);
Value spl_members(Vm *vm, Object *object);

/* KIND_UNINIT if it is missing. It may be a reference. */
Value spl_part_peek(const Array *data, int64_t index);

/* False after throwing. */
bool spl_check_parts(Vm *vm, const Array *data, const KindMask *kinds, size_t count);
