/* runtime/vm/generator_state.h: what generator.c and generator_object.c share. */
#pragma once

#include "runtime/vm/generator.h"
#include "runtime/vm/iterate.h"
#include "runtime/vm/object.h"

typedef struct Generator {
    Frame *running;       /* where the frame is while it runs, or NULL while its delegate does */
    uint32_t stack_bytes; /* the room that it takes on the stack, or 0 if it runs where it lies */
    bool has_advanced;    /* past its first yield */
    bool has_run_finally; /* since it began closing */
    bool awaits_inner;    /* it has begun a `yield from` of a generator, and has not been resumed by itself since */
    bool holds_code;      /* it counts among the `generators` of its Code */
    Value result;         /* KIND_UNINIT until it returns */

    /* What `yield from` is waiting for: another generator, or anything else. */
    Object *inner;
    Iterator delegate;

    /* The generators below this one as of its last resumption, outermost first, so that finding the innermost takes
     * constant time. They finish innermost first, so those that have not are always a valid start of the chain. It
     * stays empty until there is more than one. */
    struct {
        Object **items;
        uint32_t count, capacity;
    } chain;
    const struct Generator *driver; /* whose chain the `caller` of the saved frame follows */

    Yielder yielder;
} Generator;

_Static_assert(sizeof(Generator) % HEAP_GRANULE == 0, "the Yielder lies just before the Object");

enum {
    /* Frames are moved in whole chunks. The stack has slack for that, and a saved frame is rounded up. */
    FRAME_CHUNK = 2 * sizeof(Value)
};

ALWAYS_INLINE Generator *generator_of(const Object *object)
{
    return OBJECT_DATA(Generator, object);
}

ALWAYS_INLINE Object *generator_object(const Generator *generator)
{
    return (Object *)(generator + 1);
}

/* Of a finished generator, only its `function` is still valid. */
ALWAYS_INLINE Frame *saved_frame(const Generator *generator)
{
    return (Frame *)generator_object(generator)->slots;
}

/* The compiler must not join these moves: a wide load would have to wait for the narrow stores that came just before.
 */
ALWAYS_INLINE void move_frame(Frame *to, const Frame *from, size_t size)
{
    size_t moved = 0;

    do {
#pragma GCC unroll 4
        for (size_t i = 0; i < FRAME_CHUNK; i += sizeof(uint64_t)) {
            uint64_t word;
            memcpy(&word, (const char *)from + moved + i, sizeof word);
            __asm__("" : "+r"(word));
            memcpy((char *)to + moved + i, &word, sizeof word);
        }
    } while ((moved += FRAME_CHUNK) < size);
    if (UNLIKELY(from->flags & FRAME_VARIABLES) && frame_extras(to)->variables->frame == from)
        frame_extras(to)->variables->frame = to;
}

Generator *generator_follow_chain(Vm *vm, Generator *root);

/* The generator that runs next when `root` is resumed. */
ALWAYS_INLINE Generator *innermost(Vm *vm, Generator *root)
{
    if (LIKELY(!root->chain.count)) {
        if (LIKELY(!root->inner) || generator_of(root->inner)->yielder.state == GENERATOR_FINISHED)
            return root;
        if (!generator_of(root->inner)->inner)
            return generator_of(root->inner);
    }
    return generator_follow_chain(vm, root);
}

/* Makes the delegating generators the callers of the innermost, `last`, as traces show them. Gives its caller. */
Frame *generator_link_chain(Vm *vm, Generator *root, Generator *last);

/* Resumes this very generator with the pending exception. */
void generator_unwind(Vm *vm, Generator *generator);
