/* native/planning.h: the parts of plan_op. */
#pragma once

#include "native/facts.h"

void facts_set(Facts *facts, int32_t offset, KindMask kinds);
void facts_set_range(Facts *facts, uint32_t start, uint32_t end, KindMask kinds);

/* Whether training has seen enough of these kinds, and no other, for a guard. */
bool kinds_are_expectable(const Observation *seen, KindMask kinds);

/* These go on with a plan that has its inputs, in this order. */
void specialize_op(OpPlan *plan, const Observation *seen, uint32_t least_runs);
void apply_op(const PortableCode *code, OpPlan *plan);
