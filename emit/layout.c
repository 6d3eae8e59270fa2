/* emit/layout.c: no-ops vanish, a jump appears just where the next block is the wrong one, and blocks become positions.
 */
#include "emit/layout.h"

#include "bytecode/ranges.h"

typedef struct Layout {
    const Func *func;
    Arena *arena;
    Body *body;
    Origin *origins;
    uint32_t *starts;     /* for each block: its first instruction, or the one after it if it has none */
    uint32_t *live_nodes; /* for each node: the innermost one around it, or itself, in which something can throw */
    RangeBuilder regions;
} Layout;

static void append(Layout *layout, const Instruction *instruction, Origin origin)
{
    uint32_t at = layout->body->code.count++;

    layout->origins[at] = origin;
    layout->body->code.items[at] = *instruction;
}

/* The branch that is taken just when this one is not, or Nop. */
static Opcode opposite_branch(Opcode op)
{
    switch (op) {
    case OP_JumpIf: return OP_JumpUnless;
    case OP_JumpUnless: return OP_JumpIf;
    case OP_JumpIfNull: return OP_JumpUnlessNull;
    case OP_JumpUnlessNull: return OP_JumpIfNull;
    default: return OP_Nop;
    }
}

/* Makes control go on from a block whose instructions start at `start`, given the block that is laid out next. */
static void leave_block(Layout *layout, uint32_t index, uint32_t start, uint32_t next)
{
    const Block *block = layout->func->blocks.items[index];
    Body *body = layout->body;
    Instruction *last = body->code.count > start ? &VEC_LAST(body->code) : NULL;

    assert(body->code.items);
    if (layout->func->fixed_order.count && (block->fallthrough == NO_INDEX || block->fallthrough == next))
        return;
    if (last && (last->op == OP_Jump || last->op == OP_JumpNoPoll) && last->imm[0].index == next) {
        body->code.count--;
    } else if (block->fallthrough == NO_INDEX || block->fallthrough == next) {
        return;
    } else if (last && opposite_branch(last->op) != OP_Nop && *instruction_target(last, 0) == next) {
        last->op = opposite_branch(last->op);
        *instruction_target(last, 0) = block->fallthrough;
    } else {
        Instruction jump = {.op = OP_Jump, .imm = {{.index = block->fallthrough}}};
        if (body->code.count)
            jump.range = VEC_LAST(body->code).range;
        append(layout, &jump, (Origin){index, NO_INDEX});
    }
}

static void place_block(Layout *layout, uint32_t index, uint32_t next)
{
    const Block *block = layout->func->blocks.items[index];
    uint32_t start = layout->starts[index] = layout->body->code.count;

    for (uint32_t i = 0; i < block->code.count; i++) {
        if (block->code.items[i].op != OP_Nop)
            append(layout, &block->code.items[i], (Origin){index, i});
    }
    leave_block(layout, index, start, next);
    if (layout->body->code.count > start)
        ranges_move_to(&layout->regions, start, block->node == NO_INDEX ? NO_INDEX : layout->live_nodes[block->node]);
}

/* A node in which nothing can throw has no handlers in the layout, so its jumps are counted to the node around it. */
static void prepare_regions(Layout *layout, const bool *reached_nodes)
{
    uint32_t count = layout->func->nodes.count;
    uint32_t *parents = ARENA_ARRAY(layout->arena, uint32_t, count);

    layout->live_nodes = ARENA_ARRAY(layout->arena, uint32_t, count);
    for (uint32_t node = 0; node < count; node++) {
        uint32_t parent = parents[node] = layout->func->nodes.items[node].parent;
        uint32_t around = parent == NO_INDEX ? NO_INDEX : layout->live_nodes[parent];
        layout->live_nodes[node] = reached_nodes[node] ? node : around;
    }
    layout->regions = ranges_new(layout->arena, parents, count);
}

static uint32_t position_of(const Layout *layout, uint32_t block)
{
    return block == NO_INDEX ? NO_INDEX : layout->starts[block];
}

static void resolve_targets(const Layout *layout, Instruction *instruction)
{
    uint32_t *target;

    if (!op_branches(instruction->op))
        return;
    /* A table of cases still belongs to the graph. */
    instruction_unshare(layout->arena, instruction);
    for (uint32_t which = 0; (target = instruction_target(instruction, which)); which++)
        *target = layout->starts[*target];
}

/* The part of an entry that all the entries of a node have in common. */
static EhEntry describe_region(const Layout *layout, const ExceptionNode *node, uint32_t first_entry)
{
    EhEntry entry = {
        .region = first_entry,
        .funclet = position_of(layout, node->funclet),
        .iterator = node->iterator,
        .iterator_by_ref = node->iterator_by_ref,
    };

    VEC_EACH (clause, node->catches)
        VEC_PUSH(layout->arena, entry.catches, (Catch){clause->class_name, layout->starts[clause->handler]});
    return entry;
}

static void build_eh_table(const Layout *layout)
{
    Body *body = layout->body;
    const EhEntry **first_entries = ARENA_ARRAY(layout->arena, const EhEntry *, layout->func->nodes.count);

    VEC_ALLOCATE(layout->arena, body->eh, layout->regions.ranges.count);
    for (uint32_t i = 0; i < body->eh.count; i++) {
        const Range *range = &layout->regions.ranges.items[i];
        const EhEntry **first = &first_entries[range->node];
        EhEntry *entry = &body->eh.items[i];

        *entry = *first ? **first : describe_region(layout, &layout->func->nodes.items[range->node], i);
        entry->start = range->start;
        entry->end = range->end;
        entry->parent = range->parent;
        if (!*first)
            *first = entry;
    }
}

Origin *lay_out_body(const CfgWalk *walk, IndexList order, Body *body)
{
    const Func *func = walk->func;
    Arena *arena = walk->arena;
    size_t room = order.count; /* for a jump after each block */

    VEC_EACH (index, order)
        room += func->blocks.items[*index]->code.count;
    Layout layout = {
        .func = func,
        .arena = arena,
        .body = body,
        .origins = arena_alloc_unset(arena, room * sizeof(Origin)),
        .starts = ARENA_ARRAY(arena, uint32_t, func->blocks.count),
    };
    body->code.items = arena_alloc_unset(arena, room * sizeof(Instruction));

    prepare_regions(&layout, walk->reached_nodes);
    for (uint32_t i = 0; i < order.count; i++)
        place_block(&layout, order.items[i], i + 1 < order.count ? order.items[i + 1] : NO_INDEX);
    ranges_move_to(&layout.regions, body->code.count, NO_INDEX);

    VEC_EACH (instruction, body->code)
        resolve_targets(&layout, instruction);
    VEC_EACH (entry, func->default_entries)
        VEC_PUSH(arena, body->default_entries, position_of(&layout, *entry));
    build_eh_table(&layout);
    body->states = ARENA_ARRAY(arena, InstructionState, body->code.count);
    return layout.origins;
}
