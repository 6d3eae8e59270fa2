/* runtime/vm/member/shortcut.h: the plain cases of paths with one step or none, which need no walk.
 *
 * Each returns false, having done nothing, unless it is sure that the access raises nothing and runs no accessor.
 */
#pragma once

#include "runtime/vm/step.h"

/* The value of a property that is stored; KIND_UNINIT if the object plainly has no such property. It is borrowed. */
bool shortcut_peek(const Execution *run, const Path *path, Value *found);

/* Assigns to a property that takes the value as it is, or to a byte of a string. `value` is borrowed. */
bool shortcut_set(Execution *run, const Path *path, Value value);

/* The place of a local or of a global with a literal name; otherwise NULL. A missing global is made. */
Value *shortcut_variable(Execution *run, const Path *path);
