/* runtime/vm/iterate.h: walking arrays and objects as foreach does. */
#pragma once

#include "runtime/vm/constraint.h"
#include "runtime/vm/frame.h"

typedef enum IteratorKind {
    ITERATOR_ENDED,
    ITERATOR_ARRAY,
    ITERATOR_ARRAY_REF,
    ITERATOR_PROPERTIES,
    ITERATOR_DYNAMIC_PROPERTIES, /* what that becomes after the declared ones, as these can move */
    ITERATOR_OBJECT,             /* an Iterator */
    ITERATOR_GENERATOR,
    ITERATOR_NATIVE /* an object whose class has TraversalHooks */
} IteratorKind;

typedef struct Iterator {
    Value source; /* owned */
    union {
        uint32_t position;          /* the next one in an array or among properties; for objects, whether started */
        struct ArrayCursor *cursor; /* of ITERATOR_ARRAY_REF and ITERATOR_DYNAMIC_PROPERTIES */
        void *state;                /* the hooks of ITERATOR_NATIVE use this or `position`; it starts zeroed */
    };
    uint8_t kind; /* an IteratorKind */
    bool by_ref;
    uint32_t id; /* PHP spends an object id on the iterator of a Traversable */
} Iterator;

/* How a native class is walked without calls, while no subclass overrides getIterator or a method of Iterator. */
typedef struct TraversalHooks {
    bool (*next)(Vm *vm, Iterator *iterator, Value *key, Value *value); /* as iterator_next */
    void (*end)(Vm *vm, Iterator *iterator);                            /* or NULL */
} TraversalHooks;

_Static_assert(sizeof(Iterator) == CELLS_PER_ITERATOR * sizeof(Value), "max_stack_cells counts on this");

/* Borrows an array or an object, or with `by_ref` a reference to one, and rewinds it. If that throws, the iterator has
 * ended. */
void iterator_start(Vm *vm, Iterator *iterator, Value source, bool by_ref);

/* Gives the next value, and its key if `key` is not NULL. False at the end, or if that threw. For a Traversable both
 * may be NULL, and then it only moves on. */
bool iterator_next(Vm *vm, Iterator *iterator, Value *key, Value *value);

/* The IterNext instruction: assigns the next value and key to locals, or ends the iterator and returns false. */
bool iterator_advance(Vm *vm, Iterator *iterator, Value *key_local, Value *value_local);

/* Every started iterator is ended; ending one again does nothing. */
void iterator_end(Vm *vm, Iterator *iterator);

/* The two ways in which iterator_advance ends. A value that is a reference is bound to its local. */
ALWAYS_INLINE bool iterator_assign_take(Vm *vm, Value *key_local, Value key, Value *value_local, Value value)
{
    if (UNLIKELY(value.tag == TAG_REF))
        value_replace_take(vm->cx, value_local, value);
    else
        place_assign_take(vm, value_local, value);
    if (key_local && !vm_threw(vm))
        place_assign_take(vm, key_local, key);
    else
        value_release(vm->cx, key);
    return true;
}

static inline bool iterator_run_out(Vm *vm, Iterator *iterator)
{
    if (!vm_threw(vm))
        iterator_end(vm, iterator);
    return false;
}
