/* runtime/vm/member/path.h: what reading and writing paths share: their bases and the names of their members. */
#pragma once

#include "runtime/vm/step.h"

static inline Class *path_scope(const Execution *run)
{
    return run->frame->function->scope;
}

static inline bool operand_is_local(Operand operand)
{
    return operand_kind(operand) == OPERAND_LOCAL || operand_kind(operand) == OPERAND_MOVE;
}

/* The next operand, as the name of a variable or property. NULL if that threw. */
String *path_name(Execution *run, Operand operand);

/* For BASE_VARIABLE and BASE_GLOBAL. */
VariableTable *path_variables(Execution *run, const Path *path);
void warn_undefined_variable(Vm *vm, const Path *path, const String *name) COLD;

/* $this is in no table, but $$name finds it. */
static inline bool path_names_this(const Path *path, const String *name)
{
    return path->base_kind == BASE_VARIABLE && slice_equal(string_slice(name), SLICE("this"));
}
