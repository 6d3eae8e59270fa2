/* runtime/vm/internal_iterator.h: InternalIterator, which the getIterator methods of builtin classes return. */
#pragma once

#include "runtime/vm/object.h"

typedef struct InternalIterator {
    Object *source; /* owned */
    const struct IteratorSteps *steps;
    /* The state of the steps, which starts zeroed. The iterator frees the cursor and releases `current`. */
    int64_t index;
    struct ArrayCursor *cursor;
    Value current;
    bool is_started;
} InternalIterator;

/* `rewind` is called before any other. */
typedef struct IteratorSteps {
    void (*rewind)(Vm *vm, InternalIterator *iterator);
    bool (*is_valid)(Vm *vm, const InternalIterator *iterator);
    void (*next)(Vm *vm, InternalIterator *iterator);
    Value (*key)(Vm *vm, const InternalIterator *iterator);
    Value (*current)(Vm *vm, const InternalIterator *iterator, bool by_ref);
    bool gives_refs; /* foreach by reference is allowed */
} IteratorSteps;

extern const NativeClass native_class_InternalIterator;

static inline InternalIterator *internal_iterator_of(const Object *object)
{
    return OBJECT_DATA(InternalIterator, object);
}

Object *internal_iterator_new(Vm *vm, Object *source, const IteratorSteps *steps);
