/* runtime/vm/fiber.h: fibers.
 *
 * Each has its own C stack and its own stack of frames. The first frame is always that of the hidden Fiber::run, whose
 * caller is whatever resumed the fiber last. An exception passes from one side to the other by staying pending.
 */
#pragma once

#include "runtime/vm/call.h"

/* Calls a builtin on a new Fiber, and returns when that ends or first suspends. `*fiber` is set meanwhile. */
void fiber_run_aside(Vm *vm, Function *function, Object **fiber);

/* Its innermost frame; NULL unless it has started and has not ended. */
Frame *fiber_frame(Vm *vm, const Object *object);

/* The trace of such a fiber, down to its own function. */
Array *fiber_backtrace(Vm *vm, const Object *object, uint32_t options);

/* What it was constructed with; KIND_UNINIT once it has ended. */
Value fiber_callback_peek(const Object *object);
