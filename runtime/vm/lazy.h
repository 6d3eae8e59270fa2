/* runtime/vm/lazy.h: lazy objects: ghosts, which are filled in on first use, and proxies, which then forward.
 *
 * Invariant: an object has OBJECT_LAZY exactly while a side table has an entry for it. The slot of each property that
 * waits, and every slot of a proxy that forwards, is SLOT_INTERCEPTED, so no fast path looks for laziness.
 */
#pragma once

#include "runtime/vm/call.h"
#include "runtime/vm/object.h"

typedef enum LazyState {
    LAZY_NONE,
    LAZY_WAITING,
    LAZY_INITIALIZING, /* it behaves as an ordinary object meanwhile */
    LAZY_FORWARDING
} LazyState;

typedef struct Lazy {
    LazyState state;
    bool is_proxy;
    bool stays_lazy_when_serialized;
    Callable initializer;
    Value callback;   /* the initializer as it was given */
    Object *instance; /* that a proxy forwards to */
} Lazy;

/* For an object with OBJECT_LAZY. */
Lazy *lazy_of(Vm *vm, const Object *object);

static inline LazyState lazy_state(Vm *vm, const Object *object)
{
    return UNLIKELY(object->flags & OBJECT_LAZY) ? lazy_of(vm, object)->state : LAZY_NONE;
}

/* Whether what it lacks may be found by initializing it, or in its instance. */
static inline bool object_is_lazy(Vm *vm, const Object *object)
{
    LazyState state = lazy_state(vm, object);
    return state == LAZY_WAITING || state == LAZY_FORWARDING;
}

static inline bool slot_is_lazy(Value slot)
{
    return slot.tag == KIND_UNINIT && slot.integer == SLOT_INTERCEPTED;
}

/* The object that has its properties, as things stand. It runs no code. */
static inline Object *lazy_target_peek(Vm *vm, Object *object)
{
    while (lazy_state(vm, object) == LAZY_FORWARDING)
        object = lazy_of(vm, object)->instance;
    return object;
}

/* Runs the initializer of an object that waits. `is_held` says that one of its counts is only for this access. */
void lazy_initialize(Vm *vm, Object *object, bool is_held);
Object *lazy_initialize_all(Vm *vm, Object *object);

/* The object that has its properties once it is initialized; if that throws, one that still waits. The caller keeps
 * `object` alive. */
static inline Object *lazy_initialized_peek(Vm *vm, Object *object)
{
    return UNLIKELY(object->flags & OBJECT_LAZY) ? lazy_initialize_all(vm, object) : object;
}

/* The same, unless it was made to stay lazy when it is serialized. */
Object *lazy_serialized_peek(Vm *vm, Object *object);

/* Drops the properties that `class` gives an ordinary object, and makes them wait. It owns the values in `lazy`. */
void lazy_begin_take(Vm *vm, Object *object, const Class *class, Lazy lazy);

/* Makes a proxy that forwards an ordinary object, with no properties. */
void lazy_disconnect(Vm *vm, Object *proxy);

/* Makes a waiting object an ordinary one, with defaults in the properties that wait. */
void lazy_mark_initialized(Vm *vm, Object *object);

/* Does that if none of its properties waits any more. */
void lazy_settle(Vm *vm, Object *object);

/* A proxy of that class which already forwards. */
Object *lazy_forwarder_new(Vm *vm, Class *class, Object *instance);

/* For the collector, and for freeing. The object has OBJECT_LAZY. */
void lazy_visit(Vm *vm, const Object *object, ValueVisitor *visit, void *context);
void lazy_forget(Vm *vm, Object *object);
