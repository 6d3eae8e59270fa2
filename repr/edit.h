/* repr/edit.h: changes to the code of a function that is already built. */
#pragma once

#include "repr/repr.h"

/* Moves the block's code from `position` on to a new block, which it falls through to and which is returned. */
uint32_t func_split_block(Func *func, uint32_t index, uint32_t position);

/* Gives an instruction of any unit its own path and lists, and this unit's literals. It has no IMM_TYPE. */
void unit_adopt_instruction(Unit *unit, Instruction *instruction);
