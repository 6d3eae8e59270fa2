/* repr/declaration_check.h: the rules that a unit's declarations keep, beyond having fields that can be stored.
 *
 * The PHP front end keeps them by construction, or turns the breach into PHP's own error. For other front ends they are
 * checked, as the optimizer and the runtime rely on them. The rules of the code are the verifier's.
 */
#pragma once

#include "repr/repr.h"

/* The error names the class or function, and has its line. */
bool unit_check_declarations(const Unit *unit, Diagnostic *error);
