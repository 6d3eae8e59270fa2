/* emit/block_order.h: the order in which a function's blocks are laid out.
 *
 * First comes what the main entry reaches, in reverse postorder but with its cold blocks last; then what only the DV
 * entries reach; then each funclet. Blocks that nothing reaches are left out. The order depends on the graph alone, and
 * not on how its blocks are numbered.
 */
#pragma once

#include "repr/cfg.h"

/* Runs a new walk from all the entries. The result is in the walk's arena. */
IndexList order_blocks(CfgWalk *walk);
