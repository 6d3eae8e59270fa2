/* preeval/resume_point.h: where a program may be stopped, and what its next statement may touch. */
#pragma once

#include "runtime/vm/frame.h"

/* At a Checkpoint: whether every frame is between two statements, or waits for an include and for nothing else. */
bool vm_can_resume_here(const Vm *vm);

/* Whether all state outside the heap is of a kind that is stored. */
bool vm_is_at_rest(const Vm *vm);

bool name_is_argument_variable(const String *name);

/* "argv" or "argc", and a step that names it, if the frame may reach one from `start` before a Checkpoint. */
const String *find_argument_use(const Frame *frame, uint32_t start, uint32_t *step);
