/* runtime/vm/generator.h: generators.
 *
 * A suspended frame is copied to the heap, with its pending calls, and back to the top of the stack to resume. So the
 * calls that a generator makes are like any others.
 */
#pragma once

#include "runtime/vm/code.h"

/* The instructions. Each suspends `frame`, which stands at `step`, or whose position is a step; a yield returns false
 * if it did not. */
Value generator_create(Vm *vm, Frame *frame, const Step *step);
bool generator_yield_take(Vm *vm, Frame *frame, Value key, Value value);
bool generator_delegate_take(Vm *vm, Frame *frame, const Step *step, Value source);

/* For foreach: rewinds it; then gives its element, after moving on if `advance`. */
void generator_begin_traversal(Vm *vm, Object *object, bool by_ref);
bool generator_traverse(Vm *vm, Object *object, bool advance, bool by_ref, Value *key, Value *value);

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
