/* runtime/vm/type_checks.h: holding the current frame's arguments and result to its function's signature.
 *
 * Each returns false after throwing.
 */
#pragma once

#include "runtime/vm/frame.h"

/* Gives a parameter that named arguments skipped its default. */
bool argument_fill_gap(Vm *vm, Frame *frame, uint32_t position);

/* Checks and coerces the argument at `position`, in `cell`, which may hold a reference. */
bool argument_check(Vm *vm, Frame *frame, const ParamInfo *param, uint32_t position, Value *cell);
bool argument_count_check(Vm *vm, const Frame *frame);

/* `cell` is NULL where the function ran off its end. */
bool return_check(Vm *vm, const Frame *frame, Value *cell);
