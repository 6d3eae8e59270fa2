/* emit/graph_check.h: the rules of repr.h that must hold before a function's graph can be walked and laid out. */
#pragma once

#include "bytecode/verify.h"
#include "repr/cfg.h"

/* A place in a function's graph. The instruction is NO_INDEX for the block as a whole. */
typedef struct Origin {
    uint32_t block, instruction;
} Origin;

/* Puts the place before the error's message, and gives it the source range there. Returns false. */
bool locate_failure(const Func *func, Origin origin, Diagnostic *error) COLD;

/* Every index is in range, and every instruction keeps its own rules. This holds for dead blocks too. */
bool check_graph(const Func *func, const Verifier *verifier);

/* Each block that a walk reached ends properly, and no edge but a fault's joins two sections. */
bool check_reached_blocks(const CfgWalk *walk, Diagnostic *error);
