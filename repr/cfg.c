#include "repr/cfg.h"

/* A block or a node on the current path of the search. */
typedef struct CfgVisit {
    uint32_t index;
    uint32_t next_edge;
    bool is_node;
} CfgVisit;

uint32_t block_skip_empty(const Func *func, uint32_t index)
{
    const int most_hops = 8;

    for (int hops = 0; hops < most_hops; hops++) {
        const Block *block = func->blocks.items[index];
        if (block->code.count || block->fallthrough == NO_INDEX)
            break;
        index = block->fallthrough;
    }
    return index;
}

bool block_can_throw(const Block *block)
{
    VEC_EACH (instruction, block->code) {
        if (instruction->op != OP_Nop && instruction->op != OP_Jump && instruction->op != OP_JumpNoPoll)
            return true;
    }
    return false;
}

uint32_t node_handler(const ExceptionNode *node, uint32_t which)
{
    if (node->funclet != NO_INDEX)
        return which == 0 ? node->funclet : NO_INDEX;
    return which < node->catches.count ? node->catches.items[which].handler : NO_INDEX;
}

CfgWalk cfg_walk_new(const Func *func, Arena *arena)
{
    return (CfgWalk){
        .func = func,
        .arena = arena,
        .reached_blocks = ARENA_ARRAY(arena, bool, func->blocks.count),
        .reached_nodes = ARENA_ARRAY(arena, bool, func->nodes.count),
    };
}

/* The enclosing nodes go on top, so their handlers finish first and come last in reverse postorder. */
static void reach_block(CfgWalk *walk, uint32_t index)
{
    if (walk->reached_blocks[index])
        return;
    walk->reached_blocks[index] = true;
    VEC_PUSH(walk->arena, walk->path, (CfgVisit){.index = index});

    const Block *block = walk->func->blocks.items[index];
    uint32_t node = block_can_throw(block) ? block->node : NO_INDEX;
    for (; node != NO_INDEX && !walk->reached_nodes[node]; node = walk->func->nodes.items[node].parent) {
        walk->reached_nodes[node] = true;
        VEC_PUSH(walk->arena, walk->path, (CfgVisit){.index = node, .is_node = true});
    }
}

static uint32_t follow_next_edge(const CfgWalk *walk, CfgVisit *visit)
{
    uint32_t which = visit->next_edge++;

    if (visit->is_node)
        return node_handler(&walk->func->nodes.items[visit->index], which);
    if (walk->sole_successors && walk->sole_successors[visit->index] != NO_INDEX)
        return which ? NO_INDEX : walk->sole_successors[visit->index];
    return block_successor(walk->func->blocks.items[visit->index], which);
}

void cfg_walk_from(CfgWalk *walk, uint32_t entry)
{
    reach_block(walk, entry);
    while (walk->path.count) {
        CfgVisit *visit = &VEC_LAST(walk->path);
        uint32_t next = follow_next_edge(walk, visit);
        if (next != NO_INDEX) {
            reach_block(walk, next);
            continue;
        }
        if (!visit->is_node)
            VEC_PUSH(walk->arena, walk->postorder, visit->index);
        walk->path.count--;
    }
}

void cfg_walk_from_entries(CfgWalk *walk)
{
    cfg_walk_from(walk, walk->func->main_entry);
    VEC_EACH (entry, walk->func->default_entries) {
        if (*entry != NO_INDEX)
            cfg_walk_from(walk, *entry);
    }
}

IndexList cfg_reverse_postorder(const Func *func, Arena *arena)
{
    CfgWalk walk = cfg_walk_new(func, arena);
    IndexList order;

    cfg_walk_from_entries(&walk);
    VEC_ALLOCATE(arena, order, walk.postorder.count);
    VEC_EACH (block, order)
        *block = VEC_POP(walk.postorder);
    return order;
}
