/* runtime/vm/arguments.h: matching arguments to parameters, by position and by name. */
#pragma once

#include "runtime/vm/frame.h"

/* The parameter that receives an argument, which has `name` or, if that is NULL, `position`; or NULL. */
const ParamInfo *argument_parameter(const Function *function, uint32_t position, const String *name);

/* Adds the elements of `more` to the arguments of a frame that has not been entered: those with integer keys next, and
 * the others by name, leaving KIND_UNINIT in any gap. If that throws it releases the frame and returns false. */
bool arguments_add(Vm *vm, Frame *frame, const Array *more);

/* The cell of the array that a frame with FRAME_NAMED_EXTRAS has. */
static inline Value *named_extras_cell(const Frame *frame)
{
    return (Value *)&frame->cells[MAX(frame->argc, frame->function->info->params.count)];
}

/* Releases the arguments and `self` of a frame that will not be entered. */
void arguments_abandon(Vm *vm, Frame *frame);

/* What a call from C passes for `value`, owned. A by-reference parameter that gets no reference warns. */
Value argument_from_value(Vm *vm, const Function *function, uint32_t position, const String *name, Value value);

/* "#2 ($name)", or just "#2" for a variadic parameter. */
String *describe_argument(Vm *vm, const ParamInfo *param, uint32_t position);

/* Moves the last arguments, which have these names, to their parameters' cells. False, having done nothing, for what
 * needs arguments_add: a name that is unknown or taken. */
bool arguments_place_named(Vm *vm, Frame *frame, const Array *names);

/* Whether unpacking the array would only copy it. */
bool arguments_spread_as_they_are(const Function *callee, const Array *source);

/* Puts the elements of the last argument in its place. False, having done nothing, unless it is a list. */
bool arguments_unpack_last(Vm *vm, Frame *frame);
