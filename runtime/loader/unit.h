/* runtime/loader/unit.h: the units that a Vm has read: from its repo, the system library, or late code. */
#pragma once

#include "runtime/vm/vm.h"

typedef struct SourceUnit {
    StoredUnit *stored;
    String *path;
    Function **functions; /* by index; NULL until asked for */
    Class **classes;      /* by index; NULL until declared */
    Value halt_offset;
    bool may_be_freed; /* once it has run: see runtime/loader/late_code.c. Whatever comes to refer to it clears this */
} SourceUnit;

/* The function at an index, in a scope; the same Function each time. Methods are their class's business. */
Function *unit_function(Vm *vm, SourceUnit *unit, uint32_t index, Class *scope);

/* The value of a constant expression; null if that threw. */
Value initializer_evaluate(Vm *vm, const Initializer *initializer, SourceUnit *unit, Class *scope);

/* The file that messages name for the function. */
String *function_file(const Function *function);

/* Raises the unit's messages, hoists its declarations, and runs it as the program's entry. */
Value unit_run_entry(Vm *vm, uint32_t index);

/* Returns its index. What the optimizer has relied on binds all code from then on, even a prepended file. */
uint32_t unit_read_entry(Vm *vm);

/* Only runs it. `includer` is NULL for a unit that runs among the globals. */
Value unit_run_top_level(Vm *vm, SourceUnit *unit, Frame *includer);
void unit_note_included(Vm *vm, SourceUnit *unit);

/* The Include instruction, run by `frame`. Without a frame, a file runs among the globals. */
Value unit_include(Vm *vm, Frame *frame, IncludeKind kind, Value operand);
