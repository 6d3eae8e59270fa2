#include "bytecode/frame_layout.h"

static FrameArea area_of(const FuncInfo *info, const Body *body, uint32_t local)
{
    InferredType type = body->locals.items[local].type;

    if (local < info->params.count)
        return AREA_PARAMETERS;
    if (type_may_be_counted(type))
        return AREA_COUNTED;
    if (type.bits & MAY_BE_UNINIT)
        return AREA_UNSET;
    if (type_kinds(type) == MAY_BE_INT)
        return AREA_INTS;
    return type_kinds(type) == MAY_BE_DOUBLE ? AREA_DOUBLES : AREA_SCALARS;
}

static uint64_t stack_cells(const Body *body)
{
    return body->max_stack_cells - body->locals.count - (uint64_t)body->iterator_count * CELLS_PER_ITERATOR;
}

bool frame_layout_compute(FrameLayout *layout, const FuncInfo *info, const Body *body, Arena *arena)
{
    uint64_t cells[AREA_COUNT] = {
        [AREA_COUNTED] = info->flags & FUNC_CLOSURE ? 1 : 0,
        [AREA_EXTRAS] = EXTRAS_CELLS,
        [AREA_ITERATORS] = (uint64_t)body->iterator_count * CELLS_PER_ITERATOR,
        [AREA_STACK] = stack_cells(body) + 1,
    };
    for (uint32_t local = 0; local < body->locals.count; local++)
        cells[area_of(info, body, local)]++;

    uint64_t end = CELLS_PER_ACTIVATION;
    uint32_t next[AREA_COUNT];
    for (FrameArea area = 0; area < AREA_COUNT; area++) {
        next[area] = layout->starts[area] = (uint32_t)(end * sizeof(Value));
        end += cells[area];
        if (end > MAX_FRAME_CELLS)
            return false;
    }
    layout->starts[AREA_COUNT] = (uint32_t)(end * sizeof(Value));

    layout->first_counted = layout->starts[AREA_COUNTED];
    layout->locals = ARENA_ARRAY(arena, uint32_t, body->locals.count);
    for (uint32_t local = 0; local < body->locals.count; local++) {
        FrameArea area = area_of(info, body, local);
        layout->locals[local] = next[area];
        next[area] += sizeof(Value);
        if (type_may_be_counted(body->locals.items[local].type))
            layout->first_counted = MIN(layout->first_counted, layout->locals[local]);
    }
    return true;
}
