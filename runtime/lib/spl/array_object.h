/* runtime/lib/spl/array_object.h: what ArrayObject and ArrayIterator wrap.
 *
 * A wrapper holds an array, an object whose properties are its elements, or another wrapper. Following wrappers leads
 * to the *root*. Invariant: that chain has no loop.
 */
#pragma once

#include "runtime/lib/spl/common.h"
#include "value/array_cursor.h"

enum {
    STD_PROP_LIST = 1,
    ARRAY_AS_PROPS = 2,
    CHILD_ARRAYS_ONLY = 4,
    PUBLIC_FLAGS = 0xffff,
    WRAPS_ITSELF = 0x1000000 /* only in serialized flags */
};

typedef struct Wrapper {
    Value storage;         /* null where the elements are its own properties */
    Class *iterator_class; /* NULL stands for ArrayIterator */
    /* The wrappers whose storage it is, uncounted, and its own place in such a list. */
    Object *first_viewer, *next_viewer, **viewer_link;
    /* An iterator's place. It takes a cursor, which costs more, only once the elements may move under it. */
    ArrayCursor *cursor;
    uint32_t position;
    uint32_t sorts; /* how many are running on it as a root */
    uint16_t flags;
    bool is_iterator;
} Wrapper;

extern const NativeClass native_class_ArrayObject, native_class_ArrayIterator;
extern const ElementHooks wrapper_elements;
extern const TraversalHooks wrapper_traversal;

static inline Wrapper *wrapper_of(const Object *object)
{
    return OBJECT_DATA(Wrapper, object);
}

static inline bool value_is_wrapper(Value value)
{
    return value.tag == TAG_OBJECT && element_hooks(value.object) == &wrapper_elements;
}

static inline Object *wrapper_root(Object *object)
{
    while (value_is_wrapper(wrapper_of(object)->storage))
        object = wrapper_of(object)->storage.object;
    return object;
}

/* The object whose properties are the elements of a root, or NULL if it holds an array. */
static inline Object *root_subject(Object *root)
{
    Value storage = wrapper_of(root)->storage;

    if (LIKELY(value_kind(storage) == KIND_ARRAY))
        return NULL;
    return storage.tag == TAG_OBJECT ? storage.object : root;
}

/* Throws during a sort. */
bool wrapper_check_writable(Vm *vm, Object *object);

/* Gives cursors to the iterators over a root's array, before a change that may move its elements. */
void wrapper_track_positions(Vm *vm, Object *root);
