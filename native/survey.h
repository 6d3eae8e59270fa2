/* native/survey.h: specimens of a program that has not run.
 *
 * Each function is lowered as if all that the repo declares had been declared. A run that never gets that far for some
 * function does not use its code.
 */
#pragma once

#include "runtime/vm/compiled/observe.h"

/* The Vm is new, and of no use afterwards. Only constant expressions run, and none that needs the outside world. */
SpecimenList survey_program(Vm *vm, Arena *arena);
