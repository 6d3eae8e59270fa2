/* repr/complete.h: filling in what a front end may leave out, as it follows from the rest (docs/kasm.md lists it).
 *
 * The assembler and the C API share these. They come before any check, so they trust no index in the code.
 */
#pragma once

#include "repr/repr.h"

/* The hoisting of a class until unit_complete decides it. */
#define HOIST_UNSTATED ((Hoisting)(HOIST_ALWAYS + 1))

/* The parameters up to the last that cannot be omitted. */
uint32_t func_count_required(const Func *func);

/* Gives a pseudomain that has no blocks the code of a unit that only declares. */
void unit_add_empty_main(Unit *unit);

/* The flags that the code calls for, what is hoisted, the visibility of members, the DV entries of literals, and the
 * checks of declared return types. */
void unit_complete(Unit *unit);
