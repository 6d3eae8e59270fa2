/* analysis/flow.h: the fixed point within one function: the types that hold as each block starts.
 *
 * Blocks are visited in reverse postorder until no state grows. States are widened along edges that lead back.
 */
#pragma once

#include "analysis/walk.h"

/* What holds wherever an exception may leave a block for an exception node. */
typedef struct Region {
    State state; /* its stack and calls are those with which control enters the node */
    bool is_entered;
    bool is_thrown_to;
    bool has_changed;
} Region;

typedef struct BlockFlow {
    State entry;
    uint32_t rank; /* in `order` */
    bool is_reached, is_queued;
} BlockFlow;

/* What is known as a function is entered, beyond its declaration. Any list may be NULL. */
typedef struct Entry {
    const Type *arguments; /* one for each parameter */
    const Type *captures;
    const Assumption *assumptions; /* one for each block */
    bool is_replayed;    /* the caller will walk each block itself, so those that lead nowhere are left to it */
    bool ends_at_impact; /* control never gets past a block that has any */
} Entry;

typedef struct Flow {
    Walk walk;
    Entry entry;
    IndexList order;
    BlockFlow *blocks;
    Region *regions;       /* for each exception node */
    uint32_t first_queued; /* no block of a lower rank is queued */
} Flow;

/* Scratch memory, and what outlives one function's flow. It has one user at a time, and must not move. */
typedef struct Workspace {
    const Index *index;
    const IndexedUnit *unit;
    Arena arena; /* of flows; its user resets it */
    Arena constant_arena;
    Constants constants;
} Workspace;

void workspace_init(Workspace *workspace, const Index *index, const IndexedUnit *unit);
void workspace_free(Workspace *workspace);

/* `func` has a body. With `solving`, which is `func` again, the fixed point's records are kept there. */
void flow_solve(Flow *flow, Workspace *workspace, const IndexedFunc *func, Entry entry, IndexedFunc *solving);

/* Starts the flow's walk at a block that is reached. */
void flow_enter_block(Flow *flow, uint32_t block);

/* Notes that a variable holds this type at some point inside the region. */
void region_admit(Region *region, uint32_t variable, Type type);
