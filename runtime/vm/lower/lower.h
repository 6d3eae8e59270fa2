/* runtime/vm/lower/lower.h: turning a function's steps into register code. */
#pragma once

#include "runtime/vm/compiled/portable.h"

/* Makes the function's register code, binding whatever the program has declared by now. It runs no PHP code. */
void lower_function(Vm *vm, Function *function);

/* Makes a second lowering as `hinted->hints` say, and fills in the rest. The first stays valid, but may be made again.
 */
void lower_with_hints(Vm *vm, Function *function, HintedCode *hinted);

/* Whether all that the site has called so far only returns a property. */
bool site_calls_getters(const CallSite *site);
