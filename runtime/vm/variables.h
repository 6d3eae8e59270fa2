/* runtime/vm/variables.h: variables by name: globals, $$name, and the scope that include and eval share.
 *
 * A table is attached to at most one frame, whose named locals it then reaches in place.
 */
#pragma once

#include "runtime/vm/frame.h"

/* The table of a frame with FUNC_VARIABLES_BY_NAME or of a pseudomain, made on first use. */
VariableTable *frame_variables(Vm *vm, Frame *frame);

/* Attach moves the table's values into the frame's named locals, which are unset; detach moves them back. */
void variables_attach(Vm *vm, VariableTable *table, Frame *frame);
void variables_detach(Vm *vm, VariableTable *table);

/* Included code borrows from an attached table just the variables that it names, however many the includer has. Taking
 * back does nothing for a frame that has borrowed none. */
void variables_lend(Vm *vm, VariableTable *table, Frame *borrower);
void variables_take_back(Vm *vm, VariableTable *table, const Frame *borrower);

/* For after a fatal error, which ends frames without leaving them. */
void variables_take_back_from_dead(Vm *vm, VariableTable *table, bool (*is_live)(const Vm *, const Frame *));

/* Frees a function's table and the variables that are not its frame's locals. */
void variables_free(Vm *vm, VariableTable *table);

/* The place that an entry of the table stands for. */
ALWAYS_INLINE Value *variable_at(const VariableTable *table, Value *entry)
{
    return entry->tag == KIND_LOCAL ? frame_cell(table->frame, entry->integer) : entry;
}

/* The variable if it is set, and finding it takes no more than a lookup. Otherwise NULL. */
ALWAYS_INLINE Value *variable_find_plainly(const Vm *vm, const VariableTable *table, const String *name)
{
    Value *entry =
        UNLIKELY(vm->options.evaluation || name->data[0] == '_') ? NULL : array_find_name(table->variables, name);
    Value *place = entry ? variable_at(table, entry) : NULL;

    return place && place->tag != KIND_UNINIT ? place : NULL;
}

/* NULL if the variable is not set. Looking for a superglobal among the globals fills it in first. */
Value *variable_find(Vm *vm, VariableTable *table, String *name);

/* The variable's place, which holds null if it was not set. */
Value *variable_place(Vm *vm, VariableTable *table, String *name);
void variable_unset(Vm *vm, VariableTable *table, String *name);

/* As get_defined_vars and $GLOBALS give them. */
Array *variables_to_array(Vm *vm, VariableTable *table);
