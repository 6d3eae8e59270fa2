/* runtime/vm/generator.h: generators.
 *
 * A generator's frame lies in its object. If the function has no calls, it runs right there. Otherwise it is copied to
 * the top of the stack to resume, with its pending calls, and back once it has yielded, so that its calls are like any
 * others. Either way, code that yields leaves the frame as it is. `run_take` in generator.c is the one way back in.
 */
#pragma once

#include "runtime/vm/code.h"
#include "runtime/vm/iterate.h"

typedef enum GeneratorState {
    GENERATOR_FINISHED,
    GENERATOR_CREATED,
    GENERATOR_SUSPENDED,
    GENERATOR_RUNNING
} GeneratorState;

/* The part of a generator that a yield writes. It lies just before the Object. */
typedef struct Yielder {
    Value key, value;
    int64_t largest_key;
    GeneratorState state;
    bool is_closing;
} Yielder;

ALWAYS_INLINE Yielder *yielder_of(const Object *object)
{
    return (Yielder *)object - 1;
}

/* The key that a yield has: the next free one, unless it gives its own. */
ALWAYS_INLINE Value yielder_note_key(Yielder *yielder, bool has_key, Value key)
{
    if (!has_key)
        key = value_int((int64_t)((uint64_t)yielder->largest_key + 1));
    if (key.tag == KIND_INT && key.integer > yielder->largest_key)
        yielder->largest_key = key.integer;
    return key;
}

/* The instructions. Each suspends `frame`, which stands at `step`, or whose position is a step; a yield returns false
 * if it did not. */
Value generator_create(Vm *vm, Frame *frame, const Step *step);
bool generator_yield_take(Vm *vm, Frame *frame, Value key, Value value);
bool generator_delegate_take(Vm *vm, Frame *frame, const Step *step, Value source);

/* The same for a borrowed array, or a generator that has not started. False, with nothing done, for anything else. */
bool generator_delegate_plainly(Vm *vm, Frame *frame, const Step *step, Value source);

/* For foreach: these rewind it, and do the work of iterator_next and, unless that is by reference, iterator_advance. */
void generator_begin_traversal(Vm *vm, Object *object, bool by_ref);
bool generator_next(Vm *vm, Iterator *iterator, Value *key, Value *value);
bool generator_advance(Vm *vm, Iterator *iterator, Value *key_local, Value *value_local);

/* Its frame, suspended or running, or NULL once it has finished; and the generator that it delegates to in the end. */
Frame *generator_frame(const Object *object);
Object *generator_innermost(Vm *vm, Object *object);

Function *generator_function(const Object *object);

/* The trace of an unfinished one, from the generator that it delegates to in the end. */
Array *generator_backtrace(Vm *vm, Object *object, uint32_t options);

/* Closing a generator drops the exceptions that its finally blocks were to rethrow, unless another such block has run
 * first. Both take a generator's frame. */
void generator_note_finally(const Frame *frame);
bool generator_rethrows_when_closing(const Frame *frame);
