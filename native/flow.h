/* native/flow.h: carries facts along a function's Ops until they settle. */
#pragma once

#include "native/saving.h"

typedef struct FlowPoint {
    Facts facts;
    CellSet unsaved;
    bool is_reached;
    bool is_entry; /* a frame that is under way may come in here, if it bears out the facts */
} FlowPoint;

/* One for each Op. */
FlowPoint *follow_facts(const Specimen *specimen, Arena *arena);

/* Whether `a` is a displacement. */
static inline bool portable_op_branches(const PortableOp *op)
{
    return op->kind == R_Jump || op->kind == R_Switch || op->variant != VARIANT_PLAIN;
}

/* Whether its items are Ops that it may go to. */
static inline bool portable_op_lists_targets(const PortableOp *op)
{
    return op->kind == R_Steps || op->kind == R_Switch;
}

/* The Op that a branch or a jump goes to, or NO_INDEX for any other. */
uint32_t branch_target(const PortableCode *code, uint32_t index);

bool op_falls_through(RegisterOp kind);

/* Whether the cell is above the top of the stack when the Op starts. */
bool cell_is_dead_at(const PortableCode *code, uint32_t index, size_t cell);

/* Where the slow path of an Op may come back, as far as the code shows. */
IndexList rejoining_ops(const PortableCode *code, uint32_t index, Arena *arena);
