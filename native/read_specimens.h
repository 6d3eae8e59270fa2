/* native/read_specimens.h: reads the lines that runtime/vm/compiled/record.h describes, and skips all others. */
#pragma once

#include "runtime/vm/compiled/observe.h"

/* Appends to the list. What it accepts is safe to generate C from, however wrong it may be. The error has the line. */
bool read_specimens(Slice text, Arena *arena, SpecimenList *specimens, Diagnostic *error);
