/* runtime/vm/member/element.h: `$base[$key]` on strings, on ArrayAccess objects, and for reading, on anything.
 *
 * The caller keeps the base and the key alive. No key is a reference.
 */
#pragma once

#include "runtime/vm/member/place.h"
#include "runtime/vm/object.h"

/* How a native class serves `$object[$key]` without a call. `read`, `find_place`, `write` and `unset` apply only while
 * no subclass overrides the method that they stand for. The key of an append is KIND_UNINIT. */
typedef struct ElementHooks {
    Value (*read)(Vm *vm, Object *object, Value key);
    void (*write)(Vm *vm, Object *object, Value key, Value value);
    /* The rest may be NULL. */
    void (*unset)(Vm *vm, Object *object, Value key);
    bool (*test)(Vm *vm, Object *object, Value key, bool needs_truth);
    /* False where there is no place, or if that threw. */
    bool (*find_place)(Vm *vm, Object *object, Value key, WriteMode mode, Place *place);
    /* The plain case of a read, or of an assignment, for which it may add the element: its storage, found without
     * running code or raising anything. NULL leaves the access to the other hooks. */
    Value *(*peek)(Vm *vm, Object *object, Value key, bool for_write);
    /* Whether a property that the object lacks means the element of that name. */
    bool (*serves_properties)(const Object *object);
} ElementHooks;

static inline const ElementHooks *element_hooks(const Object *object)
{
    return object->class->native ? object->class->native->elements : NULL;
}

/* NULL also where a subclass overrides `method`. */
static inline const ElementHooks *element_hooks_for(const Object *object, Magic method)
{
    const ElementHooks *hooks = element_hooks(object);
    return hooks && object->class->magic[method]->is_builtin ? hooks : NULL;
}

/* What `peek` gives, where it applies. A read gets no null, as classes differ on whether that is set. */
const Value *offset_peek(Vm *vm, Object *object, Value key);
Value *offset_peek_for_write(Vm *vm, Object *object, Value key);

/* The plain case of offset_find_place: an element that is there. */
Value *offset_peek_for_change(Vm *vm, Object *object, Value key);

Value element_read(Vm *vm, Value base, Value key, bool quiet);

/* Whether it exists and is not null, or with `needs_truth`, is true. */
bool element_test(Vm *vm, Value base, Value key, bool needs_truth);

void warn_undefined_key(Vm *vm, Key key) COLD;

/* Calls one of the methods of ArrayAccess, or its hook, or throws if there are none. */
Value offset_call(Vm *vm, Object *object, Magic method, Value key, const Value *value);

/* The truth of what offsetExists or offsetGet gives. */
bool offset_ask(Vm *vm, Object *object, Magic method, Value key);

/* Where a native class keeps the element. False if it has no place, or if that threw. */
bool offset_find_place(Vm *vm, Object *object, Value key, WriteMode mode, Place *place);

/* What stands in for the element when a part of it is changed, as for member_read_for_write. */
Value offset_read_for_write(Vm *vm, Object *object, Value key);

/* What `key` means as an offset into a string. False if that threw, or if `quiet` and it is a word. */
bool string_offset_of(Vm *vm, Value key, bool quiet, int64_t *offset);

Value string_offset_read(Vm *vm, const String *string, Value key, bool quiet);
bool string_offset_test(Vm *vm, const String *string, Value key, bool needs_truth);

/* The three parts of a write. The first two may run PHP code, and return false if the write is off. */
bool string_offset_to_write(Vm *vm, const String *string, Value key, size_t *position);
bool string_offset_byte(Vm *vm, Value value, char *byte);
void string_offset_write(Vm *vm, Value *place, size_t position, char byte);

/* Whether the write runs no PHP code before it is done. */
static inline bool string_offset_write_is_plain(Value key, Value value)
{
    return key.tag == KIND_INT && value_kind(value) == KIND_STRING && value.string->length == 1;
}

/* Throws the Error for an object that is used as an array, and gives null. */
Value refuse_elements(Vm *vm, const Class *class);
