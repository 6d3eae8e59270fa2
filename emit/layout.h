/* emit/layout.h: from a graph of blocks to one run of instructions and its EH table. */
#pragma once

#include "emit/graph_check.h"

/* Fills in the code, the DV entries and the EH table of a body, but for what the verifier derives. `walk` is the one
 * that gave `order`, and its arena takes the results. Returns the origin of each instruction. */
Origin *lay_out_body(const CfgWalk *walk, IndexList order, Body *body);
