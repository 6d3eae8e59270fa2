#include "bytecode/ranges.h"

RangeBuilder ranges_new(Arena *arena, const uint32_t *parents, uint32_t node_count)
{
    return (RangeBuilder){
        .arena = arena,
        .parents = parents,
        .is_open = ARENA_ARRAY(arena, bool, node_count),
        .innermost = NO_INDEX,
    };
}

static void close_down_to(RangeBuilder *builder, uint32_t position, uint32_t node)
{
    while (builder->innermost != NO_INDEX && builder->ranges.items[builder->innermost].node != node) {
        Range *range = &builder->ranges.items[builder->innermost];
        range->end = position;
        builder->is_open[range->node] = false;
        builder->innermost = range->parent;
    }
}

uint32_t ranges_move_to(RangeBuilder *builder, uint32_t position, uint32_t node)
{
    uint32_t first_new = builder->ranges.count, kept = node;

    for (; kept != NO_INDEX && !builder->is_open[kept]; kept = builder->parents[kept])
        VEC_PUSH(builder->arena, builder->ranges, (Range){0});
    close_down_to(builder, position, kept);

    /* The new ranges lie outermost first, while the tree gives their nodes innermost first. */
    for (uint32_t i = builder->ranges.count; i-- > first_new; node = builder->parents[node]) {
        builder->ranges.items[i] = (Range){position, position, node, i == first_new ? builder->innermost : i - 1};
        builder->is_open[node] = true;
    }
    if (builder->ranges.count > first_new)
        builder->innermost = builder->ranges.count - 1;
    return builder->innermost;
}
