/* runtime/vm/unwind.h: carrying an exception to its handler, by the EH and FPI tables. */
#pragma once

#include "runtime/vm/code.h"
#include "runtime/vm/object.h"

/* `*frame` stands at an instruction that has consumed its inputs and thrown the pending exception. Returns the handler
 * or funclet to run, and its frame. NULL once a frame with FRAME_ENTRY has been left; the exception is still pending.
 */
const Op *unwind(Vm *vm, Frame **frame);

/* The same for one frame: NULL once it has been left. */
const Op *unwind_frame(Vm *vm, Frame *frame);

/* Visits the counted values that a suspended frame owns. */
void frame_visit(const Frame *frame, ValueVisitor *visit, void *context);

/* A ValueVisitor that releases; its context is the Vm. */
void release_visited_value(void *vm, Value value);
