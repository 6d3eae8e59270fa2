#include "emit/block_order.h"

enum {
    GROUP_HOT,
    GROUP_COLD,
    GROUP_DEFAULTS,
    FIRST_FUNCLET_GROUP
};

typedef struct Grouping {
    CfgWalk *walk;
    IndexList blocks, groups; /* in reverse postorder, one entry's walk after another */
    uint32_t *funclet_groups; /* by entry block; 0 until the funclet is met */
    uint32_t group_count;
    bool *warm_blocks, *warm_nodes; /* that a hot block leads to */
} Grouping;

static void warm_successors(Grouping *grouping, const Block *block)
{
    const Func *func = grouping->walk->func;
    uint32_t next;

    for (uint32_t which = 0; (next = block_successor(block, which)) != NO_INDEX; which++)
        grouping->warm_blocks[next] = true;
    for (uint32_t node = block->node; node != NO_INDEX && !grouping->warm_nodes[node];
         node = func->nodes.items[node].parent) {
        grouping->warm_nodes[node] = true;
        for (uint32_t which = 0; (next = node_handler(&func->nodes.items[node], which)) != NO_INDEX; which++)
            grouping->warm_blocks[next] = true;
    }
}

static uint32_t choose_group(Grouping *grouping, uint32_t index, uint32_t entry)
{
    const Func *func = grouping->walk->func;
    const Block *block = func->blocks.items[index];

    if (block->funclet != NO_INDEX) {
        uint32_t *group = &grouping->funclet_groups[block->funclet];
        if (!*group)
            *group = grouping->group_count++;
        return *group;
    }
    if (entry != func->main_entry)
        return GROUP_DEFAULTS;
    /* What only cold blocks lead to sinks with them, so that no part of a call comes before its push. */
    if (index != entry && (block->cold || !grouping->warm_blocks[index]))
        return GROUP_COLD;
    warm_successors(grouping, block);
    return GROUP_HOT;
}

/* A funclet's entry dominates the rest of it, so it is met first. */
static void add_blocks_from(Grouping *grouping, uint32_t entry)
{
    CfgWalk *walk = grouping->walk;
    uint32_t earlier = walk->postorder.count;

    cfg_walk_from(walk, entry);
    for (uint32_t i = walk->postorder.count; i-- > earlier;) {
        VEC_PUSH(walk->arena, grouping->blocks, walk->postorder.items[i]);
        VEC_PUSH(walk->arena, grouping->groups, choose_group(grouping, walk->postorder.items[i], entry));
    }
}

/* A counting sort, which is stable. */
static IndexList sort_by_group(const Grouping *grouping)
{
    uint32_t *next = ARENA_ARRAY(grouping->walk->arena, uint32_t, grouping->group_count + 1);
    IndexList order;

    VEC_EACH (group, grouping->groups)
        next[*group + 1]++;
    for (uint32_t group = 0; group < grouping->group_count; group++)
        next[group + 1] += next[group];
    VEC_ALLOCATE(grouping->walk->arena, order, grouping->blocks.count);
    for (uint32_t i = 0; i < order.count; i++)
        order.items[next[grouping->groups.items[i]]++] = grouping->blocks.items[i];
    return order;
}

static IndexList keep_order(const CfgWalk *walk)
{
    IndexList order = {0};

    VEC_EACH (block, walk->func->fixed_order) {
        if (walk->reached_blocks[*block])
            VEC_PUSH(walk->arena, order, *block);
    }
    return order;
}

IndexList order_blocks(CfgWalk *walk)
{
    const Func *func = walk->func;
    Grouping grouping = {
        .walk = walk,
        .funclet_groups = ARENA_ARRAY(walk->arena, uint32_t, func->blocks.count),
        .group_count = FIRST_FUNCLET_GROUP,
        .warm_blocks = ARENA_ARRAY(walk->arena, bool, func->blocks.count),
        .warm_nodes = ARENA_ARRAY(walk->arena, bool, func->nodes.count),
    };

    add_blocks_from(&grouping, func->main_entry);
    VEC_EACH (entry, func->default_entries) {
        if (*entry != NO_INDEX)
            add_blocks_from(&grouping, *entry);
    }
    return func->fixed_order.count ? keep_order(walk) : sort_by_group(&grouping);
}
