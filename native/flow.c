#include "native/flow.h"

typedef struct Flow {
    const Specimen *specimen;
    FlowPoint *points;
    Arena *arena;
    bool has_changed;
} Flow;

uint32_t branch_target(const PortableCode *code, uint32_t index)
{
    const PortableOp *op = &code->ops.items[index];

    return portable_op_branches(op) ? index + (uint32_t)(op->a / (int32_t)sizeof(Op)) : NO_INDEX;
}

static void add_listed_targets(const PortableCode *code, const PortableOp *op, IndexList *targets, Arena *arena)
{
    for (uint32_t i = 0; portable_op_lists_targets(op) && i < op->item_count; i++)
        VEC_PUSH(arena, *targets, (uint32_t)code->items.items[op->first_item + i].offset);
}

IndexList rejoining_ops(const PortableCode *code, uint32_t index, Arena *arena)
{
    IndexList targets = {0};
    const PortableOp *op = &code->ops.items[index];

    if (op->kind == R_Return)
        VEC_PUSH(arena, targets, index);
    if (op->kind == R_Return || (register_op_form(op->kind) == FORM_EFFECT && (op->options & OPTION_PROLOGUE)))
        return targets;
    do {
        if (branch_target(code, index) != NO_INDEX)
            VEC_PUSH(arena, targets, branch_target(code, index));
        add_listed_targets(code, &code->ops.items[index], &targets, arena);
    } while (++index < code->ops.count && !(code->ops.items[index].flags & PORTABLE_STARTS_GROUP));
    if (index < code->ops.count)
        VEC_PUSH(arena, targets, index);
    return targets;
}

bool cell_is_dead_at(const PortableCode *code, uint32_t index, size_t cell)
{
    const PortableOp *op = &code->ops.items[index];
    return (op->flags & PORTABLE_STARTS_GROUP) && cell * sizeof(Value) >= op->top;
}

/* A cell stops being unsaved only when it stops being unboxed, which it does once, so this settles. */
static void arrive(Flow *flow, uint32_t index, const Facts *facts, const CellSet *unsaved)
{
    FlowPoint *point = &flow->points[index];
    bool has_changed = !point->is_reached;

    for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++) {
        bool is_dead = cell_is_dead_at(&flow->specimen->code, index, cell);
        uint16_t joined = is_dead ? ANY_KINDS : point->facts.cells[cell] | facts->cells[cell];
        bool is_unsaved = kinds_are_unboxed(joined) && (point->unsaved.has[cell] || (unsaved && unsaved->has[cell]));

        bool is_byte =
            !is_dead && !point->is_entry && facts->bytes[cell] && (!point->is_reached || point->facts.bytes[cell]);

        has_changed |= is_byte != point->facts.bytes[cell];
        point->facts.bytes[cell] = is_byte;
        has_changed |= joined != point->facts.cells[cell] || is_unsaved != point->unsaved.has[cell];
        point->facts.cells[cell] = joined;
        point->unsaved.has[cell] = is_unsaved;
    }
    point->is_reached = true;
    flow->has_changed |= has_changed;
}

bool op_falls_through(RegisterOp kind)
{
    OpForm form = register_op_form(kind);
    return kind != R_Jump && kind != R_Steps && form != FORM_RETURN && form != FORM_YIELD;
}

static void leave_op(Flow *flow, uint32_t index)
{
    const PortableCode *code = &flow->specimen->code;
    const Facts unknown = facts_unknown();
    IndexList targets = {0};
    OpPlan plan;
    SavingPlan saving;

    plan_op(flow->specimen, index, &flow->points[index].facts, &plan);
    if (plan.always_exits)
        return;
    plan_saving(&code->frame, &plan, &flow->points[index].unsaved, &saving);
    if (op_falls_through(plan.op.kind) && index + 1 < code->ops.count)
        arrive(flow, index + 1, &plan.after, &saving.after);
    if (branch_target(code, index) != NO_INDEX)
        arrive(flow, branch_target(code, index), &plan.after, &saving.after);
    if (plan.op.kind == R_Switch)
        add_listed_targets(code, &plan.op, &targets, flow->arena);
    VEC_EACH (target, targets)
        arrive(flow, *target, &plan.after, &saving.after);
    if (plan.rejoins) {
        targets = rejoining_ops(code, index, flow->arena);
        VEC_EACH (target, targets)
            arrive(flow, *target, &unknown, NULL);
    }
}

static void settle_facts(Flow *flow)
{
    while (flow->has_changed) {
        flow->has_changed = false;
        for (uint32_t index = 0; index < flow->specimen->code.ops.count; index++) {
            if (flow->points[index].is_reached)
                leave_op(flow, index);
        }
    }
}

FlowPoint *follow_facts(const Specimen *specimen, Arena *arena)
{
    const PortableCode *code = &specimen->code;
    const Facts unknown = facts_unknown();
    Flow flow = {specimen, ARENA_ARRAY(arena, FlowPoint, code->ops.count), arena, false};

    if (code->frame.direct_span)
        arrive(&flow, 0, &unknown, NULL);
    for (uint32_t index = 0; index < code->ops.count; index++) {
        const PortableOp *op = &code->ops.items[index];
        flow.points[index].is_entry =
            !(op->flags & PORTABLE_IS_COLD) && (op->kind == R_Heat || (op->flags & PORTABLE_RESUMES));
        if (flow.points[index].is_entry && (op->flags & PORTABLE_RESUMES))
            arrive(&flow, index, &unknown, NULL);
    }
    settle_facts(&flow);
    /* Only the interpreter leads to these: a loop in a handler, for one. */
    for (uint32_t index = 0; index < code->ops.count; index++) {
        if (flow.points[index].is_entry && !flow.points[index].is_reached) {
            arrive(&flow, index, &unknown, NULL);
            settle_facts(&flow);
        }
    }
    return flow.points;
}
