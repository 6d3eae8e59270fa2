/* native/flow.h: carries facts along a function's Ops until they settle. */
#pragma once

#include "native/facts.h"

typedef struct FlowPoint {
    Facts facts;
    bool is_reached;
    bool is_entry; /* a frame that is under way may come in here, if it bears out the facts */
} FlowPoint;

/* One for each Op. */
FlowPoint *follow_facts(const Specimen *specimen, Arena *arena);

/* The Op that a branch or a jump goes to, or NO_INDEX for any other. */
uint32_t branch_target(const PortableCode *code, uint32_t index);

/* Where the slow path of an Op may come back, as far as the code shows. */
IndexList rejoining_ops(const PortableCode *code, uint32_t index, Arena *arena);
